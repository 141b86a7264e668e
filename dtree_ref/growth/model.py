"""Grown trees together with what they need to predict and to be read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dtree_ref.columns import as_frame
from dtree_ref.growth.draws import tree_seeds
from dtree_ref.growth.grower import grow_batch
from dtree_ref.growth.inputs import Schema, as_matrix, read_rows
from dtree_ref.growth.nodes import to_node
from dtree_ref.growth.prediction import Cells, begin_walks, final_stops
from dtree_ref.growth.purity import TIE, Purity
from dtree_ref.growth.routes import Routes, make_routes
from dtree_ref.growth.runs import lengths_of, ranges, starts_of
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.table import Table
from dtree_ref.growth.trees import Trees, join
from dtree_ref.growth.trunks import Trunks, find_trunks
from dtree_ref.node import Node, collector_paused

# With fewer rows to predict, a shortcut along the trunks saves less than it costs.
FEWEST_ROWS = 1000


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

    @cached_property
    def _routes_for_booleans(self) -> Routes:
        if not self.schema.category_ranks:
            return self.routes
        return make_routes(self.schema, self.trees, booleans=True)

    @cached_property
    def trunks(self) -> Trunks | None:
        return find_trunks(self.trees, self._routes_for_booleans)

    def read(self, X: Any) -> tuple[Routes, Cells]:
        """The rows of a table, and the routes that suit them."""
        if self.schema.fits_array(X):
            return self.routes, Cells.of(X)
        if self.schema.fits_numbers(frame := as_frame(X)):
            return self._routes_for_booleans, Cells.of(as_matrix(frame))
        return self.routes, Cells.of(read_rows(self.schema, frame, self.routes.asked))

    def trunks_for(self, routes: Routes, cells: Cells) -> Trunks | None:
        return self.trunks if routes.jumps is None and cells.n_rows >= FEWEST_ROWS else None

    def final_nodes(self, X: Any) -> np.ndarray:
        """The node of the first tree at which each row ends."""
        routes, cells = self.read(X)
        walks = begin_walks(routes, self.trunks_for(routes, cells), cells, range(1), cells.n_rows)
        starts = np.concatenate([starts for starts, _ in walks])
        stops = final_stops(routes, cells, starts, np.arange(cells.n_rows))
        return stops if routes.jumps is None else routes.jumps.origins.take(stops)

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
