"""Sort a block's rows by rank, which suits columns that have many values.

Categories are scored here, and numbers in `sweeping`. A pair is a node with one of its columns.
"""

from typing import NamedTuple

import numpy as np

from dtree_ref.growth.block import GAIN, SPREAD, Block, read_ranks, spread
from dtree_ref.growth.runs import add_at, changes, integer_type, lengths_of, running, starts_of
from dtree_ref.growth.settings import Settings


class Sorted(NamedTuple):
    """Rows in order of pair, then rank, then class. Pairs are numbered slot after slot."""

    starts: np.ndarray  # (pairs + 1,) where each pair's rows begin
    places: np.ndarray  # (rows,) node * width + rank
    classes: np.ndarray  # (rows,)
    weights: np.ndarray | None  # (rows,)
    sizes_before: np.ndarray | None  # (rows + 1,) the running sum of the weights

    def size_before(self, positions: np.ndarray) -> np.ndarray:
        return positions if self.sizes_before is None else self.sizes_before.take(positions)


def sort_rows(block: Block, columns: np.ndarray) -> Sorted:
    """Pack node, rank, class and weight into one integer: that sorts far faster than `argsort`."""
    width, class_bits = block.kind.width, (block.n_classes - 1).bit_length()
    weight_bits = 0 if block.weights is None else int(block.weights.max()).bit_length()
    kind = integer_type(len(block.sizes) * width << class_bits + weight_bits)
    bases = spread(block, np.arange(len(block.sizes), dtype=kind) * (width << class_bits))
    bases += block.classes
    if block.weights is not None:
        bases <<= weight_bits
        bases += block.weights
    ranks = read_ranks(block, columns)
    keys = np.multiply(ranks, 1 << class_bits + weight_bits, dtype=kind, order="C")
    keys += bases
    keys.sort(axis=1)

    if block.owners is None:
        starts = np.full(len(keys) * len(block.sizes) + 1, keys.size)
        starts[:-1] = (np.arange(0, keys.size, len(bases))[:, None] + block.starts).ravel()
    else:
        starts = starts_of(np.bincount(block.owners))
    keys, weights, sizes_before = keys.ravel(), None, None
    if block.weights is not None:
        weights = np.bitwise_and(keys, (1 << weight_bits) - 1, dtype=block.sizes.dtype)
        sizes_before = running(weights)
        keys >>= weight_bits
    classes = np.bitwise_and(keys, (1 << class_bits) - 1, dtype=np.int32)
    keys >>= class_bits
    return Sorted(starts, keys, classes, weights, sizes_before)


def sort_categories(block: Block, columns: np.ndarray, settings: Settings, out: np.ndarray) -> None:
    """Write the gain of a branch for each value to `out`.

    A value with too few rows for a leaf gets no branch. Its rows stay, and add nothing to the gain.
    """
    purity, rows = settings.purity, sort_rows(block, columns)
    new_value = changes(rows.places)
    new_value[rows.starts] = True
    cell_starts = (new_value | changes(rows.classes)).nonzero()[0]  # A cell is a value's class.
    counts = lengths_of(rows.size_before(cell_starts)).astype(np.intp, copy=False)
    value_starts = new_value.take(cell_starts).nonzero()[0]  # (values + 1,) into the cells
    value_sizes = lengths_of(starts_of(counts).take(value_starts))
    pair_starts = cell_starts.take(value_starts).searchsorted(rows.starts)  # into the values
    is_branch = value_sizes >= settings.min_leaf
    value_terms = lengths_of(starts_of(purity.term(counts)).take(value_starts))
    branches = np.add.reduceat(purity.of(value_sizes, value_terms) * is_branch, pair_starts[:-1])

    n_pairs = len(branches)
    kept = np.zeros((block.n_classes, n_pairs), dtype=np.intp)
    cells = np.arange(n_pairs).repeat(lengths_of(value_starts.take(pair_starts)))
    cells += rows.classes.take(cell_starts[:-1]) * n_pairs
    add_at(kept.ravel(), cells, counts * is_branch.repeat(lengths_of(value_starts)))
    gains = branches - purity.of(np.maximum(kept.sum(axis=0), 1), purity.term_sums(kept))

    shape, units = out.shape[1:], block.sizes * purity.unit
    can_ask = lengths_of(starts_of(is_branch).take(pair_starts)) > 1
    out[GAIN] = np.where(can_ask, gains, -np.inf).reshape(shape) / units
    if settings.use_ratio:
        branch_terms = np.add.reduceat(purity.term(value_sizes), pair_starts[:-1]).reshape(shape)
        out[SPREAD] = np.maximum(-purity.of(block.sizes, branch_terms), 1) / units
