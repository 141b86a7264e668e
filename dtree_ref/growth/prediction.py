"""Walk many rows down many trees at once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from dtree_ref.growth.routes import Routes

# This many walkers step together: enough to pay for a numpy call, few enough to stay in cache.
POOL = 16_000
# Trees vote in groups of about this many (tree, row) walks.
GROUP = 200_000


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

    def narrowed(self) -> "Cells":
        """The same values in a smaller type, if one holds them exactly. More then stay in cache."""
        sample = self.values[:: len(self.values) // 1000 + 1]
        for kind in np.uint8, np.float32:
            if np.dtype(kind).itemsize >= self.values.itemsize:
                break
            with np.errstate(all="ignore"):
                if (sample.astype(kind) != sample).any():
                    continue
                narrow = self.values.astype(kind)
            if (narrow == self.values).all():
                return replace(self, values=narrow)
        return self


def final_stops(routes: Routes, cells: Cells, starts: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Where each walk ends. Walk i takes row `rows[i]` down from node `starts[i]`."""
    ends = np.empty(len(rows), dtype=np.intp)
    walks = nodes = offsets = np.empty(0, dtype=np.intp)
    n_begun = 0
    while len(walks) or n_begun < len(rows):
        if n_begun < len(rows):  # New walks take the places of finished ones.
            new = slice(n_begun, min(n_begun + POOL - len(walks), len(rows)))
            walks = np.concatenate([walks, np.arange(new.start, new.stop)])
            nodes = np.concatenate([nodes, starts[new]])
            offsets = np.concatenate([offsets, rows[new] * cells.row_step])
            n_begun = new.stop
        # Dropping finished walks costs as much as a step, so it waits until there are many.
        enough = len(walks) * 0.6 if len(walks) > 200 else 0
        features = routes.features.take(nodes)
        while np.count_nonzero(going := features >= 0) > enough:
            nodes = _step(routes, cells, nodes, features, offsets)
            features = routes.features.take(nodes)
        ends[walks] = nodes
        kept = going.nonzero()[0]
        walks, nodes, offsets = walks.take(kept), nodes.take(kept), offsets.take(kept)
    return ends


def _step(
    routes: Routes, cells: Cells, nodes: np.ndarray, features: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    if cells.step != 1:
        features *= cells.step
    features += offsets
    values = cells.values.take(features)
    high = values >= routes.thresholds.take(nodes)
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


def final_nodes(routes: Routes, cells: Cells) -> np.ndarray:
    """The node of the first tree at which each row ends."""
    positions = np.arange(cells.n_rows)
    stops = final_stops(routes, cells, np.zeros_like(positions), positions)
    return stops if routes.jumps is None else routes.jumps.origins.take(stops)


def count_votes(
    routes: Routes, cells: Cells, n_classes: int, voters: Iterable[tuple[int, np.ndarray]]
) -> np.ndarray:
    """(rows, classes) votes. Each voter is a tree's index and the rows that it votes on."""
    votes = np.zeros(cells.n_rows * n_classes, dtype=np.int32)
    for roots, samples in _groups(routes, voters):
        rows = np.concatenate(samples)
        starts = np.repeat(roots, [len(sample) for sample in samples])
        labels = routes.labels.take(final_stops(routes, cells, starts, rows))
        np.add.at(votes, rows * n_classes + labels, np.int32(1))
    return votes.reshape(cells.n_rows, n_classes)


def _groups(
    routes: Routes, voters: Iterable[tuple[int, np.ndarray]]
) -> Iterable[tuple[list[int], list[np.ndarray]]]:
    roots, samples, size = [], [], 0
    for tree, rows in voters:
        roots.append(routes.roots[tree])
        samples.append(rows)
        if (size := size + len(rows)) >= GROUP:
            yield roots, samples
            roots, samples, size = [], [], 0
    if roots:
        yield roots, samples
