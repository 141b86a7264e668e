"""Find the best threshold of every pair in a tally.

A cut is a position in the tally: the pair's entries before it go left, and the rest go right.
"""

import numpy as np

from dtree_ref.growth.impurity import TIE, Impurity
from dtree_ref.growth.runs import changes, lengths_of, stable_order, starts_of
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.table import BLANK
from dtree_ref.growth.tally import Tally

# Up to this many classes, a running count for each is the faster way to score.
FEW_CLASSES = 3


def best_thresholds(
    tally: Tally, counts: np.ndarray, sizes: np.ndarray, settings: Settings, has_blanks: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's score (-inf if it has no cut) and the ranks on either side of its best cut.

    `counts` is (pairs, classes) and `sizes` is (pairs,).
    """
    impurity = settings.impurity
    scores = np.full(len(sizes), -np.inf)
    spreads = np.ones(len(sizes))
    rows_before = starts_of(tally.weights)
    pair_before = rows_before.take(tally.starts[:-1])
    cuts = _cuts_to_try(tally, rows_before, settings.min_leaf, has_blanks)
    if len(cuts) == 0:
        return scores, spreads, np.zeros(len(sizes), np.intp), np.zeros(len(sizes), np.intp)
    cut_starts = cuts.searchsorted(tally.starts)
    n_cuts = lengths_of(cut_starts)

    left = rows_before.take(cuts) - pair_before.repeat(n_cuts)
    right = sizes.repeat(n_cuts) - left
    if counts.shape[1] <= FEW_CLASSES:
        left_terms, right_terms = _terms_by_class(
            tally, cuts, n_cuts, left, right, counts, impurity
        )
    else:
        left_terms, right_terms = _terms_by_entry(tally, cuts, n_cuts, counts, impurity)
    costs = impurity.cost(left, left_terms) + impurity.cost(right, right_terms)

    pairs = n_cuts.nonzero()[0]
    units = sizes.take(pairs) * impurity.unit
    least, best = _first_least(costs, cut_starts.take(pairs), n_cuts.take(pairs), TIE * units)
    gains = impurity.cost_of_counts(counts).take(pairs) - least
    scores[pairs] = gains / units
    if settings.use_ratio:
        left, right = left.take(best), right.take(best)
        spreads[pairs] = (
            impurity.cost(left + right, impurity.term(left) + impurity.term(right)) / units
        )
    best_cuts = np.ones(len(sizes), dtype=np.intp)
    best_cuts[pairs] = cuts.take(best)
    return scores, spreads, tally.ranks(best_cuts - 1), tally.ranks(best_cuts)


def _cuts_to_try(
    tally: Tally, rows_before: np.ndarray, min_leaf: int, has_blanks: bool
) -> np.ndarray:
    allowed = changes(tally.places)
    allowed[tally.starts] = False
    if has_blanks:
        # Blanks against all the numbers is left to the twin, where it is the highest threshold.
        allowed[1:] &= tally.places != tally.places // tally.width * tally.width + BLANK
    if min_leaf > 1:
        lengths, edges = lengths_of(tally.starts), rows_before.take(tally.starts)
        allowed[:-1] &= rows_before[:-1] >= (edges[:-1] + min_leaf).repeat(lengths)
        allowed[:-1] &= rows_before[:-1] <= (edges[1:] - min_leaf).repeat(lengths)
    # Gain is convex along a stretch of one class, so no cut inside it beats both of its ends.
    inside = tally.classes[1:] == tally.classes[:-1]
    inside &= allowed[:-2]
    inside &= allowed[2:]
    allowed[1:-1] &= ~inside
    return allowed.nonzero()[0]


def _terms_by_class(
    tally: Tally,
    cuts: np.ndarray,
    n_cuts: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    counts: np.ndarray,
    impurity: Impurity,
) -> tuple[np.ndarray, np.ndarray]:
    """Each side's sum of terms, from a running count of each class. Class 0 is what remains."""
    left_terms, right_terms = np.zeros_like(left), np.zeros_like(left)
    for label in range(1, counts.shape[1]):
        before = starts_of(tally.weights * (tally.classes == label))
        on_left = before.take(cuts) - before.take(tally.starts[:-1]).repeat(n_cuts)
        on_right = counts[:, label].repeat(n_cuts) - on_left
        left_terms += impurity.term(on_left)
        right_terms += impurity.term(on_right)
        left, right = left - on_left, right - on_right
    return left_terms + impurity.term(left), right_terms + impurity.term(right)


def _terms_by_entry(
    tally: Tally, cuts: np.ndarray, n_cuts: np.ndarray, counts: np.ndarray, impurity: Impurity
) -> tuple[np.ndarray, np.ndarray]:
    """Each side's sum of terms, from a running total of what each entry changes as it crosses.

    An entry changes only its own class's term, so the work does not grow with the classes.
    """
    order = stable_order(tally.classes, counts.shape[1])  # by class, then pair, then rank
    weights = tally.weights.take(order)
    before = starts_of(weights)
    group_edges = starts_of(counts.T.ravel())
    group_lengths = lengths_of(before.searchsorted(group_edges))
    on_left = before[1:] - group_edges[:-1].repeat(group_lengths)
    on_right = group_edges[1:].repeat(group_lengths) - before[1:]
    steps = np.empty_like(weights)
    steps[order] = impurity.term(on_left) - impurity.term(on_left - weights)
    left = starts_of(steps)
    steps[order] = impurity.term(on_right + weights) - impurity.term(on_right)
    right = starts_of(steps)
    return (
        left.take(cuts) - left.take(tally.starts[:-1]).repeat(n_cuts),
        right.take(tally.starts[1:]).repeat(n_cuts) - right.take(cuts),
    )


def _first_least(
    costs: np.ndarray, firsts: np.ndarray, lengths: np.ndarray, slack: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The least cost of each run, and the first position within `slack` of it."""
    least = np.minimum.reduceat(costs, firsts)
    close = (costs <= (least + slack.astype(costs.dtype)).repeat(lengths)).nonzero()[0]
    return least, close.take(close.searchsorted(firsts))
