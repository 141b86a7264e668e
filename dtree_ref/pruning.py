"""Cut back the questions that do not help on validation rows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dtree_ref.columns import Columns
from dtree_ref.node import Node, Visit, walk
from dtree_ref.values import Values, encode_labels, require_same_length, warn_if_retyped
from dtree_ref.walking import final_nodes


def prune(tree: Node, X: pd.DataFrame, y: Values) -> Node:
    """A new tree in which, bottom up, each question that gets no more of these rows right than
    its own label would has become a leaf.

    >>> tree = Node("no", "hours", 4.5, {False: Node("no"), True: Node("yes")})
    >>> prune(tree, pd.DataFrame({"hours": [2, 6]}), ["no", "no"])
    Node(label='no', feature=None, threshold=None, branches={})
    """
    visits = walk(tree)
    return _copy(visits, _cuts(visits, X, y))[0]


@dataclass(frozen=True, repr=False)
class PruningSteps:
    """The tree after each cut. It reads like a list, and makes each tree when it is asked for."""

    visits: list[Visit]
    cuts: list[int]

    def __len__(self) -> int:
        return len(self.cuts)

    def __iter__(self) -> Iterator[Node]:
        return (self[step] for step in range(len(self)))

    def __getitem__(self, index: int | slice) -> Any:
        steps = range(len(self))[index]
        if isinstance(steps, range):
            return [self[step] for step in steps]
        return _copy(self.visits, self.cuts[: steps + 1])[0]

    def __repr__(self) -> str:
        return f"<the trees after each of {len(self)} cuts>"


def pruning_steps(tree: Node, X: pd.DataFrame, y: Values) -> PruningSteps:
    """The tree after each cut that `prune` makes, deepest cut first. The last is the pruned tree.

    >>> tree = Node("no", "hours", 4.5, {False: Node("no"), True: Node("yes")})
    >>> len(pruning_steps(tree, pd.DataFrame({"hours": [2, 6]}), ["no", "no"]))
    1
    """
    visits = walk(tree)
    return PruningSteps(visits, _cuts(visits, X, y))


def _cuts(visits: list[Visit], X: pd.DataFrame, y: Values) -> list[int]:
    """The positions in the walk of the questions that become leaves, deepest first."""
    reached = _labels_ending_at(visits, X, y)
    right = [reached[i].get(visit.node.label, 0) for i, visit in enumerate(visits)]
    cuts = []
    for i in sorted(range(len(visits)), key=lambda i: -visits[i].depth):
        node, parent, _, _ = visits[i]
        right_as_leaf = reached[i].get(node.label, 0)
        if node.branches and right_as_leaf >= right[i]:
            right[i] = right_as_leaf
            cuts.append(i)
        if parent >= 0:
            right[parent] += right[i]
            for label, count in reached[i].items():
                reached[parent][label] = reached[parent].get(label, 0) + count
    return cuts


def _labels_ending_at(visits: list[Visit], X: pd.DataFrame, y: Values) -> list[dict[Any, int]]:
    """For each node of the walk, the class counts of the rows that go no further."""
    columns, (codes, classes) = Columns(X), encode_labels(y)
    require_same_length(X=columns, y=codes)
    warn_if_retyped(classes, [visit.node.label for visit in visits])
    copies = _copy(visits)  # A hand-built tree may use one Node in several places.
    position = {id(node): i for i, node in enumerate(copies)}
    nodes, ends = final_nodes(copies[0], columns, np.arange(len(codes)))
    places = np.array([position[id(node)] for node in nodes], dtype=np.intp)[ends]
    counts: list[dict[Any, int]] = [{} for _ in visits]
    for (place, code), count in Counter(zip(places.tolist(), codes.tolist(), strict=True)).items():
        counts[place][classes[code]] = count
    return counts


def _copy(visits: list[Visit], cuts: Iterable[int] = ()) -> list[Node]:
    """New nodes in the order of the walk, with a leaf at each cut and nothing below it."""
    closed = set(cuts)
    copies: dict[int, Node] = {}
    for i, (node, parent, key, _) in enumerate(visits):
        if parent in closed:
            closed.add(i)
            continue
        copy = copies[i] = Node(node.label, counts=dict(node.counts))
        if i not in closed:
            copy.feature, copy.threshold = node.feature, node.threshold
            copy.blank_branch = node.blank_branch
        if parent >= 0:
            copies[parent].branches[key] = copy
    return list(copies.values())
