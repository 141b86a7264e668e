"""Check the user's X and y, and read rows for prediction."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dtree_ref.columns import absent_column
from dtree_ref.values import (
    as_array,
    as_numbers,
    encode,
    encode_labels,
    label_array,
    require_same_length,
    warn_if_retyped,
)

# The values of a category column of booleans.
BOOLEANS = [False, True, None]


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

    def fits_numbers(self, frame: pd.DataFrame) -> bool:
        """Whether it has just these columns, as numbers or as booleans, which rank as 0 and 1."""
        return frame.columns.tolist() == self.features and all(
            isinstance(kind, np.dtype)
            and (kind.kind in "iuf" if values is None else kind.kind == "b" and values == BOOLEANS)
            for kind, values in zip(frame.dtypes.tolist(), self.categories, strict=True)
        )

    def require_width(self, X: Any) -> None:
        """An array has no names to match by, so a column more or less would shift the others."""
        if isinstance(X, np.ndarray) and X.ndim == 2 and X.shape[1] != len(self.features):
            raise ValueError(
                f"X has {X.shape[1]} columns, but the trees were grown on {len(self.features)}. "
                "Pass the same columns, in the same order."
            )

    def fits_array(self, X: Any) -> bool:
        """Whether X is an array that can be walked as it is, without the cost of a DataFrame."""
        is_numbers = type(X) is np.ndarray and X.dtype.kind in "biuf"
        return is_numbers and X.shape[1:] == (len(self.features),) and self._is_plain


def number_matrix(frame: pd.DataFrame) -> np.ndarray | None:
    """The whole table as one array, if that needs no conversion. It saves visiting each column."""
    kinds = set(frame.dtypes.tolist())
    if len(kinds) == 1 and all(isinstance(k, np.dtype) and k.kind in "iuf" for k in kinds):
        return frame.to_numpy()
    return None


def sorted_labels(y: Any, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The classes in order, and each row's position among them."""
    labels = as_array(y)
    require_same_length(X=frame, y=labels)
    if labels.dtype.kind == "c":
        raise ValueError("Complex data not supported: the labels are complex.")
    codes, found = encode_labels(labels)
    try:
        order = np.array(sorted(range(len(found)), key=found.__getitem__))
    except TypeError as error:
        kinds = sorted({type(label).__name__ for label in found})
        fault = f"mix {' and '.join(kinds)}" if kinds[1:] else f"are {kinds[0]}, which has no order"
        raise ValueError(f"The labels {fault}. Make them all text or all numbers.") from error
    classes = label_array(found) if labels.dtype == object else np.array(found, labels.dtype)
    return classes.take(order), order.argsort().take(codes)


def as_matrix(frame: pd.DataFrame) -> np.ndarray:
    """A table of numbers and booleans as one array."""
    return frame.to_numpy(np.float64) if (matrix := number_matrix(frame)) is None else matrix


def read_rows(schema: Schema, frame: pd.DataFrame, asked: list[int]) -> np.ndarray:
    """New rows as a (rows, features) array, in which a category is its rank.

    A value that training never saw ranks last. Only the `asked` features need be present.
    """
    rows = np.zeros((len(frame), len(schema.features)), order="F")
    for feature in asked:
        if (name := schema.features[feature]) not in frame.columns:
            raise absent_column(name, frame.columns)
        if (rank_of := schema.category_ranks.get(feature)) is None:
            rows[:, feature] = as_numbers(frame[name], name)
        else:
            codes, values = encode(frame[name])
            warn_if_retyped(values, rank_of, name)
            ranks = [rank_of.get(value, len(rank_of)) for value in values]
            np.array(ranks, dtype=float).take(codes, out=rows[:, feature], mode="wrap")
    return rows
