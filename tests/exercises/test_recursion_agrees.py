"""The masters' textbook recursion and the library's grower make the same trees."""

import numpy as np
import pytest

import dtree_ref
from autograder.exercises.tables import random_table
from tests.masters import solved_namespace


def tables(count, text=True):
    """With ties, repeated rows, clashing labels and columns that do not vary."""
    rng = np.random.default_rng(4)
    for _ in range(count):
        columns = int(rng.integers(3)) * text, int(rng.integers(1, 4))
        X, y = random_table(rng, int(rng.integers(2, 16)), *columns)
        numbers = X.select_dtypes("number").columns
        X[numbers] = X[numbers] // rng.choice([1, 4, 12]) * rng.choice([1, 0.1, -2.5])
        rows = rng.integers(len(y), size=len(y) + 3)
        yield X.iloc[rows], rng.permutation(y[rows])


def test_grow_tree_agrees_with_the_library():
    grow_tree = solved_namespace("04_recursion")["grow_tree"]
    for X, y in tables(120):
        assert grow_tree(X, y) == dtree_ref.grow_tree(X, y), X.assign(y=y)


@pytest.mark.parametrize("max_depth", [0, 1, 2, None])
@pytest.mark.parametrize("min_leaf", [1, 2, 3])
def test_grow_limited_agrees_with_the_library(max_depth, min_leaf):
    grow_limited = solved_namespace("05_overfitting")["grow_limited"]
    # Under a minimum, the library asks about a text column with a rare value; the lesson does not.
    for X, y in tables(15, text=min_leaf == 1):
        ours = dtree_ref.grow_tree(X, y, max_depth=max_depth, min_samples_leaf=min_leaf)
        assert grow_limited(X, y, max_depth, min_leaf) == ours, X.assign(y=y)
