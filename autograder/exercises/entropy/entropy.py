from math import log, log2

import numpy as np

from autograder.checking import Exercise, Mistake
from autograder.exercises.groups import group, mixed_group
from dtree_ref import class_shares, entropy


def _shares(labels: np.ndarray) -> list[float]:
    return list(class_shares(labels).values())


EXERCISE = Exercise(
    name="entropy",
    right=entropy,
    examples=[
        group("yes", "no"),
        group("yes", "yes", "no"),
        group("apple", "orange", "pear"),
        group(0, 1),
        group(0, 0, 0, 1),
        group(3, 7, 7),
    ],
    edge_cases=[group("yes", "yes", note="a pure group"), group(note="an empty group")],
    generate=mixed_group,
    mistakes=[
        Mistake(
            "natural_log",
            "Your results are all 0.693 times the right ones, which is the mark of the natural "
            "logarithm. A bit is one yes-or-no answer: which base counts those?",
            like=lambda labels: entropy(labels) * log(2),
        ),
        Mistake(
            "unweighted",
            "You add up each class's surprise as if every class were equally common. Entropy is "
            "an average over the labels: how often does each surprise happen?",
            like=lambda labels: -sum(log2(share) for share in _shares(labels)),
        ),
    ],
    hints=[
        "Entropy is the average surprise of one label drawn from the group.",
        "Get each class's share. Turn each share into a surprise, weight it by that same share, "
        "and add them up.",
        "`np.log2` of a share is never above zero, so a surprise needs its sign turned round.",
    ],
)
