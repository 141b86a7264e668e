from functools import partial

import numpy as np
import pandas as pd

from autograder.checking import Exercise, Mistake, every_failure, gives
from autograder.exercises.overfitting.branches import (
    NO_ROWS,
    ON_THRESHOLD,
    REPEATED_ROWS,
    ROOMS,
    STUMP,
    TWO_LEVELS,
    grown_and_validated,
    right_rows,
    validation,
)
from dtree_ref import Node, majority, predict


def should_prune(node: Node, X: pd.DataFrame, y: np.ndarray) -> bool:
    return _lead_of(node.label, node, X, y) >= 0


def _lead_of(label: object, node: Node, X: pd.DataFrame, y: np.ndarray) -> int:
    """How many more rows a leaf with this label gets right than the node does."""
    return right_rows(Node(label), X, y) - right_rows(node, X, y)


def _with_a_share(node: Node, X: pd.DataFrame, y: np.ndarray, for_leaf: bool) -> bool:
    as_leaf, as_question = right_rows(Node(node.label), X, y), right_rows(node, X, y)
    return as_leaf / len(y) >= as_question if for_leaf else as_leaf >= as_question / len(y)


def _first_child(node: Node) -> Node:
    return next(iter(node.branches.values()))


EXERCISE = Exercise(
    name="should_prune",
    right=should_prune,
    examples=[
        validation(STUMP, ["fail", "pass"], study=[2, 6]),
        validation(STUMP, ["pass", "pass"], study=[2, 6]),
        validation(STUMP, ["fail", "pass", "pass"], study=[1, 2, 6]),
        validation(STUMP, ["fail", "fail", "fail"], study=[2, 6, 7]),
        validation(STUMP, ["fail", "pass", "pass", "fail"], study=[1, 2, 3, 7]),
        validation(ROOMS, [3, 7, 7], room=["hall", "home", "lab"]),
        validation(ROOMS, [3, 3, 12], room=["hall", "home", "lab"]),
        validation(TWO_LEVELS, ["fail", "fail", "pass"], study=[2, 6, 7], sleep=[8, 5, 8]),
        validation(STUMP, ["fail", "pass"], study=[6, 7]),
        validation(STUMP, ["fail"], study=[2]),
        REPEATED_ROWS,
    ],
    edge_cases=[
        NO_ROWS,
        ON_THRESHOLD,
        validation(ROOMS, [3, 7], "a category that has no branch", room=["hall", "bus"]),
    ],
    generate=grown_and_validated,
    generated=3,
    mistakes=[
        Mistake(
            "tie_kept",
            "When the leaf and the question get equally many rows right, you keep the question. "
            "A question has to earn its place, so a tie prunes.",
            like=lambda node, X, y: _lead_of(node.label, node, X, y) > 0,
        ),
        Mistake(
            "opposite",
            "Every answer is the opposite of the right one. True means that the question goes.",
            like=lambda node, X, y: not should_prune(node, X, y),
        ),
        Mistake(
            "worse_wins",
            "You prune when the leaf does worse. Are you counting right rows, or wrong ones? "
            "Check which way the comparison should then face.",
            like=lambda node, X, y: _lead_of(node.label, node, X, y) <= 0,
        ),
        Mistake(
            "only_on_a_tie",
            "You prune on a tie, but not when the leaf does better still.",
            like=lambda node, X, y: _lead_of(node.label, node, X, y) == 0,
        ),
        Mistake(
            "label_from_validation",
            "Your leaf answers with the majority of the validation rows, so it has seen the "
            "answers that it is marked on. The node already holds a label, from training.",
            like=lambda node, X, y: _lead_of(majority(y), node, X, y) >= 0,
        ),
        Mistake(
            "first_childs_label",
            "Your leaf borrows the label of the node's first branch. The node has its own.",
            like=lambda node, X, y: _lead_of(_first_child(node).label, node, X, y) >= 0,
        ),
        Mistake(
            "no_rows",
            "With no rows there is no accuracy, as that would divide by zero. Counts of right "
            "rows still make sense: both are 0, which is a tie.",
            when=every_failure(lambda trial: len(trial.args[2]) == 0),
        ),
        Mistake(
            "leaf_marked_on_predictions",
            "You count the rows on which the node's predictions are its own label. The leaf has "
            "to be marked against the true labels, `y`, just as the question is.",
            like=lambda node, X, y: (
                np.sum(predict(node, X) == node.label) >= right_rows(node, X, y)
            ),
        ),
        Mistake(
            "count_against_share",
            "One side of your contest is a count of right rows, and the other is a share of them. "
            "Measure both in the same way.",
            when=gives(
                partial(_with_a_share, for_leaf=True), partial(_with_a_share, for_leaf=False)
            ),
        ),
    ],
    hints=[
        "Hold a contest on these rows between the node as it stands and a leaf in its place.",
        "Count the rows that the node's predictions get right. Count the rows whose label is the "
        "node's own label. Compare the two counts.",
        "`predict` works on any node, since a node is the root of its own small tree. Counts, "
        "unlike accuracies, need no special case when there are no rows.",
    ],
)
