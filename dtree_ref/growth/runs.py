"""Array helpers. A flat array is often cut into runs: run i is items[starts[i]:starts[i + 1]]."""

from typing import Any

import numpy as np

# glibc hands freed memory back to the system, page by page, until it has seen one large array
# freed. Showing it one, which is never touched, spares each block a fifth of its time in faults.
np.empty(16 << 20, dtype=np.uint8)

# From this length, copying a run as a slice is faster than item by item.
LONG_RUN = 300

# Slicing this is free, while np.arange costs more than the sum that its result goes into.
_COUNTING = np.arange(1 << 18, dtype=np.int32)


def up_to(n: int) -> np.ndarray:
    """0 to n - 1, for reading only."""
    return _COUNTING[:n] if n <= len(_COUNTING) else np.arange(n, dtype=integer_type(n))


def running(values: np.ndarray, kind: Any = None) -> np.ndarray:
    """The sum before each value, and then the total.

    >>> running(np.array([2, 3])).tolist()
    [0, 2, 5]
    """
    sums = np.empty(len(values) + 1, dtype=kind or values.dtype)
    sums[0] = 0
    np.add.accumulate(values, dtype=sums.dtype, out=sums[1:])
    return sums


def starts_of(lengths: np.ndarray) -> np.ndarray:
    return running(lengths, np.intp)


def lengths_of(starts: np.ndarray) -> np.ndarray:
    return starts[1:] - starts[:-1]


def ranges(firsts: np.ndarray, lengths: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
    """Join ranges of positions. Pass `starts_of(lengths)` if it is at hand.

    >>> ranges(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    starts = starts_of(lengths) if starts is None else starts
    positions = (firsts - starts[:-1]).astype(np.int32).repeat(lengths)
    positions += up_to(len(positions))
    return positions


def take_runs(
    items: np.ndarray, firsts: np.ndarray, lengths: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    """Join runs of the items. `starts` is `starts_of(lengths)`. Long runs are best put first."""
    if starts[-1] < 20 * LONG_RUN or lengths[0] < LONG_RUN:
        return items.take(ranges(firsts, lengths, starts))
    n = int((lengths < LONG_RUN).argmax()) or len(lengths)
    spans = zip(firsts[:n].tolist(), (firsts[:n] + lengths[:n]).tolist(), strict=True)
    rest = items.take(ranges(firsts[n:], lengths[n:]))
    return np.concatenate([*(items[first:stop] for first, stop in spans), rest])


def read_cells(
    matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray, lengths: np.ndarray | None
) -> np.ndarray:
    """matrix[rows, columns.repeat(lengths, axis=-1)], but faster. It may be stored either way."""
    kind = integer_type(matrix.size)
    row_step, column_step = (matrix.shape[1], 1) if matrix.flags.c_contiguous else (1, len(matrix))
    offsets = rows if row_step == 1 else np.multiply(rows, row_step, dtype=kind)
    cells = np.multiply(columns, column_step, dtype=kind)
    if lengths is None:
        return matrix.ravel("K").take(cells + offsets)
    cells = cells.repeat(lengths, axis=-1)
    cells += offsets
    return matrix.ravel("K").take(cells)


def changes(items: np.ndarray) -> np.ndarray:
    """Flag each item that differs from the one before. The first is flagged, and so is the end."""
    flags = np.empty(len(items) + 1, dtype=bool)
    flags[0] = flags[-1] = True
    np.not_equal(items[1:], items[:-1], out=flags[1:-1])
    return flags


def nonzero(flags: np.ndarray) -> np.ndarray:
    """flags.nonzero()[0], up to three times as fast when a few in a hundred are True.

    Up to one in ten, numpy hops from each to the next. Padding makes it sweep instead.
    """
    n_found = np.count_nonzero(flags)
    if not len(flags) / 40 < n_found <= len(flags) / 10:
        return flags.nonzero()[0]
    return np.concatenate([flags, np.ones(len(flags) // 9 - n_found + 1, bool)]).nonzero()[0][
        :n_found
    ]


def integer_type(limit: int) -> type[np.signedinteger]:
    """int32 if it holds every number below the limit, since it is twice as fast."""
    return np.int32 if limit < 2**31 else np.int64


def stable_order(groups: np.ndarray, n_groups: int) -> np.ndarray:
    """The flat positions that sort each row of small integers, keeping equal ones in order.

    Sorting the integers with their positions attached is faster than `argsort`.
    """
    bits = groups.size.bit_length()
    keys = np.multiply(groups, 1 << bits, dtype=integer_type(n_groups << bits))
    keys |= up_to(keys.size).reshape(keys.shape)
    keys.sort()
    keys &= (1 << bits) - 1
    return keys.astype(np.intp, copy=False)


def add_at(totals: np.ndarray, cells: np.ndarray, weights: np.ndarray | None) -> None:
    """Add each weight, or 1, to its cell. `np.add.at` is fast only when the types match."""
    kind = totals.dtype.type
    amounts = kind(1) if weights is None else weights.astype(kind, copy=False)
    np.add.at(totals, cells.astype(np.intp, copy=False), amounts)


def row_counts(matrix: np.ndarray) -> np.ndarray:
    """How many in each row are not zero."""
    flags = (matrix != 0).view(np.uint8)
    return row_sums(flags if matrix.shape[1] < 256 else flags.astype(np.int32)).astype(np.int32)


def row_sums(matrix: np.ndarray) -> np.ndarray:
    """matrix.sum(axis=1), which numpy does slowly when the rows are short."""
    return matrix[:, 0] + matrix[:, 1] if matrix.shape[1] == 2 else np.einsum("ij->i", matrix)
