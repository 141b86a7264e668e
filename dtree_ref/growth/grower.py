"""The loop over levels."""

from collections import defaultdict

import numpy as np

from dtree_ref.growth.choosing import choose_questions
from dtree_ref.growth.level import Questions, ask, next_level, root_level
from dtree_ref.growth.runs import stable_order, starts_of
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.table import Table, thresholds_between
from dtree_ref.growth.trees import Trees

# Small trees grow together, about this many rows in all, to share the cost of each numpy call.
BATCH_ROWS = 250_000


def grow_trees(
    table: Table,
    settings: Settings,
    seeds: np.ndarray,
    bootstrap: bool = False,
) -> Trees:
    """Grow a tree for each seed."""
    step = max(1, BATCH_ROWS // table.n_rows)
    parts = [
        _grow_batch(table, settings, bootstrap, seeds[i : i + step])
        for i in range(0, len(seeds), step)
    ]
    offset = 0
    for part in parts:
        part["first_children"] += offset
        offset += len(part["features"])
    nodes = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    lower, upper = nodes.pop("lower"), nodes.pop("upper")
    thresholds = thresholds_between(table, nodes["features"], lower, upper)
    return Trees(table.schema, starts_of(nodes.pop("n_nodes")), thresholds=thresholds, **nodes)


def _is_open(counts: np.ndarray, sizes: np.ndarray, settings: Settings) -> np.ndarray:
    return (sizes >= settings.min_split) & (counts.max(axis=1) < sizes)


def _grow_batch(table: Table, settings: Settings, bootstrap: bool, seeds: np.ndarray) -> dict:
    level = root_level(table, seeds, bootstrap)
    made, asked = defaultdict(list), defaultdict(list)
    made["counts"].append(level.counts)
    made["branches"].append(np.zeros(len(seeds), dtype=np.intp))
    made["trees"].append(trees := np.arange(len(seeds)))
    n_made = len(seeds)
    ids = trees = _is_open(level.counts, level.sizes, settings).nonzero()[0]
    level = level.subset(ids)
    for _ in range(settings.max_depth if len(table.twins) else 0):
        if len(ids) == 0:
            break
        questions = choose_questions(table, level, settings)
        keep = (questions.features >= 0).nonzero()[0]
        if len(keep) == 0:
            break
        level, ids, trees = level.subset(keep), ids[keep], trees[keep]
        questions = Questions(*(a[keep] for a in vars(questions).values()))
        children = ask(table, level, questions)
        real = (children.sizes >= settings.min_leaf).nonzero()[0]
        n_children = np.bincount(children.parents[real])
        firsts = starts_of(n_children)[:-1]
        larger = children.sizes[real[firsts + 1]] > children.sizes[real[firsts]]
        asked["ids"].append(ids)
        asked["features"].append(questions.features)
        asked["lower"].append(questions.lower)
        asked["upper"].append(questions.upper)
        asked["saw_blanks"].append(children.saw_blanks)
        asked["blanks_high"].append(np.where(children.saw_blanks, questions.blanks_high, larger))
        asked["n_children"].append(n_children)
        asked["first_children"].append(firsts + n_made)
        made["counts"].append(children.counts[real])
        made["branches"].append(children.branches[real])
        made["trees"].append(trees[children.parents[real]])
        opened = _is_open(children.counts, children.sizes, settings)[real].nonzero()[0]
        opened = opened[np.argsort(-children.sizes[real[opened]])]
        ids, trees = opened + n_made, made["trees"][-1][opened]
        n_made += len(real)
        level = next_level(level, children, real[opened])
    trees = np.concatenate(made["trees"])
    order = stable_order(trees, len(seeds))
    place = np.empty(n_made, dtype=np.intp)
    place[order] = np.arange(n_made)
    nodes = {
        "features": np.full(n_made, -1),
        "lower": np.zeros(n_made, np.intp),
        "upper": np.zeros(n_made, np.intp),
        "saw_blanks": np.zeros(n_made, bool),
        "blanks_high": np.zeros(n_made, bool),
        "n_children": np.zeros(n_made, np.intp),
        "first_children": np.arange(n_made),
    }
    if asked:
        for name, array in nodes.items():
            array[np.concatenate(asked["ids"])] = np.concatenate(asked[name])
    nodes["first_children"] = place[nodes["first_children"]]
    nodes["counts"] = np.concatenate(made["counts"])
    nodes["branches"] = np.concatenate(made["branches"])
    nodes["labels"] = nodes["counts"].argmax(axis=1)
    nodes = {name: array[order] for name, array in nodes.items()}
    return {**nodes, "n_nodes": np.bincount(trees)}
