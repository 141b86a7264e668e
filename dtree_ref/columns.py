"""Whatever the user gave as a table, and its columns, each converted when first needed."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from dtree_ref.values import as_numbers, encode, plain


class AbsentColumn(KeyError, ValueError):
    """A question asks about a column that the table or the row does not have."""

    def __str__(self) -> str:
        return str(self.args[0])  # A KeyError would put its message in quotes.


def absent_column(feature: Any, present: Iterable[Any]) -> AbsentColumn:
    """The error for a feature that is not among those present."""
    names = [repr(plain(name)) for name in present]
    listed = ", ".join(names[:20]) + (f" and {len(names) - 20} more" if names[20:] else "")
    return AbsentColumn(
        f"The tree asks about {plain(feature)!r}, but there is no column of that name. "
        f"The columns are: {listed or 'none'}. Add the column, or correct its name."
    )


def as_frame(X: Any) -> pd.DataFrame:
    """X as a DataFrame. The features of an array or a list of rows are named 0, 1, 2, ..."""
    if not isinstance(X, pd.DataFrame):
        return _frame_from(X)
    if not X.columns.is_unique:
        name = X.columns[X.columns.duplicated()][0]
        raise ValueError(f"More than one column is named {name!r}. Rename all but one.")
    return X


def require_frame(X: Any) -> None:
    """Refuse anything but a DataFrame, where the answer is given in the columns' names."""
    if not isinstance(X, pd.DataFrame):
        raise TypeError(f"X must be a table: a DataFrame, not {type(X).__name__}.")


def _frame_from(X: Any) -> pd.DataFrame:
    is_list = isinstance(X, list | tuple)
    if type(X).__module__.startswith("scipy.sparse"):
        raise TypeError("X is a sparse matrix, which is not supported. Pass X.toarray().")
    if _is_one_row(X):
        raise ValueError("X must be a table. For a single row, pass [row].")
    if isinstance(X, np.ndarray) and (X.dtype.names or np.ma.is_masked(X)):
        return pd.DataFrame(X)  # Fields become columns, and masked cells become blanks.
    if isinstance(X, dict) or (is_list and X and isinstance(X[0], dict | pd.Series)):
        return pd.DataFrame(X)
    # Without dtype=object, one text column in a list of rows would turn its numbers into text.
    cells = np.asarray(X, dtype=object if is_list else None)
    if cells.ndim != 2 and cells.shape != (0,):
        raise ValueError(
            "X must be a table with equally many values in each row, but its shape is "
            f"{cells.shape}. Reshape your data: X.reshape(-1, 1) makes one feature, and [row] "
            "makes one row."
        )
    frame = pd.DataFrame(cells, copy=False)
    return frame.infer_objects() if cells.dtype == object else frame


def _is_one_row(X: Any) -> bool:
    return isinstance(X, dict) and any(map(np.isscalar, X.values()))


class Columns:
    """The columns of a DataFrame, or of anything that makes one, such as a list of rows."""

    def __init__(self, X: Any) -> None:
        if isinstance(X, pd.Series) or _is_one_row(X):
            raise TypeError("X must be a table. For a single row, use predict_one(tree, row).")
        self.table = as_frame(X)
        self._numbers: dict[Any, np.ndarray] = {}
        self._categories: dict[Any, tuple[np.ndarray, list[Any]]] = {}

    def __len__(self) -> int:
        return len(self.table)

    def numbers(self, feature: Any) -> np.ndarray:
        """The column as float64, with NaN for a blank."""
        if feature not in self._numbers:
            numbers = as_numbers(self._column(feature), feature)
            self._numbers[feature] = np.ascontiguousarray(numbers)
        return self._numbers[feature]

    def categories(self, feature: Any) -> tuple[np.ndarray, list[Any]]:
        """The column as codes, and the value that each code stands for."""
        if feature not in self._categories:
            self._categories[feature] = encode(self._column(feature))
        return self._categories[feature]

    def _column(self, feature: Any) -> pd.Series:
        if feature not in self.table.columns:
            raise absent_column(feature, self.table.columns)
        return self.table[feature]
