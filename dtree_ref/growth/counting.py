"""Score a block by counting its rows into a cell for each (class, rank, slot, node).

This needs no sort, and suits columns that have few values. No values are merged: it is exact.
"""

import numpy as np

from dtree_ref.growth.block import GAIN, LOWER, SPREAD, UPPER, Block
from dtree_ref.growth.cells import count_cells
from dtree_ref.growth.kinds import BLANK
from dtree_ref.growth.purity import TIE
from dtree_ref.growth.settings import Settings

# From this many cells to a rank, adding rank by rank is faster than `cumsum`.
LARGE_LAYER = 500


def count_thresholds(
    block: Block, columns: np.ndarray, settings: Settings, out: np.ndarray
) -> None:
    """Write the best threshold of each (slot, node) to `out`. A cut follows each rank."""
    purity, sizes = settings.purity, block.sizes
    lowest, running = block.kind.lowest, count_cells(block, columns)
    _accumulate_ranks(running)
    left, totals = running[:, :-1], running[:, -1:]  # (classes, cuts or 1, slots, nodes)
    n_left = np.add.reduce(left, axis=0, dtype=left.dtype)  # (cuts, slots, nodes)
    n_right = sizes - n_left
    allowed = np.minimum(n_left, n_right) >= settings.min_leaf
    if lowest == BLANK:
        # Blanks against all the numbers is left to the twin, where it is the highest threshold.
        allowed &= n_left > n_left[0]

    gains = purity.of(np.maximum(n_left, 1), purity.term_sums(left))
    gains += purity.of(np.maximum(n_right, 1), purity.term_sums(totals - left))
    gains -= purity.of(sizes, purity.term_sums(totals[:, 0, 0]))
    gains *= allowed
    units = sizes * purity.unit
    best = np.maximum.reduce(gains, axis=0)
    allowed &= gains >= best - (TIE * units).astype(gains.dtype)
    countdown = np.arange(len(gains), 0, -1, dtype=np.min_scalar_type(len(gains)))
    from_end = np.maximum.reduce(allowed * countdown[:, None, None], axis=0)  # 0 if no cut is left

    np.divide(best, units, out=out[GAIN])
    np.putmask(out[GAIN], from_end == 0, -np.inf)
    cuts = (len(gains) - np.maximum(from_end, 1)).astype(np.intp)
    on_left = n_left.take(cuts * cuts.size + np.arange(cuts.size).reshape(cuts.shape))
    out[LOWER] = cuts + lowest
    # Ranks that the node does not hold repeat the cut before them.
    out[UPPER] = np.add.reduce(n_left <= on_left, axis=0, dtype=np.int32) + lowest
    if settings.use_ratio:
        spreads = -purity.of(sizes, purity.term(on_left) + purity.term(sizes - on_left))
        out[SPREAD] = np.maximum(spreads, 1) / units


def score_flags(
    one_side: np.ndarray, totals: np.ndarray, settings: Settings, out: np.ndarray
) -> None:
    """Two values allow one cut. `one_side` is the (classes, slots, nodes) counts of either.

    `totals` is the (classes, nodes) counts of both.
    """
    purity, totals = settings.purity, totals.astype(one_side.dtype, order="C")
    sizes = np.add.reduce(totals, axis=0, dtype=totals.dtype)
    n_one = np.add.reduce(one_side, axis=0, dtype=sizes.dtype)
    n_other = sizes - n_one
    gains = purity.of(np.maximum(n_one, 1), purity.term_sums(one_side))
    gains += purity.of(np.maximum(n_other, 1), purity.term_sums(totals[:, None] - one_side))
    gains -= purity.of(sizes, purity.term_sums(totals))
    units = sizes * purity.unit
    np.divide(gains, units, out=out[GAIN])
    np.putmask(out[GAIN], np.minimum(n_one, n_other) < settings.min_leaf, -np.inf)
    out[LOWER], out[UPPER] = 1, 2
    if settings.use_ratio:
        spreads = -purity.of(sizes, purity.term(n_one) + purity.term(n_other))
        out[SPREAD] = np.maximum(spreads, 1) / units


def count_categories(
    block: Block, columns: np.ndarray, settings: Settings, out: np.ndarray
) -> None:
    """Write the gain of a branch for each value to `out`.

    A value with too few rows for a leaf gets no branch. Its rows stay, and add nothing to the gain.
    """
    purity, sizes = settings.purity, block.sizes
    counts = count_cells(block, columns)
    value_sizes = np.add.reduce(counts, axis=0, dtype=counts.dtype)  # (ranks, slots, nodes)
    is_branch = value_sizes >= settings.min_leaf
    if settings.min_leaf > 1:
        counts *= is_branch
    kept = np.add.reduce(counts, axis=1, dtype=counts.dtype)  # (classes, slots, nodes)
    branches = purity.of(np.maximum(value_sizes * is_branch, 1), purity.term_sums(counts))
    gains = branches.sum(axis=0) - purity.of(
        np.maximum(kept.sum(axis=0), 1), purity.term_sums(kept)
    )
    units = sizes * purity.unit
    out[GAIN] = np.where(
        np.add.reduce(is_branch, axis=0, dtype=np.int32) > 1, gains / units, -np.inf
    )
    if settings.use_ratio:
        out[SPREAD] = np.maximum(-purity.of(sizes, purity.term_sums(value_sizes)), 1) / units


def _accumulate_ranks(counts: np.ndarray) -> None:
    """A running sum along the ranks, in place."""
    if counts[:, 0].size < LARGE_LAYER:
        counts.cumsum(axis=1, out=counts)
        return
    for rank in range(1, counts.shape[1]):
        counts[:, rank] += counts[:, rank - 1]
