"""Estimates of cost, which decide how a level is cut up and which way each block is scored.

Every way gives the same scores, so nothing here can change a tree.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from dtree_ref.growth.block import KEYS
from dtree_ref.growth.kinds import Grouping, Groupings, Kind
from dtree_ref.growth.level import Level
from dtree_ref.growth.runs import running, starts_of

# With fewer keys than this, the time goes on calls rather than on keys.
SMALL_JOB = 30_000
# A (slot, node) pair is as much work as this many rows, before its own rows are counted.
PAIR_ROWS = 30
# A kind that fills this share of the slots is scored in all of them.
FILL = 0.6
# Reading one slot of a row costs as much as searching this many bytes of its exceptions.
SLOT_BYTES = 24
# About this many words, exceptions and cells make a block of sparse columns.
SEARCHED = 400_000
# An exception counts as this many words: in a column of two values, and in any other.
FLAG_WORDS, VALUE_WORDS = 4, 12
# The most cells that a counted block should have, and the most rows.
CELLS = 300_000
ROWS = 200_000
# A sorted block has at least this many rows, and then fewer slots at a time.
SORTED_ROWS = 3000
# Costs, in units of one counted cell: each cut of a counted pair, and each sorted row and pair.
CUT_COST, ROW_COST, PAIR_COST = 4, 8, 80
# Past this cost for one pair, its cells no longer stay in cache.
MOST_COUNTED = 30_000


def choose_grouping(groupings: Groupings, n_keys: int) -> Grouping:
    """For a small job, fewer calls save more than a close fit does."""
    if n_keys < SMALL_JOB:
        return groupings.broad
    return groupings.middling if n_keys * groupings.dense_share < SMALL_JOB / 2 else groupings.close


def filled_slots(is_kind: np.ndarray, level: Level) -> float:
    """How many slots a node fills with one kind, on average. Larger nodes count for more."""
    if is_kind.shape[1] == 1:
        return float(np.count_nonzero(is_kind))
    n_slots = np.add.reduce(is_kind.view(np.uint8), dtype=np.min_scalar_type(len(is_kind)))
    work = level.lengths + PAIR_ROWS
    return (work @ n_slots) / (len(level.items) + PAIR_ROWS * len(work))


def pays_to_search(kind: Kind, n_filled: float) -> bool:
    """Whether to look for a row's exceptions among all its bits, rather than read each slot."""
    return n_filled * SLOT_BYTES >= kind.bits.shape[1]


def pays_to_fill(kind: Kind, share: float) -> bool:
    """Whether scoring a stand-in for the other slots costs less than picking out the kind's own."""
    return share > (FILL / 2 if kind.is_flags else FILL)


def pays_to_count(width: int, n_classes: int, rows_each: float) -> bool:
    sorting_cost = ROW_COST * (1 + (n_classes > 2)) * rows_each + PAIR_COST
    return width * (n_classes + CUT_COST) <= min(sorting_cost, MOST_COUNTED)


def plan_dense(
    lengths: np.ndarray, n_classes: np.ndarray, n_slots: int, width: int
) -> Iterator[tuple[int, int, int, bool]]:
    """Yield a run of nodes, how many slots to score at a time, and whether to count or sort.

    Nodes come with the most classes first, then the most rows.
    """
    starts, first = starts_of(lengths), 0
    n_cells = min(CELLS, CELLS // 3 + int(starts[-1]))  # A small table should take little memory.

    def stop_within(n_rows: int) -> int:
        return max(first + 1, int(starts.searchsorted(starts[first] + n_rows, "right")) - 1)

    while first < len(lengths):
        classes = int(n_classes[first])
        stop = min(stop_within(ROWS), first + max(1, n_cells // (classes * width * n_slots)))
        rows_each = int(starts[stop] - starts[first]) / (stop - first)
        if counted := pays_to_count(width, classes, rows_each):
            step = n_cells // (classes * width * (stop - first))
        else:
            stop = stop_within(max(SORTED_ROWS, KEYS // n_slots))
            step = round(KEYS / int(starts[stop] - starts[first]))
        yield first, stop, max(1, step), counted
        first = stop


def plan_sparse(level: Level, kind: Kind, n_slots: int) -> Iterator[tuple[int, int, int]]:
    """Yield a run of nodes, and how many slots to score at a time: all, unless a node is huge."""
    n_found = level.lengths * kind.exception_share  # in each slot
    n_cells = level.n_classes * np.minimum(n_found, 1) * min(kind.width, 16)
    n_words = level.lengths * (kind.bits.shape[1] / 8)
    n_found *= FLAG_WORDS if kind.is_flags else VALUE_WORDS
    before = running(n_words + (n_found + n_cells / 4) * n_slots)
    n_runs = int(before[-1] / SEARCHED) + 1
    edges = before.searchsorted(np.arange(n_runs) * (before[-1] / n_runs)).tolist()
    for first, stop in pairwise(dict.fromkeys([*edges, len(n_words)])):
        n_parts = int((before[stop] - before[first]) / (1.3 * SEARCHED)) + 1
        yield first, stop, -(-n_slots // n_parts)
