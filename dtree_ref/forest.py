"""Random forests: many trees, each grown on a bootstrap sample, that vote."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from dtree_ref.growth.draws import bootstrap_sample, tree_seeds
from dtree_ref.growth.grower import grow_trees
from dtree_ref.growth.inputs import read_rows
from dtree_ref.growth.nodes import to_node
from dtree_ref.growth.prediction import Cells, Routes, count_votes, make_routes
from dtree_ref.growth.settings import Settings, whole_number
from dtree_ref.growth.table import encode
from dtree_ref.growth.trees import Trees
from dtree_ref.node import Node
from dtree_ref.voting import forest_predict, out_of_bag_rows


class Forest:
    """Trees that vote. Make one with `grow_forest` or `Forest.from_trees`."""

    def __init__(self, arrays: Trees | None, seeds: list[int], n_rows: int) -> None:
        self.arrays, self._seeds, self._n_rows = arrays, seeds, n_rows
        self.oob_accuracy = float("nan")

    @classmethod
    def from_trees(
        cls,
        trees: Iterable[Node],
        samples: Iterable[Any] | None = None,
        oob_accuracy: float | None = None,
    ) -> "Forest":
        """A forest of trees that exist already, with their samples and score if known."""
        forest = cls(None, [], 0)
        forest.trees = list(trees)
        forest.samples = [np.asarray(rows) for rows in (() if samples is None else samples)]
        forest.oob_accuracy = float("nan") if oob_accuracy is None else oob_accuracy
        return forest

    @cached_property
    def trees(self) -> list[Node]:
        assert self.arrays is not None
        return [to_node(self.arrays, index) for index in range(len(self.arrays))]

    @cached_property
    def samples(self) -> list[np.ndarray]:
        return [bootstrap_sample(seed, self._n_rows) for seed in self._seeds]

    @cached_property
    def _routes(self) -> Routes:
        return make_routes(self.arrays)

    def votes(self, X: Any, out_of_bag: bool = False) -> np.ndarray:
        schema = self.arrays.schema
        cells = Cells.of(read_rows(schema, X, self._routes.asked))
        n = cells.n_rows
        rows = np.arange(n)
        voters = (
            (tree, out_of_bag_rows(n, bootstrap_sample(seed, n)) if out_of_bag else rows)
            for tree, seed in enumerate(self._seeds)
        )
        return count_votes(self._routes, cells, len(schema.classes), voters)

    def predict(self, X: Any) -> np.ndarray:
        if self.arrays is None:
            return forest_predict(self.trees, X)
        return self.arrays.schema.classes.take(self.votes(X).argmax(axis=1))


def grow_forest(
    X: Any,
    y: Any,
    n_trees: int = 100,
    *,
    criterion: str = "entropy",
    max_depth: int | None = None,
    min_samples_split: float = 2,
    min_samples_leaf: float = 1,
    max_features: float | str | None = "sqrt",
    random_state: Any = None,
    n_jobs: int | None = None,
) -> Forest:
    table = encode(X, y)
    settings = Settings.checked(
        table, criterion, max_depth, min_samples_split, min_samples_leaf, max_features
    )
    seeds = tree_seeds(random_state, whole_number("n_trees", n_trees, 1))
    forest = Forest(grow_trees(table, settings, seeds, True), seeds.tolist(), table.n_rows)
    votes = forest.votes(table.frame, out_of_bag=True)
    if (voted := votes.any(axis=1)).any():
        forest.oob_accuracy = float((votes.argmax(axis=1) == table.labels)[voted].mean())
    return forest
