"""Grown trees together with what they need to predict and to be read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dtree_ref.growth.draws import tree_seeds
from dtree_ref.growth.grower import grow_batch
from dtree_ref.growth.inputs import Schema, read_rows
from dtree_ref.growth.nodes import to_node
from dtree_ref.growth.prediction import Cells
from dtree_ref.growth.purity import TIE, Purity
from dtree_ref.growth.routes import Routes, make_routes
from dtree_ref.growth.runs import lengths_of, ranges, starts_of
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.table import Table
from dtree_ref.growth.trees import Trees, join
from dtree_ref.node import Node, collector_paused


@dataclass(frozen=True, eq=False)
class Model:
    schema: Schema
    trees: Trees

    @cached_property
    def roots(self) -> list[Node]:
        with collector_paused():
            return [to_node(self.schema, self.trees, index) for index in range(len(self.trees))]

    @cached_property
    def routes(self) -> Routes:
        return make_routes(self.schema, self.trees)

    def read(self, X: Any) -> Cells:
        return Cells.of(read_rows(self.schema, X, self.routes.asked))

    def __getstate__(self) -> dict[str, Any]:
        return {"schema": self.schema, "trees": self.trees}  # The rest is made again on demand.


def grow_one(table: Table, settings: Settings, random_state: Any) -> Model:
    """One tree, on all the rows."""
    batch = grow_batch(table, settings, tree_seeds(random_state, 1), bootstrap=False)
    return Model(table.schema, join(table, [batch]))


def importances(model: Model, *, gini: bool) -> np.ndarray:
    """Each feature's share of the impurity that a tree removed, averaged over the trees."""
    trees, n_features = model.trees, len(model.schema.features)
    asking = (trees.features >= 0).nonzero()[0]
    if len(asking) == 0:
        return np.zeros(n_features)
    purity = Purity.up_to(int(trees.counts[0].sum()), gini=gini)
    n_children = trees.n_children.take(asking)
    below = trees.counts[ranges(trees.first_children.take(asking), n_children)].astype(np.intp)
    firsts = starts_of(n_children)[:-1]
    after, before = (
        purity.of(counts.sum(axis=1), purity.term_sums(counts.T))
        for counts in (below, np.add.reduceat(below, firsts))
    )
    removed = np.add.reduceat(after, firsts) - before
    removed = removed * (removed > TIE * purity.unit)
    owners = np.arange(len(trees)).repeat(lengths_of(trees.starts)).take(asking)
    totals = np.bincount(owners, removed).take(owners)
    shares = np.divide(removed, totals, out=np.zeros(len(asking)), where=totals > 0)
    summed = np.bincount(trees.features.take(asking), shares, n_features)
    return summed / (summed.sum() or 1)
