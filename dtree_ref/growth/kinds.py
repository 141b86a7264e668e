"""Group a table's columns into kinds that are alike enough to be scored together."""

from typing import NamedTuple

import numpy as np

# Columns wider than this are nearly always sorted, so their widths need not be near each other.
WIDE = 256
# Ranks are counted by their exceptions when one rank fills this share of the cells.
MOSTLY = 0.8


class Kind(NamedTuple):
    is_category: bool
    width: int  # one more than the highest rank in any of its columns
    ranks: np.ndarray  # (rows, its columns) in the narrowest type, so that more stay in cache
    positions: np.ndarray  # (columns + 1,) where each of the table's columns is in `ranks`, or -1
    usual_rank: int | None  # the rank of most of its cells, as 0 is in one-hot columns


def group_columns(ranks: np.ndarray, is_category: np.ndarray) -> list[Kind]:
    """`ranks` is (rows, columns). Counting pads every column of a kind to the same width."""
    widths = (ranks.max(axis=0).astype(np.intp) + 1).tolist()
    groups: list[list[int]] = []
    total = 0
    for column in np.lexsort((widths, is_category)).tolist():
        width, group = widths[column], groups[-1] if groups else []
        joins = bool(group) and is_category[group[0]] == is_category[column]
        if joins and (narrowest := widths[group[0]]) <= WIDE:
            joins = width <= max(4 * narrowest, 24) and len(group) * width <= 2 * total + 100
        if not joins:
            groups.append([])
            total = 0
        groups[-1].append(column)
        total += width
    return [_kind(ranks, sorted(g), bool(is_category[g[0]]), widths[g[-1]]) for g in groups]


def broad_kinds(ranks: np.ndarray, kinds: list[Kind]) -> list[Kind]:
    """Just numbers and categories. For a small job, fewer calls save more than a close fit does."""
    broad = []
    for is_category in (False, True):
        if len(alike := [kind for kind in kinds if kind.is_category == is_category]) > 1:
            included = np.max([kind.positions for kind in alike], axis=0) >= 0
            positions = np.where(included, np.arange(len(included)), -1)
            alike = [Kind(is_category, alike[-1].width, ranks, positions, None)]
        broad += alike
    return broad


def _kind(ranks: np.ndarray, columns: list[int], is_category: bool, width: int) -> Kind:
    positions = np.full(ranks.shape[1] + 1, -1)
    positions[columns] = np.arange(len(columns))
    if len(columns) < ranks.shape[1]:
        ranks = ranks.take(columns, axis=1).astype(np.min_scalar_type(width - 1), copy=False)
    usual_rank = None
    if width <= WIDE:
        tally = np.bincount(ranks[:: len(ranks) // 200 + 1].ravel())
        usual_rank = int(tally.argmax()) if tally.max() > MOSTLY * tally.sum() else None
    return Kind(is_category, width, ranks, positions, usual_rank)
