"""Replace every value by its rank in its column, so that growing handles only small integers."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dtree_ref.columns import as_frame
from dtree_ref.growth.inputs import Schema, number_matrix, sorted_labels
from dtree_ref.growth.kinds import MOSTLY, Kind, broad_kinds, group_columns
from dtree_ref.growth.runs import changes
from dtree_ref.growth.variation import PackedRows, pack_rows
from dtree_ref.questions import is_number_column
from dtree_ref.values import as_numbers, in_order
from dtree_ref.values import encode as encode_values

# The rank of a blank number. Real numbers are ranked from 1.
BLANK = 0
# A column with at most this many ranks has many equal values in any large node.
FEW_RANKS = 256
# From this share of features that are mostly one value, it pays to look for constant ones.
LOPSIDED = 0.15
# Past this size, float64 cannot hold every whole number.
EXACT_INTEGERS = 2**53
# Every node counts every class, so rows times classes sets the memory that a tree needs.
MOST_COUNTS = 500_000_000


@dataclass(frozen=True, eq=False)
class Table:
    """A coded table. Column i is feature i, and any further columns are twins.

    A number feature with blanks is scored twice: in its own column they rank below every
    number, and in its twin above. That tries them on both sides of every threshold.
    """

    schema: Schema
    frame: pd.DataFrame
    ranks: np.ndarray  # (rows, columns) stored by row or by column: read it with `read_cells`
    is_category: np.ndarray  # (columns,)
    kinds: list[Kind]
    broad_kinds: list[Kind]
    twins: np.ndarray  # (features,) the twin's column, or -1
    has_blanks: bool  # whether there are twins
    labels: np.ndarray  # (rows,) positions in schema.classes
    # The distinct numbers of the features that have few. Keeping all would be a copy of the table.
    few_values: dict[int, np.ndarray]

    @property
    def n_rows(self) -> int:
        return len(self.labels)

    @property
    def n_features(self) -> int:
        return len(self.twins)

    @property
    def n_columns(self) -> int:
        return self.ranks.shape[1]

    @property
    def n_classes(self) -> int:
        return len(self.schema.classes)

    @cached_property
    def is_lopsided(self) -> bool:
        """Whether many features are mostly one value, and so are constant in many nodes."""
        sample = np.sort(self.ranks[:: self.n_rows // 200 + 1, : self.n_features], axis=0)
        shares = (sample == sample[len(sample) // 2]).mean(axis=0)
        return bool((shares > MOSTLY).sum() >= LOPSIDED * self.n_features)

    @cached_property
    def packed(self) -> PackedRows:
        """In a twin's place is "is it blank?", since only then can it differ from its feature."""
        features = list(self.ranks.T[: self.n_features])
        return pack_rows(features + [features[i] == BLANK for i in np.flatnonzero(self.twins >= 0)])


