"""Pruning with one thing done wrongly, to hold an answer's results against."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from operator import ge
from typing import Any

import numpy as np
import pandas as pd

from autograder.checking import gives
from autograder.exercises.overfitting.branches import right_rows
from dtree_ref import Node, majority, split_rows

NOWHERE = np.array([], dtype=np.intp)
Labeller = Callable[[Node, np.ndarray], Any]
Measure = Callable[[int, int], float]  # from the right rows and all the rows; higher is better
MEASURES: tuple[Measure, ...] = (
    lambda right, rows: right,
    lambda right, rows: right - rows,
    lambda right, rows: right / rows,
)


def own_label(node: Node, y: np.ndarray) -> Any:
    return node.label


def validation_label(node: Node, y: np.ndarray) -> Any:
    return majority(y) if len(y) else node.label


def first_childs_label(node: Node, y: np.ndarray) -> Any:
    return next(iter(node.branches.values())).label


def childrens_majority(node: Node, y: np.ndarray) -> Any:
    return majority([child.label for child in node.branches.values()])


@dataclass(frozen=True)
class Pruner:
    """The defaults prune rightly."""

    wins: Callable[[int, int], bool] = ge  # given the leaf's right rows, then the question's
    tried_label: Labeller = own_label
    given_label: Labeller = own_label
    judges_unpruned: bool = False
    keeps_unpruned: bool = False
    shares_out_rows: bool = True
    may_cut: Callable[[Node, Node], bool] = lambda before, after: True
    branches_pruned: int | None = None
    drops_the_rest: bool = False
    promotes_first: bool = False
    cuts_midway: bool = False  # the test is made after each branch, with the later ones missing

    def __call__(self, node: Node, X: pd.DataFrame, y: np.ndarray) -> Node:
        if not node.branches:
            return node
        after = Node(node.label, node.feature, node.threshold, self._branches(node, X, y))
        as_leaf = right_rows(Node(self.tried_label(node, y)), X, y)
        rivals = _partly_built(after) if self.cuts_midway else [after]
        as_question = min(right_rows(r, X, y) for r in ([node] if self.judges_unpruned else rivals))
        if self.may_cut(node, after) and self.wins(as_leaf, as_question):
            first = next(iter(after.branches.values()))
            return first if self.promotes_first else Node(self.given_label(node, y))
        return node if self.keeps_unpruned else after

    def _branches(self, node: Node, X: pd.DataFrame, y: np.ndarray) -> dict[Any, Node]:
        groups = split_rows(X, node.feature, node.threshold)
        branches = {} if self.drops_the_rest else dict(node.branches)
        for key in list(node.branches)[: self.branches_pruned]:
            rows = groups.get(key, NOWHERE) if self.shares_out_rows else np.arange(len(y))
            branches[key] = self(node.branches[key], X.iloc[rows], y[rows])
        return branches


def _partly_built(node: Node) -> list[Node]:
    items = list(node.branches.items())
    return [replace(node, branches=dict(items[: end + 1])) for end in range(len(items))]


def has_only_leaves(node: Node) -> bool:
    return not any(child.branches for child in node.branches.values())


def _below(node: Node, X: pd.DataFrame, y: np.ndarray, visit: Callable[..., Node]) -> Node:
    """The node with `visit(child, its rows, their labels)` on each branch."""
    groups = split_rows(X, node.feature, node.threshold) if node.branches else {}
    parts = {key: groups.get(key, NOWHERE) for key in node.branches}
    below = {key: visit(node.branches[key], X.iloc[rows], y[rows]) for key, rows in parts.items()}
    return replace(node, branches=below)


def against_whole_tree(
    tree: Node, X: pd.DataFrame, y: np.ndarray, measure: Measure, as_cut_so_far: bool
) -> Node:
    """Each leaf's score on its own rows is compared with the whole tree's on all the rows."""
    copy = deepcopy(tree)

    def visit(node: Node, rows: pd.DataFrame, labels: np.ndarray) -> Node:
        _below(node, rows, labels, visit)
        whole = measure(right_rows(copy if as_cut_so_far else tree, X, y), len(y))
        if measure(right_rows(Node(node.label), rows, labels), len(labels)) >= whole:
            node.branches = {}
        return node

    return visit(copy, X, y)


def relabelled_then_pruned(tree: Node, X: pd.DataFrame, y: np.ndarray) -> Node:
    def relabelled(node: Node, X: pd.DataFrame, y: np.ndarray) -> Node:
        return replace(_below(node, X, y, relabelled), label=validation_label(node, y))

    return Pruner()(relabelled(tree, X, y), X, y)


def tidied(node: Any) -> Any:
    """The tree with no question left on a leaf, where it makes no difference."""
    if not isinstance(node, Node):
        return node
    if not node.branches:
        return Node(node.label)
    below = {key: tidied(child) for key, child in node.branches.items()}
    return Node(node.label, node.feature, node.threshold, below)


prunes_like = partial(gives, tidy=tidied)
