"""Pick the question of every node of a level."""

from collections.abc import Iterator

import numpy as np

from dtree_ref.growth.categories import category_scores
from dtree_ref.growth.draws import draw_features, mix
from dtree_ref.growth.impurity import TIE
from dtree_ref.growth.level import Level, Questions
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.table import Table
from dtree_ref.growth.tally import tally
from dtree_ref.growth.thresholds import best_thresholds

# A block of about this many (row, column) keys stays in the processor's cache.
BLOCK_KEYS = 50_000
BLOCK_ROWS = 4096


def choose_questions(table: Table, level: Level, settings: Settings) -> Questions:
    n_features, n_drawn = len(table.twins), settings.n_drawn
    features = draw_features(level.seeds, n_drawn, n_features)
    scores, *details = _score_features(table, level, features, settings)
    first_best = (scores >= scores.max(axis=0) - TIE).argmax(axis=0)
    chosen = _pick(first_best, features, scores, details)

    # Where no drawn feature can be asked, draw on. Taking any usable feature of a larger draw
    # at random is the same as drawing one at a time until one is usable.
    while n_drawn < n_features and len(stuck := (chosen[0] < 0).nonzero()[0]):
        n_drawn *= 3
        nodes = level.subset(stuck)
        seeds = mix(nodes.seeds, np.array([n_features + n_drawn]))
        features = draw_features(seeds, n_drawn, n_features)
        scores, *details = _score_features(table, nodes, features, settings)
        luck = (mix(~seeds, features) | 1) * (scores > -np.inf)
        chosen[:, stuck] = _pick(luck.argmax(axis=0), features, scores, details)
    return Questions(chosen[0], chosen[1], chosen[2], chosen[3].astype(bool))


def _pick(
    slots: np.ndarray, features: np.ndarray, scores: np.ndarray, details: list[np.ndarray]
) -> np.ndarray:
    at = slots, np.arange(len(slots))
    return np.array([np.where(scores[at] > -np.inf, features[at], -1), *(d[at] for d in details)])


def _score_features(
    table: Table, level: Level, features: np.ndarray, settings: Settings
) -> tuple[np.ndarray, ...]:
    """The score, lower rank, upper rank and blanks' side of each feature. All (slots, nodes)."""
    scores, spreads, lower, upper = _score_columns(table, level, features, settings)
    high = np.zeros(features.shape, dtype=bool)
    if table.has_blanks:
        twin = _score_columns(table, level, table.twins.take(features), settings)
        high = (twin[0] > scores + TIE) | ((twin[0] >= scores - TIE) & (twin[2] < lower))
        own = scores, spreads, lower, upper
        scores, spreads, lower, upper = (
            np.where(high, *two) for two in zip(twin, own, strict=True)
        )
    return scores / spreads, lower, upper, high


def _score_columns(
    table: Table, level: Level, columns: np.ndarray, settings: Settings
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Score a (slots, nodes) array of columns, in which -1 is an empty slot."""
    scores = np.full(columns.shape, -np.inf)
    spreads = np.ones(columns.shape)
    lower, upper = np.zeros((2, *columns.shape), dtype=np.int32)
    for block, at in _blocks(table, level, columns):
        asked = columns[at]
        counts, sizes = np.tile(block.counts, (len(asked), 1)), np.tile(block.sizes, len(asked))
        if table.is_category[asked[0, 0]]:
            found = category_scores(tally(table, block, asked, True), counts, sizes, settings)
            scores[at] = found.reshape(asked.shape)
        else:
            entries = tally(table, block, asked, False)
            best = best_thresholds(entries, counts, sizes, settings, table.has_blanks)
            scores[at], spreads[at], lower[at], upper[at] = (
                part.reshape(asked.shape) for part in best
            )
    return scores, spreads, lower, upper


def _blocks(
    table: Table, level: Level, columns: np.ndarray
) -> Iterator[tuple[Level, tuple[np.ndarray, np.ndarray]]]:
    """Yield some nodes, and an index into `columns` of equally many of one kind for each."""
    kinds = np.append(np.where(table.is_category, 0, 1 + (table.widths > 256)), -1)
    drawn_kinds = kinds.take(columns)
    for kind in set(kinds[:-1].tolist()):
        is_kind = drawn_kinds == kind
        n_slots = is_kind.sum(axis=0)
        for count in set(n_slots.tolist()) - {0}:
            nodes = (n_slots == count).nonzero()[0]
            slots = is_kind.T[nodes].nonzero()[1].reshape(-1, count).T
            group = level.subset(nodes)
            marks = group.starts[:-1] // max(BLOCK_KEYS // count, BLOCK_ROWS)
            edges = [0, *((marks[1:] != marks[:-1]).nonzero()[0] + 1).tolist(), len(nodes)]
            for first, stop in zip(edges, edges[1:], strict=False):
                block = group.between(first, stop)
                step = max(1, round(BLOCK_KEYS / len(block.rows)))
                for slot in range(0, count, step):
                    yield block, (slots[slot : slot + step, first:stop], nodes[first:stop])
