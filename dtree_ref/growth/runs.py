"""Helpers for flat arrays cut into runs. Run i is items[starts[i]:starts[i + 1]]."""

import numpy as np


def starts_of(lengths: np.ndarray) -> np.ndarray:
    starts = np.zeros(len(lengths) + 1, dtype=np.intp)
    lengths.cumsum(out=starts[1:])
    return starts


def lengths_of(starts: np.ndarray) -> np.ndarray:
    return starts[1:] - starts[:-1]


def ranges(firsts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Join ranges of positions.

    >>> ranges(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    starts = starts_of(lengths)
    return (firsts - starts[:-1]).repeat(lengths) + np.arange(starts[-1])


def changes(items: np.ndarray) -> np.ndarray:
    """Flag each item that differs from the one before. The first is flagged, and so is the end."""
    flags = np.ones(len(items) + 1, dtype=bool)
    np.not_equal(items[1:], items[:-1], out=flags[1:-1])
    return flags


def integer_type(limit: int) -> type[np.signedinteger]:
    """int32 if it holds every number below the limit, since it sorts twice as fast."""
    return np.int32 if limit < 2**31 else np.int64


def stable_order(groups: np.ndarray, n_groups: int) -> np.ndarray:
    """A stable argsort of small integers. Sorting them with their positions attached is faster."""
    bits = len(groups).bit_length()
    keys = np.left_shift(groups, bits, dtype=integer_type(n_groups << bits), casting="unsafe")
    keys |= np.arange(len(keys), dtype=keys.dtype)
    keys.sort()
    return np.bitwise_and(keys, (1 << bits) - 1, dtype=np.intp)


def row_sums(matrix: np.ndarray) -> np.ndarray:
    """matrix.sum(axis=1), which numpy does slowly when the rows are short."""
    return matrix @ np.ones(matrix.shape[1], dtype=np.intp)
