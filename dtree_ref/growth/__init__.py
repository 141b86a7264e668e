"""The one grower. It grows a level at a time, for one tree or for many at once.

The steps, by module:

    inputs, settings     check what the user gave
    ranking              replace every value by its rank, once
    table, kinds         hold the ranks, and group like columns
    grower               the loop over levels:
      level                the open nodes and their rows
      choosing, draws      draw each node's features, and pick its question
      variation            find the columns that are constant in a node, to skip them
      scoring, block       score a level block by block, in the way that `planning` finds cheapest:
        sparse               first cut columns that are mostly one value down to their exceptions
        counting, cells      count the rows into cells, for columns with few values
        sorting, sweeping    sort the rows, for columns with many
      splitting            send the rows down to the next level
    trees, nodes         grown trees as arrays, and as Nodes
    routes, prediction   walk many rows down many trees
    trunks               a shortcut for those walks down lopsided trees
    model                grown trees, ready to predict and to be read
"""

from typing import Any

from dtree_ref.growth.model import grow_one
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.table import encode
from dtree_ref.node import Node


def grow_tree(
    X: Any,
    y: Any,
    *,
    criterion: str = "entropy",
    max_depth: int | None = None,
    min_samples_split: float = 2,
    min_samples_leaf: float = 1,
    max_features: float | str | None = None,
    random_state: Any = None,
) -> Node:
    """Grow a tree that predicts the labels y from the table X, and return its root.

    >>> tree = grow_tree({"hours": [1, 4, 5, 8]}, ["fail", "fail", "pass", "pass"])
    >>> tree.feature, tree.threshold, tree.branches[True].label
    ('hours', 4.5, 'pass')
    """
    table = encode(X, y)
    settings = Settings.checked(
        table, criterion, max_depth, min_samples_split, min_samples_leaf, max_features
    )
    return grow_one(table, settings, random_state).roots[0]
