"""The table as the grower sees it: ranks, in columns that are grouped into kinds."""

import math
import warnings
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from dtree_ref.columns import as_frame
from dtree_ref.growth.inputs import Schema, sorted_labels
from dtree_ref.growth.kinds import (
    BLANK,
    MANY,
    MOSTLY,
    Groupings,
    Profile,
    group_columns,
    make_groupings,
    profile_columns,
)
from dtree_ref.growth.ranking import narrow, rank_categories, rank_numbers, read_columns
from dtree_ref.growth.runs import changes, stable_order
from dtree_ref.growth.variation import PackedRows, pack_rows
from dtree_ref.values import as_numbers

# A column with at most this many ranks has many equal values in any large node.
FEW_RANKS = 256
# From this share of features that are mostly one value, it pays to look for constant ones.
LOPSIDED = 0.15
# With at most this many likely rows for each real one, it pays to merge equal rows.
PATTERNS_PER_ROW = 4
# Past this size, float64 cannot hold every whole number.
EXACT_INTEGERS = 2**53
# Every node counts every class, so rows times classes sets the memory that a tree needs.
MOST_COUNTS = 500_000_000


@dataclass(frozen=True, eq=False)
class Table:
    """A coded table. Column i is feature i, and any further columns are twins.

    A number feature with blanks is scored twice: in its own column they rank below every
    number, and in its twin above. That tries them on both sides of every threshold.
    A category with only two values may be grown as a number: the branches are the same.
    """

    schema: Schema
    frame: pd.DataFrame
    ranks: np.ndarray  # (rows, columns) stored by row or by column: read it with `read_cells`
    is_category: np.ndarray  # (columns,)
    groupings: Groupings
    twins: np.ndarray  # (features,) the twin's column, or -1
    has_blanks: bool  # whether there are twins
    is_lopsided: bool  # whether many features are mostly one value, and so often constant
    stand_ins: np.ndarray | None  # (rows,) see `_stand_ins`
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
    def n_classes(self) -> int:
        return len(self.schema.classes)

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
    ranks, twins, categories, few_values = _rank_columns(frame)
    schema = Schema(frame.columns.tolist(), categories, classes)
    is_category = np.zeros(ranks.shape[1], dtype=bool)
    is_category[: len(twins)] = [values is not None for values in categories]
    two_valued = [i for i in is_category.nonzero()[0].tolist() if ranks[:, i].max() <= 1]
    if len(two_valued) >= min(MANY, is_category.sum()):  # A few are best left with the others.
        is_category[two_valued] = False
        ranks.T[two_valued] += 1  # Numbers rank from 1.
    profile = profile_columns(ranks, is_category)
    kinds = group_columns(ranks, profile)
    stand_ins = _stand_ins(ranks[:, : len(twins)], profile, labels, len(classes))
    if len(kinds) == 1:
        ranks = kinds[0].ranks  # One copy is enough.
    n_lopsided = np.count_nonzero(profile.usual_shares[: len(twins)] > MOSTLY)
    return Table(
        schema=schema,
        frame=frame,
        ranks=ranks,
        is_category=is_category,
        groupings=make_groupings(ranks, kinds),
        twins=twins,
        has_blanks=ranks.shape[1] > len(twins),
        is_lopsided=bool(n_lopsided >= LOPSIDED * len(twins)),
        stand_ins=stand_ins,
        labels=labels,
        few_values=few_values,
    )


def _rank_columns(
    frame: pd.DataFrame,
) -> tuple[np.ndarray, np.ndarray, list[list[Any] | None], dict[int, np.ndarray]]:
    """The ranks stored by column, the twins, the categories' values, and the few numbers."""
    names = frame.columns.tolist()
    categories: list[list[Any] | None] = [None] * len(names)
    ranks, twin_ranks, few_values = [], {}, {}
    for feature, column in enumerate(read_columns(frame)):
        if isinstance(column, np.ndarray):
            rank, values = rank_numbers(column, names[feature])
            if len(values) and max(-values[0], values[-1]) >= EXACT_INTEGERS:
                _warn_if_rounded(frame.iloc[:, feature], len(values))
            if len(values) <= max(FEW_RANKS, len(frame) // 16):
                few_values[feature] = values
            if column.dtype.kind == "f" and rank.min() == BLANK:
                twin = np.where(rank == BLANK, np.intp(len(values) + 1), rank)
                twin_ranks[feature] = narrow(twin, len(values) + 1)
        else:
            rank, categories[feature] = rank_categories(column)
        ranks.append(rank)
    twins = np.full(len(names), -1)
    twins[list(twin_ranks)] = len(names) + np.arange(len(twin_ranks))
    stacked = np.array([*ranks, *twin_ranks.values()]).reshape(-1, len(frame)).T
    return stacked, twins, categories, few_values


def _stand_ins(
    ranks: np.ndarray, profile: Profile, labels: np.ndarray, n_classes: int
) -> np.ndarray | None:
    """For each row, the one that stands for all with its ranks and label. None if few repeat."""
    n_features = ranks.shape[1]
    spans = (profile.widths - profile.lowest)[:n_features]
    # The rows' entropy, if columns are independent and their unusual ranks equally likely.
    usual = np.clip(profile.usual_shares[:n_features], 1 / spans, 0.999)
    entropies = usual * np.log2(usual) + (1 - usual) * np.log2((1 - usual) / (spans - 0.999))
    likely = math.log2(n_classes) - entropies.sum() <= math.log2(PATTERNS_PER_ROW * len(labels))
    if not likely or n_classes * math.prod(spans.tolist()) >= 2**63:
        return None
    patterns = labels.astype(np.int64)
    for column, span in zip(ranks.T, spans.tolist(), strict=True):
        patterns *= span
        patterns += column
    codes, distinct = pd.factorize(patterns)
    row_of = np.empty(len(distinct), dtype=np.intp)
    row_of[codes] = np.arange(len(labels))
    return row_of.take(codes)


def _warn_if_rounded(column: pd.Series, n_floats: int) -> None:
    if column.dtype.kind != "f" and column.nunique() > n_floats:
        warnings.warn(
            f"Column {column.name!r} has numbers that differ only past the 15th digit, which a "
            "threshold cannot tell apart. Subtract the smallest from them all or, if they are "
            "codes, turn them into text.",
            stacklevel=5,
        )


def thresholds_between(
    table: Table, features: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> np.ndarray:
    """The threshold between two ranks of each node's feature, or NaN for a leaf or a category."""
    thresholds = np.full(len(features), np.nan)
    is_number = np.array([values is None for values in table.schema.categories] + [False])
    nodes = is_number.take(features).nonzero()[0]
    nodes = nodes.take(stable_order(features.take(nodes), table.n_features))
    features, lower, upper = features.take(nodes), lower.take(nodes) - 1, upper.take(nodes) - 1
    low, high = np.empty((2, len(nodes)))
    for first, stop in pairwise(changes(features).nonzero()[0].tolist()):
        values, run = _distinct_numbers(table, int(features[first])), slice(first, stop)
        low[run], high[run] = values.take(lower[run]), values.take(upper[run], mode="clip")
        if table.has_blanks:  # Above every number is a twin's blank: "is it missing?".
            high[run][upper[run] == len(values)] = np.inf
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
