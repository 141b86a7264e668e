"""Small tables and trees for cases, written out or generated."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from autograder.exercises.groups import labels_of
from dtree_ref import Node

TEXT_COLUMNS = {
    "colour": ("blue", "green", "red"),
    "shape": ("flat", "round"),
    "size": ("large", "medium", "small"),
}
NUMBER_COLUMNS = ("age", "hours", "weight")


def table(
    y: Sequence[Any], index: Sequence[int] | None = None, **columns: Sequence[Any]
) -> tuple[pd.DataFrame, np.ndarray]:
    """X and y, written out. A case is `case(*table(["no", "yes"], hours=[1, 2]))`."""
    return pd.DataFrame(columns, index=index), np.array(y)


def random_table(
    rng: Generator, rows: int = 7, text: int = 1, numbers: int = 2, classes: int | None = None
) -> tuple[pd.DataFrame, np.ndarray]:
    """Mixed labels, and up to three columns of each kind in any order. No two rows are alike.

    The index is out of order and has no 0, as in rows picked from a larger table.
    A table of text alone may come out with fewer rows than were asked for.
    """
    columns: dict[str, list[Any]] = {}
    for name in rng.permutation(list(TEXT_COLUMNS))[:text].tolist():
        columns[name] = rng.permutation(np.resize(TEXT_COLUMNS[name], rows)).tolist()
    for name in rng.permutation(NUMBER_COLUMNS)[:numbers].tolist():
        columns[name] = rng.choice(2 * rows, size=rows).tolist()
    names = rng.permutation(list(columns)).tolist()
    distinct = list(dict.fromkeys(zip(*(columns[name] for name in names), strict=True)))
    y = labels_of(rng, len(distinct), classes or int(rng.integers(2, 4)))
    return pd.DataFrame(distinct, index=np.roll(np.arange(len(y)), 2) + 1, columns=names), y


def random_tree(rng: Generator, questions: int = 4, classes: Sequence[Any] = ()) -> Node:
    """A tree of any shape on the columns of `random_row`, with labels drawn at random."""
    classes = classes or sorted(set(labels_of(rng, 4).tolist()))

    def leaf() -> Node:
        return Node(classes[int(rng.integers(len(classes)))])

    root = leaf()
    leaves = [(root, [*TEXT_COLUMNS, *NUMBER_COLUMNS])]
    for _ in range(questions):
        node, unasked = leaves.pop(rng.integers(len(leaves)))
        node.feature = unasked[rng.integers(len(unasked))]
        keys: Sequence[Any] = TEXT_COLUMNS.get(node.feature, (False, True))
        if node.feature in TEXT_COLUMNS:
            unasked = [name for name in unasked if name != node.feature]
        else:
            node.threshold = int(rng.integers(1, 9)) + 0.5
        node.branches = {key: leaf() for key in keys}
        leaves += [(child, unasked) for child in node.branches.values()]
    return root


def random_row(rng: Generator) -> dict[str, Any]:
    """A row that has a branch at every node of a `random_tree`, and is on no threshold."""
    text = {name: values[rng.integers(len(values))] for name, values in TEXT_COLUMNS.items()}
    return text | {name: int(rng.integers(10)) for name in NUMBER_COLUMNS}
