"""Random forests: many trees, each grown on a bootstrap sample, that vote."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from dtree_ref.growth.draws import bootstrap_sample, tree_seeds
from dtree_ref.growth.grower import grow_batch
from dtree_ref.growth.model import Model
from dtree_ref.growth.nodes import from_nodes
from dtree_ref.growth.prediction import Walks, begin_walks, count_votes
from dtree_ref.growth.settings import Settings, whole_number
from dtree_ref.growth.table import Table, encode
from dtree_ref.growth.trees import join
from dtree_ref.node import Node, collector_paused
from dtree_ref.voting import forest_predict, out_of_bag_rows

# Small trees grow together, about this many rows in all, to share the cost of each numpy call.
BATCH_ROWS = 250_000
# The most rows times drawn features, or times classes, which bounds the memory of a level.
BATCH_KEYS = 10_000_000
# All the trees vote on about this much of a table before the next part is read.
CHUNK_BYTES = 500_000
# Copying a large table into a smaller type pays, up to this many features for each step.
NARROWED = 3
# Fewer (tree, row) walks than this are done before threads could be started.
WALKS_PER_JOB = 200_000


@dataclass(eq=False, repr=False)
class Forest:
    """Trees that vote. Make one with `grow_forest` or `Forest.from_trees`."""

    model: Model | None = None  # None when the forest was made from Nodes
    seeds: list[int] = field(default_factory=list)
    # The accuracy on the training rows, each voted on by the trees that did not see it.
    oob_accuracy: float = math.nan

    @classmethod
    def from_trees(
        cls,
        trees: Iterable[Node],
        samples: Iterable[Any] | None = None,
        oob_accuracy: float | None = None,
    ) -> "Forest":
        """A forest of trees that exist already, with their samples and score if they are known."""
        forest = cls(oob_accuracy=math.nan if oob_accuracy is None else oob_accuracy)
        forest.trees = list(trees)
        forest.samples = [np.asarray(rows) for rows in (() if samples is None else samples)]
        return forest

    @cached_property
    def trees(self) -> list[Node]:
        """Each tree's root. To vote with changed trees, pass them to `Forest.from_trees`."""
        return self.model.roots if self.model else []

    @cached_property
    def samples(self) -> list[np.ndarray]:
        """The positions of the rows that each tree was grown on."""
        n_rows = int(self.model.trees.counts[0].sum()) if self.model else 0
        return [bootstrap_sample(seed, n_rows) for seed in self.seeds]

    def predict(self, X: Any) -> np.ndarray:
        """The trees' majority vote for each row of a table."""
        if self.model:
            self.model.schema.require_width(X)
        if (model := self.model or self._model_of_nodes) is None:
            return forest_predict(self.trees, X)
        return model.schema.classes.take(votes(model, X).argmax(axis=1))

    @cached_property
    def _model_of_nodes(self) -> Model | None:
        """Turning Nodes into arrays takes longer than most predictions, so it is done once."""
        with collector_paused():
            arrays = from_nodes(self.trees)
        return Model(*arrays) if arrays else None

    def prepared(self) -> "Forest":
        """This forest, with the work done that would otherwise slow its first prediction."""
        _ = self.model or self._model_of_nodes
        return self

    def __repr__(self) -> str:
        n_trees = len(self.seeds or self.trees)
        return f"<Forest of {n_trees} tree{'s' * (n_trees != 1)}>"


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
    """Grow each tree on its own bootstrap sample, drawing `max_features` afresh at every node.

    >>> X, y = {"hours": [1, 2, 3, 7, 8, 9]}, ["fail"] * 3 + ["pass"] * 3
    >>> grow_forest(X, y, 25, random_state=0).predict({"hours": [0, 10]}).tolist()
    ['fail', 'pass']
    """
    table = encode(X, y)
    settings = Settings.checked(
        table, criterion, max_depth, min_samples_split, min_samples_leaf, max_features
    )
    seeds = tree_seeds(random_state, whole_number("n_trees", n_trees, 1))
    model = grow_many(table, settings, seeds, n_jobs)
    ballots = votes(model, table.frame, n_jobs, out_of_bag=seeds.tolist())
    return Forest(model, seeds.tolist(), voted_accuracy(ballots, table.labels))


