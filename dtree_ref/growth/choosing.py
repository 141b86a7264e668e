"""Pick the question of every node of a level."""

import numpy as np

from dtree_ref.growth.block import GAIN, LOWER, SPREAD, UPPER
from dtree_ref.growth.draws import draw_features, draw_one, mix
from dtree_ref.growth.level import Level
from dtree_ref.growth.purity import TIE
from dtree_ref.growth.scoring import score_columns
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.splitting import Questions
from dtree_ref.growth.table import Table
from dtree_ref.growth.variation import Variation, find_variation

# In a node with at most this many rows, many columns of a lopsided table are constant.
SMALL_NODE = 32


def choose_questions(table: Table, level: Level, settings: Settings) -> Questions:
    features = draw_features(level.seeds, settings.n_drawn, table.n_features)
    draws = settings.n_drawn < table.n_features
    if draws and table.is_lopsided:
        scores, blanks_high = _score_varying(table, level, features, settings)
    else:
        scores, blanks_high = _score_features(table, level, features, settings)
    merits = scores[GAIN] / scores[SPREAD] if settings.use_ratio else scores[GAIN]
    questions = _pick(_first_best(merits, features), features, scores, blanks_high)
    if draws and len(stuck := ((questions.features < 0) & (features[0] >= 0)).nonzero()[0]):
        _draw_on(table, level, settings, questions, stuck)
    return questions


def _first_best(merits: np.ndarray, features: np.ndarray) -> np.ndarray:
    """For each node, the slot of the lowest feature that ties with its best."""
    tied = merits >= np.maximum.reduce(merits) - TIE
    if features.shape[1] == 1 < merits.shape[1]:  # The nodes share all the features, in order.
        return tied.argmax(axis=0)
    # One number holds a slot's feature and its place, and a slot that does not tie goes last.
    keys = features * len(features) + np.arange(len(features))[:, None]
    keys += ~tied * (1 << 62)
    return np.minimum.reduce(keys) % len(features)


def _score_features(
    table: Table, level: Level, features: np.ndarray, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """The scores of each (slot, node), and whether its blanks are best put with the high values."""
    if table.has_blanks and features.shape[1] == 1:
        return _score_with_twins(table, level, features, _twins(table, features), settings)
    scores = score_columns(table, level, features, settings)
    if not table.has_blanks:
        return scores, np.zeros(scores.shape[1:], dtype=bool)
    return _better_twin(scores, score_columns(table, level, _twins(table, features), settings))


def _score_varying(
    table: Table, level: Level, features: np.ndarray, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """The same, skipping constant columns.

    A node that drew only those gets a new first feature, which is -1 if none varies.
    """
    variation = _cheap_variation(table, level, len(features))
    varies = variation.in_columns(features)
    if len(stuck := (~np.logical_or.reduce(varies)).nonzero()[0]):
        options = variation.in_nodes(stuck, table.n_features)
        features[0, stuck] = draw_one(_next_seeds(table, level.seeds.take(stuck)), options)
        varies[0, stuck] = True
    columns = (features + 1) * varies - 1
    if not table.has_blanks:
        return _score_features(table, level, columns, settings)
    twins = _twins(table, columns)
    twins[~variation.in_columns(twins)] = -1
    return _score_with_twins(table, level, columns, twins, settings)


def _score_with_twins(
    table: Table, level: Level, features: np.ndarray, twins: np.ndarray, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """One pass for both, which is faster unless it leaves many of a full block's slots empty."""
    scores = score_columns(table, level, np.concatenate([features, twins]), settings)
    return _better_twin(scores[:, : len(features)], scores[:, len(features) :])


def _twins(table: Table, features: np.ndarray) -> np.ndarray:
    return np.append(table.twins, -1).take(features)


def _better_twin(scores: np.ndarray, twins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    tied = twins[GAIN] >= scores[GAIN] - TIE
    high = (twins[GAIN] > scores[GAIN] + TIE) | (tied & (twins[LOWER] < scores[LOWER]))
    return np.where(high, twins, scores), high


def _pick(
    slots: np.ndarray, features: np.ndarray, scores: np.ndarray, blanks_high: np.ndarray
) -> Questions:
    """The question in the given slot of each node."""
    pairs = slots * len(slots) + np.arange(len(slots))
    picked = scores.reshape(4, -1).take(pairs, axis=1)
    chosen = features.take(slots if features.shape[1] == 1 else pairs)
    chosen[picked[GAIN] == -np.inf] = -1
    lower, upper = picked[LOWER : UPPER + 1].astype(np.int32)
    return Questions(chosen, lower, upper, blanks_high.take(pairs))


def _draw_on(
    table: Table, level: Level, settings: Settings, questions: Questions, stuck: np.ndarray
) -> None:
    """Fill in questions where no drawn feature can be asked.

    Drawing on until one can be asked is the same as taking one of those at random. A feature
    that varies nearly always can, so one is tried first, and only if that fails, all the rest.
    """
    variation = _variation(table, level.subset(stuck))
    varies = variation.in_nodes(np.arange(len(stuck)), table.n_features)
    for try_all in (False, True):
        hopeful = ((questions.features.take(stuck) < 0) & varies.any(axis=1)).nonzero()[0]
        if len(hopeful) == 0:
            return
        stuck, varies = stuck.take(hopeful), varies.take(hopeful, axis=0)
        nodes = level.subset(stuck)
        seeds = _next_seeds(table, nodes.seeds, try_all)
        if try_all:
            features = np.where(varies.T, np.arange(table.n_features)[:, None], -1)
        else:
            features = draw_one(seeds, varies)[None]
        scores, blanks_high = _score_features(table, nodes, features, settings)
        slots = np.maximum(draw_one(seeds, np.isfinite(scores[GAIN].T)), 0)
        for whole, part in zip(questions, _pick(slots, features, scores, blanks_high), strict=True):
            whole[stuck] = part


def _next_seeds(table: Table, seeds: np.ndarray, attempt: int = 0) -> np.ndarray:
    """Random bits from past the steps that drew the nodes' first features."""
    return mix(seeds, np.array([table.n_features + attempt]))


def _cheap_variation(table: Table, level: Level, n_slots: int) -> Variation:
    """Where comparing rows would cost more than it saves, large nodes are taken to vary."""
    n_words = len(table.packed.words)
    if table.groupings.dense_share > 0 and n_words <= n_slots / 2 + 1:
        return _variation(table, level)
    changed = np.full((n_words, len(level.sizes)), ~np.uint64(0))
    if len(small := (level.lengths <= SMALL_NODE).nonzero()[0]):
        changed[:, small] = _variation(table, level.subset(small)).changed
    return Variation(table.packed, changed)


def _variation(table: Table, level: Level) -> Variation:
    return find_variation(table.packed, level.packing.rows(level.items), level.starts)
