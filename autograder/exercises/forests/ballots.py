"""Votes with a clear winner, and small trees to cast them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from autograder.checking import Mistake, Trial
from autograder.exercises.group_symptoms import raises
from dtree_ref import Node

TIE = "a tied vote"
_CLASSES = (("fail", "pass"), (0, 1), (5, 7), ("apple", "orange", "pear"), (3, 8, 12))


def leaders(labels: Iterable[Any]) -> list[Any]:
    """The labels with the most votes, in order of first appearance."""
    counts = Counter(labels)
    return [label for label, count in counts.items() if count == max(counts.values())]


def some_classes(rng: np.random.Generator) -> tuple[Any, ...]:
    return _CLASSES[rng.integers(len(_CLASSES))]


def clear_votes(rng: np.random.Generator, classes: Sequence[Any], voters: int) -> list[Any]:
    """One row's votes, with no tie for first place."""
    while True:
        labels = [classes[code] for code in rng.integers(len(classes), size=voters)]
        if len(leaders(labels)) == 1:
            return labels


def stump(threshold: float, below: Any, above: Any) -> Node:
    return Node(below, "study", threshold, {False: Node(below), True: Node(above)})


def saying(labels: Sequence[Any], first: int = 1) -> Node:
    """A tree that gives these labels to the rows whose study is 1, 2, 3 and so on."""
    change = next((i for i, label in enumerate(labels) if label != labels[0]), None)
    if change is None:
        return Node(labels[0])
    rest = saying(labels[change:], first + change)
    return Node(labels[0], "study", first + change - 0.5, {False: Node(labels[0]), True: rest})


def students(n: int, index: Any = None) -> pd.DataFrame:
    return pd.DataFrame({"study": np.arange(1, n + 1)}, index)


def _only_ties_fail(trials: Sequence[Trial]) -> bool:
    return all(t.case.note == TIE and t.outcome.finished for t in trials if t.fault)


FLOAT_ARRAY = Mistake(
    "float_array",
    "You store labels in an array of floats, such as `np.zeros` makes, and text does not fit in "
    "it. A list holds labels of any kind.",
    when=raises("ValueError: could not convert string to float"),
)
TIE_BROKEN_OTHERWISE = Mistake(
    "tie_broken_otherwise",
    "Yours is right until a vote is tied. Then the winner should be the first label in sorted "
    "order, not the first or last to be counted, nor whichever a set happens to offer.",
    when=_only_ties_fail,
)
