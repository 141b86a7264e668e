"""Where should a column of numbers be cut?"""

from typing import Any

import numpy as np

from dtree_ref.gain import ROUNDING, first_best, information_gain
from dtree_ref.values import Values, as_numbers, encode_labels, in_order, require_same_length

LARGEST_FLOAT = np.finfo(np.float64).max


def candidate_thresholds(values: Values) -> np.ndarray:
    """The midpoints between neighbouring distinct values, ascending.

    >>> candidate_thresholds([4, 1, 2, 2])
    array([1.5, 3. ])
    """
    numbers = as_numbers(values)
    distinct = np.unique(numbers[~np.isnan(numbers)])
    return _midpoints(distinct[:-1], distinct[1:])


def _midpoints(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    upper = np.minimum(upper, LARGEST_FLOAT)
    middle = lower / 2 + upper / 2  # Halved first, since their sum can overflow.
    return np.where(middle > lower, middle, upper)  # Adjacent floats have nothing between them.


def threshold_gain(values: Values, labels: Values, threshold: float) -> float:
    """The gain of asking `value >= threshold`. Blanks take the side that gains more.

    >>> threshold_gain([1, 2, 3, 4], ["no", "no", "yes", "yes"], 2.5)
    1.0
    """
    numbers = as_numbers(values)
    above, blank = numbers >= threshold, np.isnan(numbers)
    gain = information_gain(above, labels)
    return max(gain, information_gain(above | blank, labels)) if blank.any() else gain


def running_counts(labels: Values) -> dict[Any, np.ndarray]:
    """For each class, an array whose item i counts that class in `labels[:i + 1]`.

    >>> running_counts(["no", "yes", "no"])
    {'no': array([1, 1, 2]), 'yes': array([0, 1, 1])}
    """
    codes, classes = encode_labels(labels)
    return {label: (codes == classes.index(label)).cumsum() for label in in_order(classes)}


def best_threshold(values: Values, labels: Values) -> tuple[float, float] | None:
    """The threshold that gains most and its gain, or None if the values do not vary.

    A tie goes to the lowest. The threshold is infinite when it is best to ask "is it missing?".

    >>> best_threshold([3, 1, 4, 2], ["yes", "no", "yes", "no"])
    (2.5, 1.0)
    """
    numbers, (codes, _) = as_numbers(values), encode_labels(labels)
    require_same_length(values=numbers, labels=codes)
    thresholds, gains = sweep(numbers, codes)
    if len(gains) == 0:
        return None
    best = first_best(gains)
    return float(thresholds[best]), float(gains[best])


def sweep(
    numbers: np.ndarray, codes: np.ndarray, min_leaf: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Every threshold that leaves `min_leaf` rows on each side, and its gain, from one sort."""
    if len(numbers) < 2:
        return np.empty(0), np.empty(0)
    order = numbers.argsort()  # Blanks sort last.
    numbers = numbers[order]
    counts = (codes[order] == np.arange(codes.max() + 1)[:, None]).cumsum(axis=1)  # (class, row)
    cuts = (numbers[:-1] < numbers[1:]).nonzero()[0]
    thresholds = _midpoints(numbers[cuts], numbers[cuts + 1])
    below, total = counts[:, cuts], counts[:, -1:]
    gains = _gains(below, total, min_leaf)
    if np.isnan(numbers[-1]) and not np.isnan(numbers[0]):
        known = counts[:, [np.isnan(numbers).argmax() - 1]]
        gains = np.maximum(gains, _gains(below + total - known, total, min_leaf))
        thresholds = np.append(thresholds, np.inf)
        gains = np.append(gains, _gains(known, total, min_leaf))
    return thresholds[gains >= 0], gains[gains >= 0]


def _gains(below: np.ndarray, total: np.ndarray, min_leaf: int) -> np.ndarray:
    """The gain of each cut, given the (class, cut) counts below it; -1 if a side is too small."""
    rows, rows_below = total.sum(), below.sum(axis=0)
    sizes = np.arange(rows + 1)
    n_log_n = sizes * np.log2(np.maximum(sizes, 1))
    # A group's rows times its entropy is n log n, less the same of each class's count.
    before = n_log_n[rows] - n_log_n[total].sum()
    after = n_log_n[rows_below] + n_log_n[rows - rows_below]
    after -= (n_log_n[below] + n_log_n[total - below]).sum(axis=0)
    gains = (before - after) / rows
    gains[gains < ROUNDING] = 0.0
    gains[np.minimum(rows_below, rows - rows_below) < min_leaf] = -1.0
    return gains
