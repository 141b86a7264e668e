"""Walk many rows down many trees at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from dtree_ref.growth.routes import Routes
from dtree_ref.growth.trunks import Trunks, leave_trunk

# This many walkers step together: enough to pay for a numpy call, few enough to stay in cache.
POOL = 16_000
# Threads wait for each other between calls, so they gain from fewer and longer ones.
THREADED_POOL = 80_000
# Trees vote in groups of about this many (tree, row) walks.
GROUP = 200_000
# A trunk's questions are put to about this many rows at a time.
TRUNK_ROWS = 4000
# Dropping finished walks costs as much as a step, so it waits until only this share is going.
STILL_GOING = 0.7

# The node at which each walk starts, and its row.
Walks = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Cells:
    """A table's values in one flat array: (row, feature) is at row * row_step + feature * step."""

    values: np.ndarray
    n_rows: int
    row_step: int
    step: int
    has_blanks: bool

    @classmethod
    def of(cls, rows: np.ndarray) -> "Cells":
        n_rows, n_features = rows.shape
        by_column = abs(rows.strides[0]) < abs(rows.strides[1])
        values = rows.ravel("F" if by_column else "C")
        has_blanks = values.dtype.kind == "f" and bool(np.isnan(values.min(initial=0)))
        row_step, step = (1, n_rows) if by_column else (n_features, 1)
        return cls(values, n_rows, row_step, step, has_blanks)

    @property
    def matrix(self) -> np.ndarray:
        return self.values.reshape((self.n_rows, -1), order="C" if self.step == 1 else "F")

    def narrowed(self) -> "Cells":
        """The same values in a smaller type, if one holds them exactly. More then stay in cache."""
        for kind in np.uint8, np.float32:
            if np.dtype(kind).itemsize >= self.values.itemsize:
                break
            if (narrow := _exact_copy(self.values, kind)) is not None:
                return replace(self, values=narrow)
        return self


def _exact_copy(values: np.ndarray, kind: type) -> np.ndarray | None:
    """It is made and checked in parts that stay in cache, and a misfit is usually in the first."""
    copy: np.ndarray = np.empty(len(values), dtype=kind)
    for first in range(0, len(values), 2 * POOL):
        part = slice(first, first + 2 * POOL)
        with np.errstate(all="ignore"):
            copy[part] = values[part]
        if np.count_nonzero(copy[part] != values[part]):
            return None
    return copy


def final_stops(
    routes: Routes, cells: Cells, starts: np.ndarray, rows: np.ndarray, pool: int = POOL
) -> np.ndarray:
    """Where each walk ends. Walk i takes row `rows[i]` down from node `starts[i]`."""
    ends = np.empty(len(rows), dtype=np.intp)
    walks = nodes = offsets = np.empty(0, dtype=np.intp)
    n_begun, thresholds = 0, routes.thresholds_for(cells.values)
    while len(walks) or n_begun < len(rows):
        if n_begun < len(rows):  # New walks take the places of finished ones.
            new = slice(n_begun, min(n_begun + pool - len(walks), len(rows)))
            walks = np.concatenate([walks, np.arange(new.start, new.stop)])
            nodes = np.concatenate([nodes, starts[new]])
            offsets = np.concatenate([offsets, rows[new] * cells.row_step])
            n_begun = new.stop
        enough = len(walks) * STILL_GOING if len(walks) > 200 else 0
        features = routes.features.take(nodes)
        while np.count_nonzero(going := features >= 0) > enough:
            nodes = _step(routes, thresholds, cells, nodes, features, offsets)
            features = routes.features.take(nodes)
        ends[walks] = nodes
        kept = going.nonzero()[0]
        walks, nodes, offsets = walks.take(kept), nodes.take(kept), offsets.take(kept)
    return ends


def _step(
    routes: Routes,
    thresholds: np.ndarray,
    cells: Cells,
    nodes: np.ndarray,
    features: np.ndarray,
    offsets: np.ndarray,
) -> np.ndarray:
    if cells.step != 1:
        features *= cells.step
    features += offsets
    values = cells.values.take(features)
    high = values >= thresholds.take(nodes)
    if cells.has_blanks:
        high |= np.isnan(values) & routes.blanks_high.take(nodes)
    following = routes.firsts.take(nodes)
    following += high
    if (jumps := routes.jumps) is None:
        return following
    # At a category, the answer is the rank. Anywhere else, this adds 0, whatever the value.
    following += np.fmax(np.fmin(values, jumps.highest.take(nodes)), 0).astype(np.intp)
    if jumps.slots is not None:
        following = jumps.slots.searchsorted(following, side="right") - 1
    return jumps.targets.take(following).astype(np.intp)


def begin_walks(
    routes: Routes, trunks: Trunks | None, cells: Cells, trees: range, chunk_rows: int
) -> Iterator[Walks]:
    """Every row's walk down each of these trees, one chunk of rows after another."""
    n_chunks = cells.n_rows // max(1, chunk_rows if trunks is None else TRUNK_ROWS)
    for rows in np.array_split(np.arange(cells.n_rows), max(1, n_chunks)):
        if trunks is None:
            yield from ((np.full(len(rows), routes.roots[tree]), rows) for tree in trees)
            continue
        columns = cells.matrix[rows[0] : rows[-1] + 1].T[trunks.features]
        for tree in trees:
            yield leave_trunk(trunks.of_tree[tree], routes, columns, cells.has_blanks), rows


def count_votes(
    routes: Routes, cells: Cells, n_classes: int, walks: Iterable[Walks], *, threaded: bool
) -> np.ndarray:
    """(rows, classes) votes."""
    pool = THREADED_POOL if threaded else POOL
    votes = np.zeros(cells.n_rows * n_classes, dtype=np.int32)
    for group in _groups(walks):
        starts, rows = (np.concatenate(parts) for parts in zip(*group, strict=True))
        labels = routes.labels.take(final_stops(routes, cells, starts, rows, pool))
        np.add.at(votes, rows * n_classes + labels, np.int32(1))
    return votes.reshape(cells.n_rows, n_classes)


def _groups(walks: Iterable[Walks]) -> Iterator[list[Walks]]:
    group, size = [], 0
    for starts, rows in walks:
        group.append((starts, rows))
        if (size := size + len(rows)) >= GROUP:
            yield group
            group, size = [], 0
    if group:
        yield group
