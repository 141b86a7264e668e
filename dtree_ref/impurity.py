"""How mixed is a group of labels?"""

from math import log2
from typing import Any

import numpy as np

from dtree_ref.values import Values, encode_labels, in_order


def class_counts(labels: Values) -> dict[Any, int]:
    """How many labels each class has, with the classes in sorted order.

    >>> class_counts(["yes", "no", "yes"])
    {'no': 1, 'yes': 2}
    """
    codes, classes = encode_labels(labels)
    counts = dict(zip(classes, np.bincount(codes).tolist(), strict=True))
    return {label: counts[label] for label in in_order(classes)}


def class_shares(labels: Values) -> dict[Any, float]:
    """Each class's share of the labels.

    >>> class_shares(["yes", "no", "yes", "yes"])
    {'no': 0.25, 'yes': 0.75}
    """
    counts = class_counts(labels)
    total = sum(counts.values())
    return {label: count / total for label, count in counts.items()}


def majority(labels: Values) -> Any:
    """The commonest label. A tie goes to the first in sorted order.

    >>> majority(["yes", "no", "yes"]), majority(["yes", "no"])
    ('yes', 'no')
    """
    counts = class_counts(labels)
    if not counts:
        raise ValueError("There are no labels, so there is no majority.")
    return max(counts, key=lambda label: counts[label])


def entropy(labels: Values) -> float:
    """The average surprise of a label, in bits: 0 for a pure or empty group.

    >>> entropy(["yes", "no"]), entropy(["yes", "yes"])
    (1.0, 0.0)
    """
    return sum((share * log2(1 / share) for share in class_shares(labels).values()), 0.0)


def gini(labels: Values) -> float:
    """The chance that two labels, drawn with replacement, differ.

    >>> gini(["yes", "no"]), gini(["yes", "yes"])
    (0.5, 0.0)
    """
    return sum((share * (1 - share) for share in class_shares(labels).values()), 0.0)
