"""Replace every value by its rank in its column, so that growing handles only small integers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from dtree_ref.growth.inputs import BOOLEANS, number_matrix
from dtree_ref.growth.runs import changes
from dtree_ref.questions import is_number_column
from dtree_ref.values import as_numbers, encode, in_order

# This many cells are turned into bytes at a time, which keeps them in cache.
CHUNK = 60_000


def read_columns(frame: pd.DataFrame) -> Iterator[np.ndarray | pd.Series]:
    """Each number column as an array of float64 or bytes, and each category column as it is."""
    if (matrix := number_matrix(frame)) is not None:
        small = _byte_columns(matrix)
        for feature, numbers in enumerate(matrix.T):
            yield small[feature] if feature in small else np.ascontiguousarray(numbers, np.float64)
        return
    for name, column in frame.items():
        if column.dtype.kind == "c":
            raise ValueError(f"Complex data not supported: column {name!r} is complex.")
        if column.dtype.kind in "mM":
            raise ValueError(
                f"Column {name!r} holds dates or times. Turn it into numbers first, such as "
                "the year or the days since a start, or drop it."
            )
        yield as_numbers(column, name) if is_number_column(column) else column


def _byte_columns(matrix: np.ndarray) -> dict[int, np.ndarray]:
    """The columns that bytes hold exactly, if most do. One pass is far faster than one for each."""
    n_rows, n_columns = matrix.shape
    with np.errstate(invalid="ignore"):
        sample = matrix[:: n_rows // 50 + 1]
        if (fits := (sample.astype(np.uint8) == sample).all(axis=0)).sum() < n_columns / 2:
            return {}
        columns, step = np.empty((n_columns, n_rows), dtype=np.uint8), CHUNK // n_columns + 64
        for first in range(0, n_rows, step):
            rows = matrix[first : first + step]
            columns[:, first : first + step] = (small := rows.astype(np.uint8)).T
            if not (same := small == rows).all():
                fits &= same.all(axis=0)
    return {feature: columns[feature] for feature in fits.nonzero()[0].tolist()}


def rank_numbers(numbers: np.ndarray, name: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each row's rank, from 1 or else 0 for a blank, and the distinct numbers in order."""
    if numbers.dtype == np.uint8:
        return _rank_bytes(numbers)
    low, high = float(numbers.min()), float(numbers.max())
    if not np.isfinite(high - low) and (infinite := np.isinf(numbers)).any():
        raise ValueError(
            f"Column {name!r} is infinite in row {infinite.argmax()} (counting from 0). "
            "Put a number there, or leave it blank."
        )
    if low != low:
        known = ~np.isnan(numbers)
        if not known.any():
            return np.zeros(len(numbers), dtype=np.uint8), np.empty(0)
        rank, values = rank_numbers(np.where(known, numbers, numbers[known.argmax()]), name)
        return rank * known, values
    if high - low <= 2 * len(numbers) and (np.rint(numbers) == numbers).all():
        return _rank_whole_numbers(numbers, low, high)
    return _rank_by_sorting(numbers)


def _rank_bytes(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    high, text = int(numbers.max()), numbers.tobytes()
    values = [value for value in range(high + 1) if value in text]  # A search stops at its find.
    if values[0] + len(values) > high and high < 255:
        return numbers + np.uint8((1 - values[0]) % 256), np.array(values, dtype=np.float64)
    rank_of = np.zeros(high + 1, dtype=np.min_scalar_type(len(values)))
    rank_of[values] = np.arange(1, len(values) + 1)
    return rank_of.take(numbers), np.array(values, dtype=np.float64)


def _rank_whole_numbers(
    numbers: np.ndarray, low: float, high: float
) -> tuple[np.ndarray, np.ndarray]:
    """In a short range, they need no sort."""
    if high - low < 256:
        rank, steps = _rank_bytes((numbers - low).astype(np.uint8))
        return rank, steps + low
    steps = (numbers - low).astype(np.intp)
    present = np.zeros(int(high - low) + 1, dtype=bool)
    present[steps] = True
    values = present.nonzero()[0] + low
    return narrow(present.cumsum(), len(values)).take(steps), values


def _rank_by_sorting(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """If most are zero, only the others are sorted, with one zero to stand for the rest."""
    if np.count_nonzero(is_other := numbers != 0) + 1 < len(numbers) / 2:
        others = is_other.nonzero()[0]
        ranks, values = _rank_by_sorting(np.append(numbers.take(others), 0))
        rank = np.full(len(numbers), ranks[-1])
        rank[others] = ranks[:-1]
        return rank, values
    order = numbers.argsort()
    ordered = numbers.take(order)
    is_new = changes(ordered)[:-1]
    values = ordered[is_new]
    rank = np.empty(len(numbers), dtype=np.min_scalar_type(len(values)))
    rank[order] = is_new.cumsum(dtype=rank.dtype)
    return rank, values


def rank_categories(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each row's rank, from 0, and the values in order. The last is None, for a blank."""
    if column.dtype == bool and (flags := column.to_numpy()).any() and not flags.all():
        return flags.astype(np.uint8), list(BOOLEANS)
    codes, found = encode(column)
    values = [*in_order(value for value in found if value is not None), None]
    rank_of = {value: rank for rank, value in enumerate(values)}
    return narrow(np.array([rank_of[value] for value in found]), len(values)).take(codes), values


def narrow(ranks: np.ndarray, highest: int) -> np.ndarray:
    return ranks.astype(np.min_scalar_type(highest))
