"""Score the question "which value?" for every pair in a tally."""

import numpy as np

from dtree_ref.growth.runs import changes, lengths_of
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.tally import Tally


def category_scores(
    tally: Tally, counts: np.ndarray, sizes: np.ndarray, settings: Settings
) -> np.ndarray:
    """Each pair's score, or -inf if it has fewer than two branches. The tally must be merged.

    A value with too few rows for a leaf gets no branch. Its rows stay at the node, so they
    add nothing to the gain. `counts` is (pairs, classes) and `sizes` is (pairs,).
    """
    impurity = settings.impurity
    is_new = changes(tally.places)
    is_new[tally.starts] = True
    value_starts = is_new.nonzero()[0]  # (values + 1,) into the entries
    pair_firsts = value_starts.searchsorted(tally.starts[:-1])  # (pairs,) into the values
    value_sizes = np.add.reduceat(tally.weights, value_starts[:-1])
    terms = np.add.reduceat(impurity.term(tally.weights), value_starts[:-1])
    is_branch = value_sizes >= settings.min_leaf

    if not is_branch.all():
        cells = np.arange(0, counts.size, counts.shape[1]).repeat(lengths_of(tally.starts))
        kept = tally.weights * is_branch.repeat(lengths_of(value_starts))
        counts = np.bincount(cells + tally.classes, kept, counts.size).reshape(counts.shape)
        counts = counts.astype(np.intp)
    costs = np.add.reduceat(impurity.cost(value_sizes, terms) * is_branch, pair_firsts)
    gains = impurity.cost_of_counts(counts) - costs

    units = sizes * impurity.unit
    if settings.use_ratio:
        units = impurity.cost(sizes, np.add.reduceat(impurity.term(value_sizes), pair_firsts))
    can_ask = np.add.reduceat(is_branch, pair_firsts, dtype=np.intp) >= 2
    return np.divide(gains, units, out=np.full(len(sizes), -np.inf), where=can_ask)
