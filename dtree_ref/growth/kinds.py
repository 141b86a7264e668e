"""Group a table's columns into kinds that are alike enough to be scored together."""

from typing import NamedTuple

import numpy as np

# The rank of a blank number. Real numbers are ranked from 1.
BLANK = 0
# Columns up to this wide are cheap to count, whatever their values.
NARROW = 24
# Columns wider than this are nearly always sorted, so their widths need not be near each other.
WIDE = 256
# Columns are sparse when their usual ranks fill this share of their cells.
MOSTLY = 0.8
# It takes this many sparse or two-valued columns for a table of bits to pay.
MANY = 8
# Columns are turned into rows this many rows at a time, which keeps them in cache.
TURNED_ROWS = 2000


class Kind(NamedTuple):
    """An exception is a cell that does not have its column's usual rank, as a one-hot 1."""

    is_category: bool
    lowest: int  # the lowest rank that any of its columns may have
    width: int  # one more than the highest
    ranks: np.ndarray  # (rows, its columns) in the narrowest type, so that more stay in cache
    positions: np.ndarray  # (columns + 1,) where each of the table's columns is in `ranks`, or -1
    # The rest is set only if it has many columns, and they are sparse or have two values.
    exception_share: float = 1.0
    usual: np.ndarray = np.empty(0)  # (its columns,) ranks
    bits: np.ndarray = np.empty((0, 0))  # (rows, bytes) its exceptions, in whole 64-bit words

    @property
    def is_flags(self) -> bool:
        """Whether its columns are numbers with at most two values and no blanks, and have bits."""
        return self.lowest == 1 and self.width <= 3 and len(self.bits) > 0

    @property
    def is_sparse(self) -> bool:
        return self.exception_share < 1 - MOSTLY


class Grouping(NamedTuple):
    kinds: list[Kind]
    kind_of: np.ndarray  # (columns + 1,) each column's place among the kinds. Column -1 has -1.


class Groupings(NamedTuple):
    """The same columns in more kinds or fewer."""

    close: Grouping
    middling: Grouping  # the sparse kinds as they are, and the others merged
    broad: Grouping
    dense_share: float  # of the columns, those that are not in a sparse kind


class Profile(NamedTuple):
    """What each column is like. Every array is (columns,)."""

    is_category: np.ndarray
    lowest: np.ndarray
    widths: np.ndarray
    usual: np.ndarray  # the middle rank of a sample, which is the commonest if any has most rows
    usual_shares: np.ndarray


def profile_columns(ranks: np.ndarray, is_category: np.ndarray) -> Profile:
    """`ranks` is (rows, columns), stored by column."""
    sample = ranks.T[:, :: len(ranks) // 100 + 1].astype(np.int32)
    sample.sort()
    usual = sample[:, sample.shape[1] // 2]
    shares = (sample == usual[:, None]).sum(axis=1) / sample.shape[1]
    lowest = (ranks.min(axis=0) > BLANK) & ~is_category
    return Profile(is_category, lowest, ranks.max(axis=0).astype(np.intp) + 1, usual, shares)


def group_columns(ranks: np.ndarray, profile: Profile) -> list[Kind]:
    """Counting pads every column of a kind to the same width, so their widths must be near."""
    is_apart = (profile.widths > NARROW) & (profile.usual_shares > MOSTLY)
    families = (2 * profile.is_category + (is_apart & (is_apart.sum() >= MANY))).tolist()
    widths = profile.widths.tolist()
    groups: list[list[int]] = []
    total = 0
    for column in np.lexsort((widths, families)).tolist():
        width, group = widths[column], groups[-1] if groups else []
        joins = bool(group) and families[group[0]] == families[column]
        if joins and (narrowest := widths[group[0]]) <= WIDE:
            joins = width <= max(4 * narrowest, NARROW) and len(group) * width <= 2 * total + 100
        if not joins:
            groups.append([])
            total = 0
        groups[-1].append(column)
        total += width
    return [_kind(ranks, np.sort(group), profile) for group in groups]


def make_groupings(ranks: np.ndarray, kinds: list[Kind]) -> Groupings:
    sparse = [kind for kind in kinds if kind.is_sparse]
    dense = [kind for kind in kinds if not kind.is_sparse]
    close, broad = _grouping(ranks, kinds), _grouping(ranks, _merged(ranks, kinds))
    middling = _grouping(ranks, sparse + _merged(ranks, dense))
    dense_share = sum(kind.ranks.shape[1] for kind in dense) / max(1, ranks.shape[1])
    return Groupings(close, middling, broad, dense_share)


def _grouping(ranks: np.ndarray, kinds: list[Kind]) -> Grouping:
    kind_of = np.full(ranks.shape[1] + 1, -1, dtype=np.int8)
    for index, kind in enumerate(kinds):
        kind_of[kind.positions >= 0] = index
    return Grouping(kinds, kind_of)


def _merged(ranks: np.ndarray, kinds: list[Kind]) -> list[Kind]:
    """Just numbers and categories."""
    merged = []
    for is_category in (False, True):
        if len(alike := [kind for kind in kinds if kind.is_category == is_category]) > 1:
            included = np.max([kind.positions for kind in alike], axis=0) >= 0
            positions = np.where(included, np.arange(len(included)), -1)
            lowest, width = min(kind.lowest for kind in alike), max(kind.width for kind in alike)
            alike = [Kind(is_category, lowest, width, ranks, positions)]
        merged += [kind._replace(exception_share=1.0) for kind in alike]
    return merged


def _kind(ranks: np.ndarray, columns: np.ndarray, profile: Profile) -> Kind:
    positions = np.full(ranks.shape[1] + 1, -1)
    positions[columns] = np.arange(len(columns))
    is_category, lowest, widths, usual, usual_shares = (part.take(columns) for part in profile)
    width = int(widths.max())
    own = ranks.T if len(columns) == ranks.shape[1] else ranks.T.take(columns, axis=0)
    own = own.astype(np.min_scalar_type(width - 1), copy=False)
    kind = Kind(bool(is_category[0]), int(lowest.min()), width, own.T, positions)
    is_likely = usual_shares.mean() > MOSTLY or (kind.lowest == 1 and width <= 3)
    if is_likely and len(columns) >= MANY:
        bits = _exception_bits(own, usual := usual.astype(own.dtype))
        share = int(np.bitwise_count(bits.view(np.uint64)).sum()) / own.size
        kind = kind._replace(exception_share=share, usual=usual, bits=bits)
    # Sparse columns are read one at a time, and the others a row at a time.
    return kind if kind.is_sparse else kind._replace(ranks=_by_row(own))


def _exception_bits(columns: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """`columns` is (columns, rows). It is far faster to pack them before they are turned."""
    n_words = -(-len(columns) // 64)
    n_words += n_words == 3  # numpy copies rows of 1, 2 or 4 words much faster.
    packed = np.zeros((8 * n_words, columns.shape[1]), dtype=np.uint8)
    for bit in range(8):
        flags = columns[bit::8] != usual[bit::8, None]
        packed[: len(flags)] |= flags.view(np.uint8) * np.uint8(1 << bit)
    return _by_row(packed)


def _by_row(columns: np.ndarray) -> np.ndarray:
    rows = np.empty(columns.shape[::-1], dtype=columns.dtype)
    for first in range(0, len(rows), TURNED_ROWS):
        rows[first : first + TURNED_ROWS] = columns[:, first : first + TURNED_ROWS].T
    return rows
