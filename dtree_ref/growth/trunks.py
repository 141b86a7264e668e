"""A shortcut down lopsided trees, in which most rows follow one long path: the trunk.

Putting a trunk's questions to whole columns is about ten times as fast as stepping along it.
"""

from typing import NamedTuple

import numpy as np

from dtree_ref.growth.routes import Routes
from dtree_ref.growth.trees import Trees

# A trunk ends where less than this share of the training rows is left on it, or at this length.
LEAST_SHARE = 0.15
LONGEST = 255
# Costs for each row, in steps: a question of a trunk, a trunk, and a column that trunks ask about.
QUESTION_COST, TRUNK_COST, COLUMN_COST = 0.15, 1.5, 0.15


class Trunk(NamedTuple):
    nodes: np.ndarray  # (questions,)
    columns: np.ndarray  # (questions,) positions among the features that trunks ask about
    goes_high: np.ndarray  # (questions, 1) which answer stays on the trunk
    exits: np.ndarray  # (questions + 1,) the trunk's end, then its side branches from last to first


class Trunks(NamedTuple):
    features: np.ndarray
    of_tree: list[Trunk]


def find_trunks(trees: Trees, routes: Routes) -> Trunks | None:
    """None if they would save too few steps, or the trees do not know where their rows went."""
    if routes.jumps is not None or trees.counts.shape[1] == 0:
        return None
    paths, steps = zip(*(_heavy_path(trees, root) for root in routes.roots.tolist()), strict=True)
    asking = np.concatenate([path[:-1] for path in paths])
    features = np.unique(trees.features.take(asking))
    cost = QUESTION_COST * len(asking) + TRUNK_COST * len(paths) + COLUMN_COST * len(features)
    if sum(steps) < cost:
        return None
    trunks = []
    for path in paths:
        nodes = path[:-1]
        goes_high = path[1:] > (lows := trees.first_children.take(nodes))
        exits = np.append(lows + ~goes_high, path[-1])[::-1].copy()
        columns = features.searchsorted(trees.features.take(nodes))
        trunks.append(Trunk(nodes, columns, goes_high[:, None], exits))
    return Trunks(features, trunks)


def _heavy_path(trees: Trees, root: int) -> tuple[np.ndarray, float]:
    """The nodes from the root along the larger branches, and the mean steps of a row on them."""
    path, steps = [root], 0
    size = n_rows = sum(trees.counts[root].tolist())
    while trees.features[path[-1]] >= 0 and size >= LEAST_SHARE * n_rows and len(path) <= LONGEST:
        steps += size
        n_low = sum(trees.counts[low := trees.first_children.item(path[-1])].tolist())
        path.append(low + (2 * n_low < size))
        size = max(n_low, size - n_low)
    return np.array(path), steps / n_rows


def leave_trunk(trunk: Trunk, routes: Routes, columns: np.ndarray, has_blanks: bool) -> np.ndarray:
    """The first node off the trunk for each row. `columns` is (the trunks' features, rows)."""
    values = columns.take(trunk.columns, axis=0)
    high = values >= routes.thresholds_for(values).take(trunk.nodes)[:, None]
    if has_blanks:
        high |= np.isnan(values) & routes.blanks_high.take(trunk.nodes)[:, None]
    high ^= trunk.goes_high
    leaving = high.view(np.uint8)
    leaving *= np.arange(len(leaving), 0, -1, dtype=np.uint8)[:, None]
    return trunk.exits.take(leaving.max(axis=0, initial=0))
