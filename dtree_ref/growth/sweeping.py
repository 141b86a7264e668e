"""Find the best threshold of every pair by sweeping along its sorted rows.

A cut is a position in the sorted rows: the pair's rows before it go left, and the rest go right.
"""

from typing import NamedTuple

import numpy as np

from dtree_ref.growth.block import GAIN, LOWER, SPREAD, UPPER, Block, no_scores, spread
from dtree_ref.growth.kinds import BLANK
from dtree_ref.growth.purity import TIE, Purity
from dtree_ref.growth.runs import changes, lengths_of, running, stable_order, up_to
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.sorting import Sorted, sort_rows

# Up to this many classes, a running count of each is the faster way to score.
FEW_CLASSES = 4


class Best(NamedTuple):
    """The best cut of each pair that has a cut. Every array is (pairs,)."""

    pairs: np.ndarray
    gains: np.ndarray
    cuts: np.ndarray
    left: np.ndarray  # the sizes of the two sides
    right: np.ndarray
    in_doubt: np.ndarray  # whether a cut just before it, if there is one, could tie with it


def sort_thresholds(block: Block, columns: np.ndarray, settings: Settings, out: np.ndarray) -> None:
    """Write the best threshold of each (slot, node) to `out`."""
    purity, width, rows = settings.purity, block.kind.width, sort_rows(block, columns)
    allowed = _allowed_cuts(block, rows, settings.min_leaf)
    skipped = _inside_one_class(rows, allowed)
    best = _best_cuts(block, rows, (allowed ^ skipped).nonzero()[0], purity)
    if np.count_nonzero(best.in_doubt & skipped.take(best.cuts - 1)):
        best = _best_cuts(block, rows, allowed.nonzero()[0], purity)

    found = no_scores(1, len(rows.starts) - 1)[:, 0]
    found[GAIN][best.pairs] = best.gains
    below = rows.places.take(best.cuts - 1)
    bases = below // width * width
    found[LOWER][best.pairs] = below - bases
    found[UPPER][best.pairs] = rows.places.take(best.cuts) - bases
    if settings.use_ratio:
        sizes, terms = best.left + best.right, purity.term(best.left) + purity.term(best.right)
        found[SPREAD][best.pairs] = -purity.of(sizes, terms) / (sizes * purity.unit)
    out[:] = found.reshape(out.shape)


def _allowed_cuts(block: Block, rows: Sorted, min_leaf: int) -> np.ndarray:
    """(rows + 1,) flags: the cuts between different values that leave enough on both sides."""
    allowed = changes(rows.places)
    allowed[rows.starts] = False
    if block.kind.lowest == BLANK:
        # Blanks against all the numbers is left to the twin, where it is the highest threshold.
        allowed[1:] &= rows.places != rows.places // block.kind.width * block.kind.width + BLANK
    if min_leaf > 1:
        lengths, edges = lengths_of(rows.starts), rows.size_before(rows.starts)
        before = up_to(len(allowed)) if rows.sizes_before is None else rows.sizes_before
        allowed[:-1] &= before[:-1] >= (edges[:-1] + min_leaf).repeat(lengths)
        allowed[:-1] &= before[:-1] <= (edges[1:] - min_leaf).repeat(lengths)
    return allowed


def _inside_one_class(rows: Sorted, allowed: np.ndarray) -> np.ndarray:
    """Gain is convex along a stretch of one class, so no cut inside it beats both of its ends."""
    inside = ~changes(rows.classes)
    inside &= allowed
    inside[1:] &= allowed[:-1]
    inside[:-1] &= allowed[1:]
    return inside


def _best_cuts(block: Block, rows: Sorted, cuts: np.ndarray, purity: Purity) -> Best:
    """Score the cuts, and take each pair's first that ties with its best."""
    cut_starts = cuts.searchsorted(rows.starts)
    n_cuts = lengths_of(cut_starts)
    edges = rows.size_before(rows.starts).astype(block.sizes.dtype)
    left = rows.size_before(cuts).astype(block.sizes.dtype)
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
    firsts, sizes = cut_starts.take(pairs), lengths_of(edges).take(pairs)
    units = sizes * purity.unit
    # Floats that are not negative order as their bits do, and integers reduce faster.
    most = np.maximum.reduceat(purities.view(np.int64), firsts).view(purities.dtype)
    slack = (TIE * units).astype(most.dtype)
    best = (purities >= (most - slack).repeat(n_cuts.take(pairs))).nonzero()[0]
    if len(best) > len(pairs):
        best = best.take(best.searchsorted(firsts))
    gains = (most - purity.of(sizes, whole_terms.take(pairs))) / units

    # By convexity, the last step up to the best cut is no less than the mean step from the
    # cut before. Only a step within the slack could be a tie.
    on_left = left.take(best)
    rise = purities.take(best) - purities.take(best - 1)
    in_doubt = rise <= slack * (on_left - left.take(best - 1))
    return Best(pairs, gains, cuts.take(best), on_left, right.take(best), in_doubt)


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
    groups = spread(block, np.arange(n_nodes)) + block.classes * n_nodes
    lengths = np.bincount(groups)
    weights: np.ndarray | int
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
