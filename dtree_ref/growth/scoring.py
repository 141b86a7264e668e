"""Score columns for the nodes of a level, one kind of column and one block at a time.

A pair is a node with one of its columns. Pairs are numbered slot after slot.
"""

from collections.abc import Callable

import numpy as np

from dtree_ref.growth import planning
from dtree_ref.growth.block import Block, class_totals, make_block, no_scores
from dtree_ref.growth.cells import sum_exceptions
from dtree_ref.growth.counting import count_categories, count_thresholds, score_flags
from dtree_ref.growth.kinds import Kind
from dtree_ref.growth.level import Level
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.sorting import sort_categories
from dtree_ref.growth.sparse import condense, count_pairs, find_exceptions
from dtree_ref.growth.sweeping import sort_thresholds
from dtree_ref.growth.table import Table

# Up to this many classes, two-valued columns are counted by a sum for each class.
SUMMED_CLASSES = 4


def score_columns(
    table: Table, level: Level, columns: np.ndarray, settings: Settings
) -> np.ndarray:
    """(4, slots, nodes) scores, with the layers that `block` names.

    `columns` is (slots, nodes), or (slots, 1) if the nodes share them. An empty slot holds -1.
    """
    kinds, kind_of = planning.choose_grouping(table.groupings, len(level.items) * len(columns))
    if len(kinds) == 1 and not kinds[0].is_sparse and columns.min() >= 0:
        return _score_dense(level, None, columns, kinds[0], settings)
    scores, slot_kinds = no_scores(len(columns), len(level.sizes)), kind_of.take(columns)
    for index, kind in enumerate(kinds):
        if not np.count_nonzero(is_kind := slot_kinds == index):
            continue
        n_filled = planning.filled_slots(is_kind, level)
        if kind.is_sparse and planning.pays_to_search(kind, n_filled):
            _score_sparse(level, kind.positions.take(columns), kind, settings, scores)
        elif columns.shape[1] == 1:
            slots = is_kind.nonzero()[0]
            positions = kind.positions.take(columns[slots])
            scores[:, slots] = _score_dense(level, None, positions, kind, settings)
        elif planning.pays_to_fill(kind, n_filled / len(columns)):
            positions = np.where(kind.positions < 0, kind.positions.max(), kind.positions).take(
                columns
            )
            np.copyto(scores, _score_dense(level, None, positions, kind, settings), where=is_kind)
        else:
            # Nodes drew different numbers of this kind, so list each once for each that it drew.
            listed = is_kind.T.ravel().nonzero()[0]
            nodes = listed // len(columns)
            pairs = (listed - nodes * len(columns)) * len(level.sizes) + nodes
            positions = kind.positions.take(columns.take(pairs))[None]
            _put(scores, pairs, _score_dense(level, nodes, positions, kind, settings))
    return scores


def _score_dense(
    level: Level, nodes: np.ndarray | None, columns: np.ndarray, kind: Kind, settings: Settings
) -> np.ndarray:
    """Score columns of one kind from every row, for the listed nodes or else for all."""
    lengths, n_classes = level.lengths, level.n_classes
    if nodes is not None:
        lengths, n_classes = lengths.take(nodes), n_classes.take(nodes)
    scores = no_scores(len(columns), len(lengths))
    plan = planning.plan_dense(lengths, n_classes, len(columns), kind.width)
    for first, stop, step, counted in plan:
        part = level.between(first, stop) if nodes is None else level.subset(nodes[first:stop])
        block = make_block(part, kind)
        asked = columns if columns.shape[1] == 1 else columns[:, first:stop]
        summed = kind.is_flags and asked.shape[1] > 1 and block.n_classes <= SUMMED_CLASSES
        score = _sum_flags if summed else _scorer(kind, counted)
        for slot in range(0, len(columns), step):
            out = scores[:, slot : slot + step, first:stop]
            score(block, asked[slot : slot + step], settings, out)
    return scores


def _score_sparse(
    level: Level, columns: np.ndarray, kind: Kind, settings: Settings, scores: np.ndarray
) -> None:
    """Fill in the scores of the pairs that have exceptions. The others are constant."""
    for first, stop, step in planning.plan_sparse(level, kind, len(columns)):
        part = level.between(first, stop)
        asked = columns if columns.shape[1] == 1 else columns[:, first:stop]
        for slot in range(0, len(columns), step):
            pairs, found = _score_exceptions(part, asked[slot : slot + step], kind, settings)
            pairs += pairs // (stop - first) * (len(level.sizes) - (stop - first))
            _put(scores, pairs + (slot * len(level.sizes) + first), found)


def _score_exceptions(
    level: Level, columns: np.ndarray, kind: Kind, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that have exceptions, and their (4, 1, pairs) scores."""
    items, nodes, pairs = find_exceptions(level, columns, kind)
    if len(pairs) == 0:
        return pairs, no_scores(1, 0)
    block = make_block(level._replace(items=items), kind, nodes)
    if kind.is_flags:
        pairs, one_side, totals = count_pairs(block, pairs, len(columns))
        score_flags(one_side, totals, settings, scores := no_scores(1, len(pairs)))
        return pairs, scores
    pairs, block = condense(block, pairs, columns)
    counted = planning.pays_to_count(kind.width, block.n_classes, len(block.classes) / len(pairs))
    _scorer(kind, counted)(block, columns[:1, :1], settings, scores := no_scores(1, len(pairs)))
    return pairs, scores


def _scorer(kind: Kind, counted: bool) -> Callable[[Block, np.ndarray, Settings, np.ndarray], None]:
    if kind.is_category:
        return count_categories if counted else sort_categories
    return count_thresholds if counted else sort_thresholds


def _sum_flags(block: Block, columns: np.ndarray, settings: Settings, out: np.ndarray) -> None:
    score_flags(sum_exceptions(block, columns), class_totals(block), settings, out)


def _put(scores: np.ndarray, pairs: np.ndarray, found: np.ndarray) -> None:
    for layer, values in zip(scores.reshape(4, -1), found[:, 0], strict=True):
        layer[pairs] = values
