"""Group a table's columns into kinds that are alike enough to be scored together."""

from typing import NamedTuple

import numpy as np

# Columns wider than this are nearly always sorted, so their widths need not be near each other.
WIDE = 256
# Ranks are counted by their exceptions when one rank fills this share of the cells.
MOSTLY = 0.8
# So are two-valued columns, however evenly split, when there are this many.
MANY_FLAGS = 8
# Columns are turned into rows this many rows at a time, which keeps them in cache.
TURNED_ROWS = 2000


class Exceptions(NamedTuple):
    """The cells that do not have their kind's commonest rank, as the ones of one-hot columns."""

    usual_rank: int
    other_rank: int | None  # if there is only one other
    are_rare: bool
    bits: np.ndarray  # (rows, columns / 8) a bit for each cell


class Kind(NamedTuple):
    is_category: bool
    width: int  # one more than the highest rank in any of its columns
    ranks: np.ndarray  # (rows, its columns) in the narrowest type, so that more stay in cache
    positions: np.ndarray  # (columns + 1,) where each of the table's columns is in `ranks`, or -1
    exceptions: Exceptions | None = None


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
            alike = [Kind(is_category, alike[-1].width, ranks, positions)]
        broad += alike
    return broad


def _kind(ranks: np.ndarray, columns: list[int], is_category: bool, width: int) -> Kind:
    positions = np.full(ranks.shape[1] + 1, -1)
    positions[columns] = np.arange(len(columns))
    own = np.empty((len(ranks), len(columns)), dtype=np.min_scalar_type(width - 1))
    for first in range(0, len(ranks), TURNED_ROWS):
        own[first : first + TURNED_ROWS] = ranks[first : first + TURNED_ROWS, columns]
    if width > WIDE:
        return Kind(is_category, width, own, positions)
    tally = np.bincount(own[:: len(own) // 200 + 1].ravel())
    usual = int(tally.argmax())
    two_valued = width <= 3 and np.ptp(own) == 1
    if tally[usual] <= MOSTLY * tally.sum() and not (two_valued and len(columns) >= MANY_FLAGS):
        return Kind(is_category, width, own, positions)
    exceptions = Exceptions(
        usual,
        int(own.min()) + int(own.max()) - usual if two_valued else None,
        bool(tally[usual] > MOSTLY * tally.sum()),
        np.packbits(own != usual, axis=1, bitorder="little"),
    )
    return Kind(is_category, width, own, positions, exceptions)
