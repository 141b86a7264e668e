"""Score a block by sorting its rows. This suits columns that have many values.

A pair is one node with one of its columns. A cut is a position in the sorted rows: the pair's
rows before it go left, and the rest go right.
"""

from typing import NamedTuple

import numpy as np

from dtree_ref.growth.block import GAIN, LOWER, SPREAD, UPPER, Block, read_ranks
from dtree_ref.growth.purity import TIE, Purity
from dtree_ref.growth.runs import (
    add_at,
    changes,
    integer_type,
    lengths_of,
    running,
    stable_order,
    starts_of,
)
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.table import BLANK

# Up to this many classes, a running count of each is the faster way to score.
FEW_CLASSES = 4


class Sorted(NamedTuple):
    """Rows in order of pair, then rank, then class. Pairs are numbered slot after slot."""

    starts: np.ndarray  # (pairs + 1,) where each pair's rows begin
    places: np.ndarray  # (rows,) node * width + rank
    classes: np.ndarray  # (rows,)
    weights: np.ndarray | None  # (rows,)
    sizes_before: np.ndarray | None  # (rows + 1,) the running sum of the weights

    def size_before(self, positions: np.ndarray) -> np.ndarray:
        return positions if self.sizes_before is None else self.sizes_before.take(positions)


def sort_thresholds(block: Block, columns: np.ndarray, settings: Settings, out: np.ndarray) -> None:
    """Write the best threshold of each (slot, node) to `out`."""
    purity, kind, width = settings.purity, block.sizes.dtype, block.kind.width
    rows = _sort(block, columns)
    cuts = _cuts_to_try(rows, width if block.has_blanks else 0, settings.min_leaf)
    cut_starts = cuts.searchsorted(rows.starts)
    n_cuts = lengths_of(cut_starts)
    edges = rows.size_before(rows.starts).astype(kind)
    left = rows.size_before(cuts).astype(kind, copy=False)
    right = edges[1:].repeat(n_cuts) - left
    left -= edges[:-1].repeat(n_cuts)
    if block.n_classes <= FEW_CLASSES:
        terms = _terms_by_class(rows, cuts, n_cuts, left, right, block.n_classes, purity)
    else:
        terms = _terms_by_row(rows, cuts, n_cuts, block, purity)
    left_terms, right_terms, whole_terms = terms
    purities = purity.of(left, left_terms)
    purities += purity.of(right, right_terms)

    pairs = n_cuts.nonzero()[0]
    sizes = lengths_of(edges).take(pairs)
    units = sizes * purity.unit
    most, best = _first_most(purities, cut_starts.take(pairs), n_cuts.take(pairs), TIE * units)
    found = np.ones((4, len(n_cuts)))
    found[GAIN] = -np.inf
    found[GAIN][pairs] = (most - purity.of(sizes, whole_terms.take(pairs))) / units
    cuts = cuts.take(best)
    found[LOWER][pairs] = rows.places.take(cuts - 1) % width
    found[UPPER][pairs] = rows.places.take(cuts) % width
    if settings.use_ratio:
        branch_terms = purity.term(left.take(best)) + purity.term(right.take(best))
        found[SPREAD][pairs] = -purity.of(sizes, branch_terms) / units
    out[:] = found.reshape(out.shape)


def sort_categories(block: Block, columns: np.ndarray, settings: Settings, out: np.ndarray) -> None:
    """Write the gain of a branch for each value to `out`.

    A value with too few rows for a leaf gets no branch. Its rows stay, and add nothing to the gain.
    """
    purity, rows = settings.purity, _sort(block, columns)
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
    kept = np.zeros(block.n_classes * n_pairs, dtype=np.intp)
    cells = np.arange(n_pairs).repeat(lengths_of(value_starts.take(pair_starts)))
    cells += rows.classes.take(cell_starts[:-1]) * n_pairs
    add_at(kept, cells, counts * is_branch.repeat(lengths_of(value_starts)))
    kept = kept.reshape(-1, n_pairs)
    gains = branches - purity.of(np.maximum(kept.sum(axis=0), 1), purity.term_sums(kept))

    shape, units = out.shape[1:], block.sizes * purity.unit
    can_ask = lengths_of(starts_of(is_branch).take(pair_starts)) > 1
    out[GAIN] = np.where(can_ask, gains, -np.inf).reshape(shape) / units
    if settings.use_ratio:
        branch_terms = np.add.reduceat(purity.term(value_sizes), pair_starts[:-1]).reshape(shape)
        out[SPREAD] = np.maximum(-purity.of(block.sizes, branch_terms), 1) / units


def _sort(block: Block, columns: np.ndarray) -> Sorted:
    """Pack node, rank, class and weight into one integer: that sorts far faster than `argsort`."""
    width, class_bits = block.kind.width, (block.n_classes - 1).bit_length()
    weight_bits = 0 if block.weights is None else int(block.weights.max()).bit_length()
    kind = integer_type(len(block.sizes) * width << class_bits + weight_bits)
    bases = (np.arange(len(block.sizes), dtype=kind) * (width << class_bits)).repeat(block.lengths)
    bases += block.classes
    if block.weights is not None:
        bases <<= weight_bits
        bases += block.weights
    ranks = read_ranks(block, columns, slice(None))
    keys = np.multiply(ranks, 1 << class_bits + weight_bits, dtype=kind)
    keys += bases
    keys.sort(axis=1)

    starts = np.full(len(keys) * len(block.sizes) + 1, keys.size)
    starts[:-1] = (np.arange(0, keys.size, len(bases))[:, None] + block.starts).ravel()
    keys, weights, sizes_before = keys.ravel(), None, None
    if block.weights is not None:
        weights = np.bitwise_and(keys, (1 << weight_bits) - 1, dtype=block.sizes.dtype)
        sizes_before = running(weights)
        keys >>= weight_bits
    classes = np.bitwise_and(keys, (1 << class_bits) - 1, dtype=np.int32)
    keys >>= class_bits
    return Sorted(starts, keys, classes, weights, sizes_before)