def encode(X: Any, y: Any) -> Table:
    frame = as_frame(X)
    if len(frame) == 0:
        raise ValueError("X has no rows. A tree needs at least one to learn from.")
    classes, labels = sorted_labels(y, frame)
    if len(classes) * len(frame) > MOST_COUNTS:
        raise ValueError(
            f"y has {len(classes):,} different labels in {len(frame):,} rows, and rows times "
            f"classes may be at most {MOST_COUNTS:,}. Is y the column that you want to predict?"
        )
    names = frame.columns.tolist()
    categories: list[list[Any] | None] = [None] * len(names)
    ranks, twin_ranks, few_values = [], {}, {}
    for feature, column in enumerate(_columns(frame)):
        if isinstance(column, np.ndarray):
            rank, values = _rank_numbers(column, names[feature])
            if len(values) and max(-values[0], values[-1]) >= EXACT_INTEGERS:
                _warn_if_rounded(frame.iloc[:, feature], len(values))
            if len(values) <= max(FEW_RANKS, len(frame) // 16):
                few_values[feature] = values
            if rank.min() == BLANK:
                twin = np.where(rank == BLANK, np.intp(len(values) + 1), rank)
                twin_ranks[feature] = _narrow(twin, len(values) + 1)
        else:
            rank, categories[feature] = _rank_categories(column)
        ranks.append(rank)
    twins = np.full(len(names), -1)
    twins[list(twin_ranks)] = len(names) + np.arange(len(twin_ranks))
    is_category = np.array(
        [values is not None for values in categories] + [False] * len(twin_ranks)
    )
    stacked = np.array([*ranks, *twin_ranks.values()]).reshape(-1, len(frame)).T
    schema = Schema(names, categories, classes)
    kinds = group_columns(stacked, is_category)
    if len(kinds) == 1:
        stacked = kinds[0].ranks  # One copy is enough.
    broad, has_blanks = broad_kinds(stacked, kinds), bool(twin_ranks)
    return Table(
        schema, frame, stacked, is_category, kinds, broad, twins, has_blanks, labels, few_values
    )


def _columns(frame: pd.DataFrame) -> Iterator[np.ndarray | pd.Series]:
    """Each number column as a float64 array, and each category column as it is."""
    if (matrix := number_matrix(frame)) is not None:
        for numbers in matrix.T:
            yield np.ascontiguousarray(numbers, dtype=np.float64)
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


def _rank_numbers(numbers: np.ndarray, name: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each row's rank, and the distinct numbers in order."""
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
        rank, values = _rank_numbers(np.where(known, numbers, numbers[known.argmax()]), name)
        return rank * known, values
    if high - low == 1 and ((is_high := numbers == high) | (numbers == low)).all():
        return is_high.view(np.uint8) + 1, np.array([low, high])
    if high - low <= 2 * len(numbers) and (np.rint(numbers) == numbers).all():
        # Whole numbers in a short range need no sort.
        steps = (numbers - low).astype(np.intp)
        present = np.zeros(int(high - low) + 1, dtype=bool)
        present[steps] = True
        values = present.nonzero()[0] + low
        return _narrow(present.cumsum(), len(values)).take(steps), values
    order = numbers.argsort()
    ordered = numbers.take(order)
    is_new = changes(ordered)[:-1]
    values = ordered[is_new]
    rank = np.empty(len(numbers), dtype=np.min_scalar_type(len(values)))
    rank[order] = is_new.cumsum(dtype=rank.dtype)
    return rank, values


def _warn_if_rounded(column: pd.Series, n_floats: int) -> None:
    if column.dtype.kind != "f" and column.nunique() > n_floats:
        warnings.warn(
            f"Column {column.name!r} has numbers that differ only past the 15th digit, which a "
            "threshold cannot tell apart. Subtract the smallest from them all or, if they are "
            "codes, turn them into text.",
            stacklevel=4,
        )


def _rank_categories(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    codes, found = encode_values(column)
    values = [*in_order(value for value in found if value is not None), None]
    rank_of = {value: rank for rank, value in enumerate(values)}
    return _narrow(np.array([rank_of[value] for value in found]), len(values)).take(codes), values


def _narrow(ranks: np.ndarray, highest: int) -> np.ndarray:
    return ranks.astype(np.min_scalar_type(highest))


def thresholds_between(
    table: Table, features: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> np.ndarray:
    """The threshold between two ranks of each node's feature, or NaN for a leaf or a category."""
    thresholds = np.full(len(features), np.nan)
    asking = (features >= 0).nonzero()[0]
    asking = asking.take(features.take(asking).argsort())
    edges = changes(features.take(asking)).nonzero()[0].tolist()
    for first, stop in zip(edges, edges[1:], strict=False):
        nodes = asking[first:stop]
        if not table.is_category[feature := int(features[nodes[0]])]:
            # Above every number is a twin's blank, and that question is "is it missing?".
            values = np.append(_distinct_numbers(table, feature), np.inf)
            low, high = values.take(lower.take(nodes) - 1), values.take(upper.take(nodes) - 1)
            # Halving first cannot overflow. Adjacent floats are told apart only by the upper one.
            middle = low / 2 + high / 2
            thresholds[nodes] = np.where(middle > low, middle, high)
    return thresholds


def _distinct_numbers(table: Table, feature: int) -> np.ndarray:
    if feature in table.few_values:
        return table.few_values[feature]
    ranks = table.ranks[:, feature].astype(np.intp)
    values = np.empty(ranks.max() + 1)
    values[ranks] = as_numbers(table.frame.iloc[:, feature])
    return values[1:]
