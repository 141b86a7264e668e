"""What the checks of entropy and Gini impurity share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checking import Mistake, Trials, gives, same
from autograder.exercises.groups import group
from autograder.exercises.narrow_labels import classes_in, has_text
from dtree_ref import class_counts, class_shares

EXAMPLES = (
    group("yes", "no"),
    group("yes", "yes", "no"),
    group("apple", "orange", "pear"),
    group(0, 1),
    group(0, 0, 1),
    group(1, 0, 1, 1),
    group(0, 2),
    group(0, 1, 2),
    group(2, 0, 1, 2),
    group(3, 7, 7),
)
EDGE_CASES = (
    group("yes", "yes", note="a group of one class"),
    group(1, 1, note="a group of one class"),
    group(0, note="a single label"),
    group(note="an empty group"),
)


def shares_of(labels: np.ndarray) -> list[float]:
    return list(class_shares(labels).values())


def counts_of(labels: np.ndarray) -> list[int]:
    return list(class_counts(labels).values())


def equal_counts_merged(score: Callable[[set[int], int], float]) -> Mistake:
    """The mistake of giving a set of the counts to `score(counts, total)`."""
    return Mistake(
        "equal_counts_merged",
        "Classes that are equally common are counted as one. A set, or a dict keyed by count, "
        "keeps only one of two equal numbers, and each class needs its own term.",
        when=gives(
            lambda labels: score(set(counts_of(labels)), len(labels)),
            lambda labels: score(set(counts_of(labels)), sum(set(counts_of(labels)))),
        ),
    )


def keys_as_shares(formula: Callable[[list[Any]], float]) -> Mistake:
    """The mistake of giving the classes themselves to a formula that is meant for their shares."""

    def shows(trials: Trials) -> bool:
        numbers = [t for t in trials if not has_text(t) and min(classes_in(t), default=0) > 0]
        return all(t.outcome.error for t in trials if has_text(t)) and all(
            same(trial.returned, formula(list(classes_in(trial)))) for trial in numbers
        )

    return Mistake(
        "keys_as_shares",
        "You do the arithmetic on the classes themselves, not on their shares. A loop over a dict "
        "gives its keys: how do you get its values?",
        when=shows,
    )
