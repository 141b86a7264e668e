"""Slips in joining up `best_question`, `split_rows` and `Node` for the first time."""

from collections.abc import Sequence

from autograder.checking import Mistake, Trial, every_failure
from autograder.exercises.grown_trees.crashes import only_raises, rows_of
from dtree_ref import Node


def _has_node_for_label(trial: Trial) -> bool:
    return any(isinstance(child.label, Node) for child in trial.returned.branches.values())


def _splits_on_each_number(trials: Sequence[Trial]) -> bool:
    cut = [trial for trial in trials if trial.expected.threshold is not None]
    return bool(cut) and all(
        trial.returned.threshold is not None
        and set(trial.returned.branches) == set(rows_of(trial).values(trial.returned.feature))
        for trial in cut
    )


WIRING_SLIPS = (
    Mistake(
        "node_as_label",
        "One of your nodes has a whole Node as its label. What you have made for the branch is "
        "already a Node, and needs no second one round it.",
        when=every_failure(_has_node_for_label),
    ),
    Mistake(
        "threshold_not_passed",
        "Your question has a threshold, but there is a branch for each number. `split_rows` needs "
        "the threshold too, or it treats the column as text.",
        when=_splits_on_each_number,
    ),
    Mistake(
        "pair_as_feature",
        "The whole (feature, threshold) pair is being used as a column's name. Take it apart "
        "first: `split_rows` and `Node` both want the two separately.",
        when=only_raises(r"AbsentColumn: The tree asks about \(|KeyError: \('"),
    ),
    Mistake(
        "branches_as_threshold",
        "Your dict of branches has landed in the node's `threshold`. That field comes third, and "
        "is needed even when it is None.",
        when=every_failure(lambda trial: isinstance(trial.returned.threshold, dict)),
    ),
    Mistake(
        "whole_table_compared",
        "You compare the whole table with the threshold, where only the question's column is "
        "meant. Pick that column out first, or let `split_rows` do it.",
        when=only_raises(
            r"IndexError: too many indices|TypeError: Invalid comparison"
            r"|TypeError: '[<>]=?' not supported between instances of 'str' and 'float'"
        ),
    ),
)