def _cuts_to_try(rows: Sorted, blank_width: int, min_leaf: int) -> np.ndarray:
    allowed = changes(rows.places)
    allowed[rows.starts] = False
    if blank_width:
        # Blanks against all the numbers is left to the twin, where it is the highest threshold.
        allowed[1:] &= rows.places != rows.places // blank_width * blank_width + BLANK
    if min_leaf > 1:
        lengths, edges = lengths_of(rows.starts), rows.size_before(rows.starts)
        before = (
            np.arange(len(rows.places)) if rows.sizes_before is None else rows.sizes_before[:-1]
        )
        allowed[:-1] &= before >= (edges[:-1] + min_leaf).repeat(lengths)
        allowed[:-1] &= before <= (edges[1:] - min_leaf).repeat(lengths)
    # Gain is convex along a stretch of one class, so no cut inside it beats both of its ends.
    inside = rows.classes[1:] == rows.classes[:-1]
    inside &= allowed[:-2]
    inside &= allowed[2:]
    allowed[1:-1] &= ~inside
    return allowed.nonzero()[0]


def _terms_by_class(
    rows: Sorted,
    cuts: np.ndarray,
    n_cuts: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    n_classes: int,
    purity: Purity,
) -> list[np.ndarray]:
    """The sums of terms left and right of each cut, and of each whole pair.

    They come from a running count of each class. Class 0 is what the others leave over.
    """
    rest = [left, right, lengths_of(rows.size_before(rows.starts)).astype(left.dtype)]
    sums: list[np.ndarray] = []
    for label in range(1, n_classes):
        is_label = rows.classes if n_classes == 2 else rows.classes == label
        before = running(is_label if rows.weights is None else is_label * rows.weights, left.dtype)
        edges, at_cuts = before.take(rows.starts), before.take(cuts)
        on_left, on_right = at_cuts - edges[:-1].repeat(n_cuts), edges[1:].repeat(n_cuts) - at_cuts
        counts = [on_left, on_right, lengths_of(edges)]
        rest = [all_ - some for all_, some in zip(rest, counts, strict=True)]
        sums = _add_terms(sums, counts, purity)
    return _add_terms(sums, rest, purity)


def _add_terms(
    sums: list[np.ndarray], counts: list[np.ndarray], purity: Purity
) -> list[np.ndarray]:
    terms = [purity.term(count) for count in counts]
    for term, earlier in zip(terms, sums, strict=False):
        term += earlier
    return terms


def _terms_by_row(
    rows: Sorted, cuts: np.ndarray, n_cuts: np.ndarray, block: Block, purity: Purity
) -> list[np.ndarray]:
    """The same, from a running total of what each row changes as it crosses the cut.

    A row changes only its own class's term, so the work does not grow with the classes.
    """
    n_nodes, kind = len(block.sizes), block.sizes.dtype
    classes = rows.classes.reshape(-1, len(block.classes))
    order = stable_order(classes, block.n_classes)  # each slot by class, then node, then rank
    groups = np.arange(n_nodes).repeat(block.lengths) + block.classes * n_nodes
    lengths = np.bincount(groups)
    if rows.weights is None or block.weights is None:
        weights, edges = 1, running(lengths, kind)
        reached = np.arange(1, len(groups) + 1, dtype=kind)
    else:
        weights = rows.weights.take(order)
        edges = running(np.bincount(groups, block.weights).astype(kind))
        reached = weights.cumsum(axis=1, dtype=kind)
    on_left = reached - edges[:-1].repeat(lengths)  # of the row's class, counting the row
    on_right = edges[1:].repeat(lengths) - reached

    gained = purity.term(on_left) - purity.term(on_left - weights)
    steps = np.empty(order.size, dtype=gained.dtype)
    steps[order] = gained
    left = running(steps)  # These sums may wrap around, which leaves their differences right.
    steps[order] = purity.term(on_right + weights) - purity.term(on_right)
    right = running(steps)
    left_edges = left.take(rows.starts)
    return [
        left.take(cuts) - left_edges[:-1].repeat(n_cuts),
        left_edges[1:].repeat(n_cuts) - right.take(cuts),
        lengths_of(left_edges),
    ]


def _first_most(
    purities: np.ndarray, firsts: np.ndarray, lengths: np.ndarray, slack: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The most of each run, and the first position within `slack` of it."""
    # Floats that are not negative order as their bits do, and integers reduce faster.
    most = np.maximum.reduceat(purities.view(np.int64), firsts).view(purities.dtype)
    close = (purities >= (most - slack.astype(most.dtype)).repeat(lengths)).nonzero()[0]
    return most, close if len(close) == len(firsts) else close.take(close.searchsorted(firsts))
