"""Which question helps most?"""

from collections import Counter
from collections.abc import Iterable
from math import fsum, log2
from typing import Any

import numpy as np
import pandas as pd

from dtree_ref.columns import require_frame
from dtree_ref.impurity import entropy
from dtree_ref.values import (
    Values,
    encode,
    encode_labels,
    group_positions,
    label_array,
    plain,
    require_same_length,
)

# Gains that are closer than this tie.
TIE = 1e-9
# A gain below this is what rounding leaves of zero.
ROUNDING = 1e-13


def split_labels(values: Values, labels: Values) -> dict[Any, np.ndarray]:
    """The labels that go with each value. Blank values are grouped under None.

    >>> split_labels(["sun", "rain", "sun"], [1, 0, 0])
    {'sun': array([1, 0]), 'rain': array([0])}
    """
    branches, keys = encode(values)
    codes, classes = encode_labels(labels)
    require_same_length(values=branches, labels=codes)
    labels = label_array(classes)[codes]
    return {keys[branch]: labels[rows] for branch, rows in group_positions(branches).items()}


def information_gain(values: Values, labels: Values) -> float:
    """The entropy of the labels, less the entropy of each branch weighted by its share of rows.

    >>> information_gain(["sun", "sun", "rain", "rain"], ["yes", "yes", "no", "no"])
    1.0
    """
    branches, codes = encode(values)[0].tolist(), encode_labels(labels)[0].tolist()
    require_same_length(values=branches, labels=codes)
    before = _entropy_of(codes)
    # The branches' weighted entropy is that of (branch, label) pairs, less the branches' own.
    after = _entropy_of(zip(branches, codes, strict=True)) - _entropy_of(branches)
    return before - after if before - after > ROUNDING else 0.0


def _entropy_of(items: Iterable[Any]) -> float:
    counts = Counter(items).values()
    total = sum(counts)
    return fsum(count / total * log2(total / count) for count in counts)


def gain_ratio(values: Values, labels: Values) -> float:
    """The gain, divided by the entropy of the branch sizes. It is 0 when there is one branch.

    >>> gain_ratio(["a", "b", "c", "d"], ["yes", "yes", "no", "no"])
    0.5
    """
    branches, _ = encode(values)
    gain = information_gain(branches, labels)
    return gain / entropy(branches) if gain else 0.0


def first_best(gains: Values) -> int:
    """The position of the first gain that ties with the highest.

    >>> first_best([0.1, 0.3, 0.3 + 1e-12])
    1
    """
    gains = np.asarray(gains)
    return int((gains >= gains.max() - TIE).argmax())


def best_feature(X: pd.DataFrame, y: Values) -> Any:
    """The column whose values gain most, read as categories. A tie goes to the first.

    >>> X = pd.DataFrame({"wind": ["weak", "weak"], "outlook": ["sunny", "rain"]})
    >>> best_feature(X, ["yes", "no"])
    'outlook'
    """
    require_frame(X)
    require_same_length(X=X, y=y)
    if X.empty:
        raise ValueError("X has no rows or no columns, so there is no feature to choose.")
    gains = [information_gain(column, y) for _, column in X.items()]
    return plain(X.columns[first_best(gains)])
