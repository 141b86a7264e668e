"""The first wrong node of a pruned tree, the validation rows that reach it, and a picture."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from autograder.checking import Fault, same
from autograder.exercises.overfitting.branches import right_rows
from autograder.exercises.overfitting.wrong_pruning import Pruner, tidied
from dtree_ref import Node, describe_branch, split_rows

Path = tuple[Any, ...]


def pruning_fault(args: tuple[Any, ...], returned: Node, expected: Node) -> Fault | None:
    if (found := _first_difference(tidied(returned), tidied(expected), ())) is None:
        return None
    path, theirs = found
    node, X, y = args
    rows, answers = np.arange(len(y)), []
    for key in path:
        rows = rows[split_rows(X.iloc[rows], node.feature, node.threshold).get(key, [])]
        answers.append(describe_branch(node, key))
        node = node.branches[key]
    place = f"the one where {' and '.join(answers)}" if path else "the root"
    reached = (
        f"The validation rows at positions {rows.tolist()} reach it, labelled {y[rows].tolist()}."
        if len(rows)
        else "No validation row reaches it."
    )
    why = (
        f"The first wrong node is {place}. {reached} {_ruling(theirs, node, X.iloc[rows], y[rows])}"
    )
    return Fault(why, picture=partial(_side_by_side, returned, expected, path))


def _first_difference(theirs: Any, right: Node, path: Path) -> tuple[Path, Any] | None:
    if not isinstance(theirs, Node) or theirs.branches.keys() != right.branches.keys():
        return path, theirs
    if not all(
        same(getattr(theirs, p), getattr(right, p)) for p in ("label", "feature", "threshold")
    ):
        return path, theirs
    below = (
        _first_difference(theirs.branches[key], child, (*path, key))
        for key, child in right.branches.items()
    )
    return next(filter(None, below), None)


def _ruling(theirs: Any, node: Node, X: pd.DataFrame, y: np.ndarray) -> str:
    """What should have become of a node of the original tree, and why."""
    if not isinstance(theirs, Node):
        return "It should be a Node."
    kept = Pruner(may_cut=lambda before, after: before is not node)(node, X, y)
    as_leaf, as_question = right_rows(Node(node.label), X, y), right_rows(kept, X, y)
    if bool(theirs.branches) == (as_question > as_leaf) or not node.branches:
        if not same(theirs.label, node.label):
            return f"It should still have the label {node.label!r}."
        return "It should have the same question and branches as in the given tree."
    return (
        f"A leaf that says {node.label!r} gets {as_leaf} of them right, and the question, with "
        f"its branches pruned, gets {as_question}. So it should "
        + ("keep its question." if as_question > as_leaf else "become a leaf.")
    )


def _side_by_side(theirs: Node, right: Node, path: Path) -> Any:
    from dtree_ref.figures import draw_trees

    return draw_trees({"Your tree": theirs, "The right tree": right}, path)
