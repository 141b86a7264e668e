"""Score columns for the nodes of a level: cut the work into blocks, and count or sort each."""

from collections.abc import Iterator

import numpy as np

from dtree_ref.growth.block import GAIN, KEYS, make_block
from dtree_ref.growth.counting import count_categories, count_thresholds
from dtree_ref.growth.kinds import Kind
from dtree_ref.growth.level import Level
from dtree_ref.growth.runs import starts_of
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.sorting import sort_categories
from dtree_ref.growth.sweeping import sort_thresholds
from dtree_ref.growth.table import Table

# The most cells that a counted block should have, and the most rows.
CELLS = 300_000
ROWS = 200_000
# A sorted block has at least this many rows, and then fewer slots at a time.
SORTED_ROWS = 3000
# A kind that fills this share of the slots is scored in all of them.
FILL = 0.6
# Half that share is enough for a kind of at most this width that is counted by its exceptions.
NARROW = 8
# A (slot, node) pair is as much work as this many rows, before its own rows are counted.
PAIR_ROWS = 30
# With fewer keys than this, the time goes on calls rather than on keys.
SMALL_JOB = 30_000
# Costs, in units of one counted cell: each cut of a counted pair, and each sorted row and pair.
CUT_COST, ROW_COST, PAIR_COST = 4, 8, 80
# Past this cost for one pair, its cells no longer stay in cache.
MOST_COUNTED = 30_000


def score_columns(
    table: Table, level: Level, columns: np.ndarray, settings: Settings
) -> np.ndarray:
    """(4, slots, nodes) scores, with the layers that `block` names.

    `columns` is (slots, nodes), or (slots, 1) if the nodes share them. An empty slot holds -1.
    """
    kinds = table.broad_kinds if len(level.items) * len(columns) < SMALL_JOB else table.kinds
    if len(kinds) == 1 and columns.min() >= 0:
        return _score_kind(table, level, None, columns, kinds[0], settings)
    scores = np.ones((4, len(columns), len(level.sizes)))
    scores[GAIN] = -np.inf
    for kind in kinds:
        positions = kind.positions.take(columns)
        if not (is_kind := positions >= 0).any():
            continue
        if columns.shape[1] == 1:
            slots = is_kind.nonzero()[0]
            scores[:, slots] = _score_kind(table, level, None, positions[slots], kind, settings)
        elif _fills_slots(kind, is_kind, level.lengths):
            # Scoring a stand-in for the few other slots costs less than picking them out.
            filled = np.where(is_kind, positions, positions.max())
            found = _score_kind(table, level, None, filled, kind, settings)
            np.copyto(scores, found, where=is_kind)
        else:
            # Nodes drew different numbers of this kind, so list each once for each that it drew.
            listed = is_kind.T.ravel().nonzero()[0]
            nodes = listed // len(columns)
            pairs = (listed - nodes * len(columns)) * len(level.sizes) + nodes
            found = _score_kind(table, level, nodes, positions.take(pairs)[None], kind, settings)
            for layer, values in zip(scores, found, strict=True):
                layer.ravel()[pairs] = values[0]
    return scores


def _fills_slots(kind: Kind, is_kind: np.ndarray, lengths: np.ndarray) -> bool:
    """Whether the kind has most of the work in the (slots, nodes), or is very cheap to count."""
    work = lengths + PAIR_ROWS
    share = (is_kind.sum(axis=0, dtype=np.int32) @ work) / (work.sum() * len(is_kind))
    return bool(share > (FILL / 2 if kind.exceptions and kind.width <= NARROW else FILL))


def _score_kind(
    table: Table,
    level: Level,
    nodes: np.ndarray | None,
    columns: np.ndarray,
    kind: Kind,
    settings: Settings,
) -> np.ndarray:
    """Score columns of one kind, for the listed nodes or else for all."""
    lengths, n_classes = level.lengths, level.n_classes
    if nodes is not None:
        lengths, n_classes = lengths.take(nodes), n_classes.take(nodes)
    scores = np.ones((4, len(columns), len(lengths)))
    for first, stop, step, counted in _plan(lengths, n_classes, len(columns), kind.width):
        part = level.between(first, stop) if nodes is None else level.subset(nodes[first:stop])
        block = make_block(table, part, kind)
        asked = columns if columns.shape[1] == 1 else columns[:, first:stop]
        if kind.is_category:
            score = count_categories if counted else sort_categories
        else:
            score = count_thresholds if counted else sort_thresholds
        for slot in range(0, len(columns), step):
            out = scores[:, slot : slot + step, first:stop]
            score(block, asked[slot : slot + step], settings, out)
    return scores


def _plan(
    lengths: np.ndarray, n_classes: np.ndarray, n_slots: int, width: int
) -> Iterator[tuple[int, int, int, bool]]:
    """Yield a run of nodes, how many slots to score at a time, and whether to count or sort.

    Both ways give the same scores. Nodes come with the most classes first, then the most rows.
    """
    starts, first = starts_of(lengths), 0

    def stop_within(n_rows: int) -> int:
        return max(first + 1, int(starts.searchsorted(starts[first] + n_rows, "right")) - 1)

    while first < len(lengths):
        classes = int(n_classes[first])
        stop = min(stop_within(ROWS), first + max(1, CELLS // (classes * width * n_slots)))
        rows_each = int(starts[stop] - starts[first]) / (stop - first)
        sorting_cost = ROW_COST * (1 + (classes > 2)) * rows_each + PAIR_COST
        counted = width * (classes + CUT_COST) <= min(sorting_cost, MOST_COUNTED)
        if counted:
            step = CELLS // (classes * width * (stop - first))
        else:
            stop = stop_within(max(SORTED_ROWS, KEYS // n_slots))
            step = round(KEYS / int(starts[stop] - starts[first]))
        yield first, stop, max(1, step), counted
        first = stop
