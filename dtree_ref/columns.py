"""A table's columns, each converted once, when a question first needs it."""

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


class Columns:
    """The columns of a DataFrame, or of anything that makes one, such as a list of rows."""

    def __init__(self, X: Any) -> None:
        if isinstance(X, pd.Series) or (isinstance(X, dict) and any(map(np.isscalar, X.values()))):
            raise TypeError("X must be a table. For a single row, use predict_one(tree, row).")
        self.table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)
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
        column = self.table[feature]
        if column.ndim != 1:
            raise ValueError(f"More than one column is named {feature!r}. Rename all but one.")
        return column
