"""Grown trees as flat arrays, and how they are put together from the records of each level."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtree_ref.growth.runs import stable_order, starts_of
from dtree_ref.growth.table import Table, thresholds_between


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of one or more trees. Siblings are adjacent, and come after their parent."""

    starts: np.ndarray  # (trees + 1,) each tree's nodes are one run, which begins with its root
    features: np.ndarray  # (nodes,) -1 at a leaf
    thresholds: np.ndarray  # (nodes,) NaN at a leaf or a category
    blanks_high: np.ndarray  # (nodes,) whether a blank number takes the True branch
    saw_blanks: np.ndarray  # (nodes,) False where blanks merely follow the larger side
    first_children: np.ndarray  # (nodes,) a leaf points to itself
    n_children: np.ndarray  # (nodes,)
    branches: np.ndarray  # (nodes,) the answer that leads here: 0, 1, or a category's rank
    labels: np.ndarray  # (nodes,) positions among the classes
    counts: np.ndarray  # (nodes, classes) in the narrowest type that holds the number of rows

    def __len__(self) -> int:
        return len(self.starts) - 1


class Made(NamedTuple):
    """New nodes. A node's id is its place in the order of making, and siblings are adjacent."""

    trees: np.ndarray
    parents: np.ndarray  # -1 for a root
    branches: np.ndarray
    sizes: np.ndarray
    counts: np.ndarray


class Asked(NamedTuple):
    """Nodes that got a question."""

    ids: np.ndarray
    features: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    blanks_high: np.ndarray
    saw_blanks: np.ndarray


def lay_out(made_by_level: list[Made], asked_by_level: list[Asked]) -> dict[str, np.ndarray]:
    """One batch's nodes, tree after tree. Thresholds are still the ranks on either side."""
    made = Made(*(np.concatenate(parts) for parts in zip(*made_by_level, strict=True)))
    n_nodes, n_trees = len(made.trees), len(made_by_level[0].trees)
    made_by_level.clear()
    order = stable_order(made.trees, n_trees)
    place_of = np.empty(n_nodes, dtype=np.intp)
    place_of[order] = np.arange(n_nodes)
    counts = made.counts.take(order, axis=0)
    nodes = {
        "tree_sizes": np.bincount(made.trees),
        "counts": counts,
        "labels": counts.argmax(axis=1).astype(np.min_scalar_type(counts.shape[1])),
        "branches": made.branches.take(order).astype(np.int32),
        "first_children": np.arange(n_nodes),
        "features": np.full(n_nodes, -1),
        **{name: np.zeros(n_nodes, dtype=np.int32) for name in ("lower", "upper", "n_children")},
        **{name: np.zeros(n_nodes, dtype=bool) for name in ("blanks_high", "saw_blanks")},
    }
    if not asked_by_level:
        return nodes

    asked = Asked(*(np.concatenate(parts) for parts in zip(*asked_by_level, strict=True)))
    n_children = np.bincount(made.parents[n_trees:]).take(asked.ids)
    firsts = n_trees + starts_of(n_children)[:-1]
    high_is_larger = made.sizes.take(firsts + 1) > made.sizes.take(firsts)
    firsts = place_of.take(firsts)
    places = place_of.take(asked.ids)
    nodes["first_children"][places], nodes["n_children"][places] = firsts, n_children
    nodes["blanks_high"][places] = np.where(asked.saw_blanks, asked.blanks_high, high_is_larger)
    for name in ("features", "lower", "upper", "saw_blanks"):
        nodes[name][places] = getattr(asked, name)
    return nodes


def join(table: Table, batches: list[dict[str, np.ndarray]]) -> Trees:
    """The batches as one set of trees. They are emptied as it goes, to keep memory low."""
    n_before = 0
    for batch in batches:
        batch["first_children"] += n_before
        n_before += len(batch["features"])
    nodes = {name: np.concatenate([batch.pop(name) for batch in batches]) for name in [*batches[0]]}
    thresholds = thresholds_between(
        table, nodes["features"], nodes.pop("lower"), nodes.pop("upper")
    )
    return Trees(starts=starts_of(nodes.pop("tree_sizes")), thresholds=thresholds, **nodes)
