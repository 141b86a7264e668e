"""Check the user's X and y, and read rows for prediction."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dtree_ref.columns import absent_column
from dtree_ref.values import as_array, as_numbers, label_array, plain, require_same_length


@dataclass(frozen=True, eq=False)
class Schema:
    """What trees need to know about their table in order to read new rows and name things."""

    features: list[Any]
    # For each feature: None for a number, or else its values in order. A blank is None.
    categories: list[list[Any] | None]
    classes: np.ndarray

    @cached_property
    def category_ranks(self) -> dict[int, dict[Any, int]]:
        return {
            feature: {value: rank for rank, value in enumerate(values)}
            for feature, values in enumerate(self.categories)
            if values is not None
        }

    @cached_property
    def _is_plain(self) -> bool:
        return not self.category_ranks and self.features == list(range(len(self.features)))

    def fits_array(self, X: Any) -> bool:
        """Whether X is an array that can be walked as it is, without the cost of a DataFrame."""
        is_numbers = type(X) is np.ndarray and X.dtype.kind in "biuf"
        return is_numbers and X.shape[1:] == (len(self.features),) and self._is_plain


def as_frame(X: Any) -> pd.DataFrame:
    """X as a DataFrame. The features of an array or a list of rows are named 0, 1, 2, ..."""
    if not isinstance(X, pd.DataFrame):
        return _frame_from(X)
    if not X.columns.is_unique:
        name = X.columns[X.columns.duplicated()][0]
        raise ValueError(f"More than one column is named {name!r}. Rename all but one.")
    return X


def _frame_from(X: Any) -> pd.DataFrame:
    is_list = isinstance(X, list | tuple)
    if type(X).__module__.startswith("scipy.sparse"):
        raise TypeError("X is a sparse matrix, which is not supported. Pass X.toarray().")
    if isinstance(X, dict) and any(map(np.isscalar, X.values())):
        raise ValueError("X must be a table. For a single row, pass [row].")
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


def number_matrix(frame: pd.DataFrame) -> np.ndarray | None:
    """The whole table as one array, if that needs no conversion. It saves visiting each column."""
    kinds = set(frame.dtypes.tolist())
    if len(kinds) == 1 and all(isinstance(k, np.dtype) and k.kind in "iuf" for k in kinds):
        return frame.to_numpy()
    return None


def column_numbers(column: pd.Series) -> np.ndarray:
    """The column in float64, with NaN for a blank."""
    if column.dtype.kind in "iuf":
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    return as_numbers(column, column.name)


def column_values(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """The distinct values, then None, and each row's position among them (-1 for a blank)."""
    is_text = isinstance(column.dtype, pd.StringDtype) and column.dtype.storage == "python"
    try:
        codes, found = pd.factorize(np.asarray(column.array) if is_text else column)
    except TypeError as error:
        raise TypeError(
            f"Column {column.name!r} holds a list, a dict or the like. Each cell of the "
            "argument must be a string, a number, a boolean or a blank."
        ) from error
    return codes, [*map(plain, found.tolist()), None]


def sorted_labels(y: Any, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The classes in order, and each row's position among them."""
    labels = as_array(y)
    require_same_length(X=frame, y=labels)
    codes, found = pd.factorize(labels)
    if codes.min() < 0:
        raise ValueError(
            f"The label in row {codes.argmin()} (counting from 0) is blank: y contains NaN or "
            "None. Fill it in, or leave the row out."
        )
    try:
        order = np.argsort(found)
    except TypeError as error:
        kinds = " and ".join(sorted({type(plain(label)).__name__ for label in found}))
        raise ValueError(f"The labels mix {kinds}. Make them all text or all numbers.") from error
    classes = label_array(list(found[order])) if labels.dtype == object else found[order]
    return classes, order.argsort().take(codes)


def read_rows(schema: Schema, X: Any, asked: list[int]) -> np.ndarray:
    """New rows as a (rows, features) array, in which a category is its rank.

    A value that training never saw ranks last. Only the `asked` features need be present.
    """
    if schema.fits_array(X):
        return X
    frame = as_frame(X)
    same_columns = frame.columns.tolist() == schema.features
    if same_columns and not schema.category_ranks and (matrix := number_matrix(frame)) is not None:
        return matrix
    rows = np.zeros((len(frame), len(schema.features)), order="F")
    for feature in asked:
        if (name := schema.features[feature]) not in frame.columns:
            raise absent_column(name, frame.columns)
        if (rank_of := schema.category_ranks.get(feature)) is None:
            rows[:, feature] = column_numbers(frame[name])
        else:
            codes, values = column_values(frame[name])
            ranks = [rank_of.get(value, len(rank_of)) for value in values]
            np.array(ranks, dtype=float).take(codes, out=rows[:, feature], mode="wrap")
    return rows
