"""The best question for a table of text and number columns, and the rows on each branch."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from dtree_ref.columns import Columns, require_frame
from dtree_ref.gain import first_best, information_gain
from dtree_ref.thresholds import sweep
from dtree_ref.values import (
    Values,
    as_array,
    as_numbers,
    encode,
    encode_labels,
    group_positions,
    is_blank,
    require_same_length,
)


def is_number_column(column: Values) -> bool:
    """Whether a column is cut at a threshold. Text, booleans and pandas categories are not.

    >>> is_number_column([1, 2.5, None]), is_number_column(["1", "2"]), is_number_column([True])
    (True, False, False)
    """
    dtype = getattr(column, "dtype", None)
    if dtype is not None and dtype != np.dtype(object):
        return dtype.kind in "iuf"
    numbers = 0
    for value in as_array(column):
        if not is_blank(value):
            if isinstance(value, bool) or not isinstance(value, Real | Decimal):
                return False
            numbers += 1
    return numbers > 0


def best_question(X: pd.DataFrame, y: Values, min_leaf: int = 1) -> tuple[Any, float | None] | None:
    """The (feature, threshold) that gains most, or None if there is nothing to ask.

    A category's threshold is None. A question needs two branches or more, each of at least
    `min_leaf` rows, and it may gain nothing. A tie goes to the first column.

    So one rare value rules out its whole column. The library's `grow_tree`, given
    `min_samples_leaf`, still asks that column, and gives the rare value no branch.

    >>> X = pd.DataFrame({"wind": ["weak", "weak", "strong"], "hours": [1, 5, 6]})
    >>> best_question(X, ["no", "yes", "yes"])
    ('hours', 3.0)
    """
    require_frame(X)
    codes, _ = encode_labels(y)
    require_same_length(X=X, y=codes)
    questions, gains = [], []
    for feature, column in X.items():
        if found := _best_in_column(column, codes, min_leaf):
            questions.append((feature, found[0]))
            gains.append(found[1])
    return questions[first_best(gains)] if questions else None


def _best_in_column(
    column: pd.Series, codes: np.ndarray, min_leaf: int
) -> tuple[float | None, float] | None:
    if is_number_column(column):
        thresholds, gains = sweep(as_numbers(column), codes, min_leaf)
        return (float(thresholds[first_best(gains)]), gains.max()) if len(gains) else None
    branches, keys = encode(column)
    if len(keys) < 2 or np.bincount(branches).min() < min_leaf:
        return None
    return None, information_gain(branches, codes)


def split_rows(
    X: pd.DataFrame, feature: Any, threshold: float | None = None
) -> dict[Any, np.ndarray]:
    """The positions of the rows on each branch of a question. A branch with no rows is left out.

    Blank categories are keyed None, and blank numbers join the larger side.

    >>> X = pd.DataFrame({"wind": ["weak", "weak", "strong"], "hours": [1, 5, 6]})
    >>> split_rows(X, "wind", None)
    {'weak': array([0, 1]), 'strong': array([2])}
    >>> split_rows(X, "hours", 3.0)
    {False: array([0]), True: array([1, 2])}
    """
    if threshold is None:
        branches, keys = Columns(X).categories(feature)
        return {keys[branch]: rows for branch, rows in group_positions(branches).items()}
    numbers = Columns(X).numbers(feature)
    above, blank = numbers >= threshold, np.isnan(numbers)
    if threshold == np.inf:
        above = blank
    elif blank.any() and above.sum() > (numbers < threshold).sum():
        above |= blank
    sides = {False: (~above).nonzero()[0], True: above.nonzero()[0]}
    return {key: rows for key, rows in sides.items() if len(rows)}
