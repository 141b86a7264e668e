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


def choose_questions(table: Table, level: Level, settings: Settings) -> Questions:
    features = draw_features(level.seeds, settings.n_drawn, table.n_features)
    scores, blanks_high = _score_features(table, level, features, settings)
    merits = scores[GAIN] / scores[SPREAD] if settings.use_ratio else scores[GAIN]
    first_best = (merits >= merits.max(axis=0) - TIE).argmax(axis=0)
    questions = _pick(first_best, features, scores, blanks_high)
    if settings.n_drawn < table.n_features and questions.features.min() < 0:
        _draw_on(table, level, settings, questions)
    return questions


def _score_features(
    table: Table, level: Level, features: np.ndarray, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """The scores of each (slot, node), and whether its blanks are best put with the high values."""
    scores = score_columns(table, level, features, settings)
    if not table.has_blanks:
        return scores, np.zeros(scores.shape[1:], dtype=bool)
    twins = score_columns(table, level, np.append(table.twins, -1).take(features), settings)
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


def _draw_on(table: Table, level: Level, settings: Settings, questions: Questions) -> None:
    """Fill in questions where no drawn feature can be asked.

    Drawing on until one can be asked is the same as taking one of those at random. A feature
    that varies nearly always can, so one is tried first, and only if that fails, all the rest.
    """
    stuck = (questions.features < 0).nonzero()[0]
    varies = _varying_features(table, level.subset(stuck))
    for try_all in (False, True):
        hopeful = ((questions.features.take(stuck) < 0) & varies.any(axis=1)).nonzero()[0]
        if len(hopeful) == 0:
            return
        stuck, varies = stuck.take(hopeful), varies.take(hopeful, axis=0)
        nodes = level.subset(stuck)
        seeds = mix(nodes.seeds, np.array([table.n_features + try_all]))
        if try_all:
            features = np.where(varies.T, np.arange(table.n_features)[:, None], -1)
        else:
            features = draw_one(seeds, varies)[None]
        scores, blanks_high = _score_features(table, nodes, features, settings)
        slots = draw_one(seeds, np.isfinite(scores[GAIN].T))
        for whole, part in zip(questions, _pick(slots, features, scores, blanks_high), strict=True):
            whole[stuck] = part


def _varying_features(table: Table, level: Level) -> np.ndarray:
    """(nodes, features): whether a node's rows differ in the feature."""
    ranks = table.ranks.take(level.packing.rows(level.items), axis=0)[:, : table.n_features]
    # Padding lets eight flags at a time be joined as one integer.
    differs = np.zeros((len(ranks), -(-table.n_features // 8) * 8), dtype=bool)
    np.not_equal(ranks[1:], ranks[:-1], out=differs[1:, : table.n_features])
    differs[level.starts] = False
    joined = np.bitwise_or.reduceat(differs.view(np.uint64), level.starts)
    return joined.view(bool)[:, : table.n_features]