def grow_many(table: Table, settings: Settings, seeds: np.ndarray, n_jobs: int | None) -> Model:
    """A tree for each seed. A tree depends only on its seed, so the batches do not matter."""
    n_workers = _count_workers(n_jobs)
    # A large forest takes much memory anyway, so it can afford larger batches.
    batch_rows = min(max(BATCH_ROWS, len(seeds) * table.n_rows // 4), 4 * BATCH_ROWS)
    if table.is_lopsided:  # Its trees are deep and thin, so most of their levels are small.
        batch_rows = 4 * BATCH_ROWS
    batch_rows = min(batch_rows, BATCH_KEYS // max(settings.n_drawn, table.n_classes))
    rounds = math.ceil(len(seeds) / max(1, batch_rows // table.n_rows) / n_workers)
    batches = np.array_split(seeds, min(rounds * n_workers, len(seeds)))
    grown = _map(partial(grow_batch, table, settings, bootstrap=True), batches, n_workers)
    return Model(table.schema, join(table, grown))


def votes(
    model: Model, X: Any, n_jobs: int | None = None, out_of_bag: list[int] | None = None
) -> np.ndarray:
    """(rows, classes) votes. Given the trees' seeds, each votes only on rows that it left out."""
    (routes, cells), n_trees = model.read(X), len(model.trees)
    n_rows, trunks = cells.n_rows, None if out_of_bag else model.trunks_for(routes, cells)
    nodes_per_tree = len(model.trees.labels) // n_trees
    steps = n_trees * math.log2(nodes_per_tree) * (3 if trunks else 1)  # Lopsided trees are deep.
    if cells.values.nbytes > 4 * CHUNK_BYTES and len(model.schema.features) < NARROWED * steps:
        cells = cells.narrowed()
    # Chunks keep the rows in cache, at the cost of fetching the trees again for each.
    chunk_rows = max(CHUNK_BYTES * n_rows // (cells.values.nbytes or 1), nodes_per_tree)

    def count(trees: range) -> np.ndarray:
        if out_of_bag is None:
            walks = begin_walks(routes, trunks, cells, trees, chunk_rows)
        else:
            walks = (_left_out(routes.roots[tree], out_of_bag[tree], n_rows) for tree in trees)
        return count_votes(routes, cells, len(model.schema.classes), walks, threaded=n_parts > 1)

    n_parts = min(_count_workers(n_jobs), n_trees, 1 + n_trees * n_rows // WALKS_PER_JOB)
    parts = [range(first, n_trees, n_parts) for first in range(n_parts)]
    first, *others = _map(count, parts, n_parts)
    return sum(others, first)


def _left_out(root: int, seed: int, n_rows: int) -> Walks:
    rows = out_of_bag_rows(n_rows, bootstrap_sample(seed, n_rows))
    return np.full(len(rows), root), rows


def voted_accuracy(ballots: np.ndarray, labels: np.ndarray) -> float:
    """The accuracy over the rows that have a vote, or NaN if none has."""
    voted = ballots.any(axis=1)
    return float((ballots.argmax(axis=1) == labels)[voted].mean()) if voted.any() else math.nan


def _count_workers(n_jobs: Any) -> int:
    from joblib import effective_n_jobs

    if n_jobs is not None and (not isinstance(n_jobs, int | np.integer) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None, a number of jobs, or -1 for all, not {n_jobs!r}.")
    return effective_n_jobs(n_jobs)


def _map(function: Callable[[Any], Any], items: list[Any], n_workers: int) -> list[Any]:
    from joblib import Parallel, delayed

    if n_workers == 1 or len(items) == 1:
        return [function(item) for item in items]
    # Threads share the table, and numpy works outside the interpreter's lock.
    return Parallel(n_workers, prefer="threads")(delayed(function)(item) for item in items)
