"""The one grower. It grows a level at a time, for one tree or for many at once.

inputs      check the user's X and y, and tell numbers from categories
table       replace every value by its rank, once
level       hold the rows of the open nodes, and send them down to the children
draws       draw the features that each node may ask about
tally       count the rows of each (node, column, rank, class)
thresholds  score the questions about numbers, from a tally
categories  score the questions about categories, from a tally
choosing    pick each node's question
grower      the loop over levels
trees       grown trees as arrays; `nodes` turns them into Nodes and back
prediction  walk many rows down many trees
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
