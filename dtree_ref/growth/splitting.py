"""Put each node's question to its rows, which makes the nodes of the next depth."""

from typing import NamedTuple

import numpy as np

from dtree_ref.growth.draws import mix
from dtree_ref.growth.kinds import BLANK
from dtree_ref.growth.level import Level, make_level
from dtree_ref.growth.runs import (
    add_at,
    changes,
    integer_type,
    lengths_of,
    nonzero,
    read_cells,
    stable_order,
    starts_of,
    up_to,
)
from dtree_ref.growth.table import Table


class Questions(NamedTuple):
    """The question of each node of a level. Every array is (nodes,)."""

    features: np.ndarray  # -1 where nothing can be asked
    lower: np.ndarray  # for a number, the ranks on either side of the threshold
    upper: np.ndarray
    blanks_high: np.ndarray  # whether blank numbers go with the high values


class Split(NamedTuple):
    children: Level  # siblings are adjacent, but their items need not be
    parents: np.ndarray  # (children,) positions in the level that was split
    branches: np.ndarray  # (children,) 0 or 1 for a number, the rank for a category
    saw_blanks: np.ndarray  # (nodes,) whether the number that a node asks about had blanks


def split(table: Table, level: Level, questions: Questions, *, draws: bool) -> Split:
    """Every node must have a question. The children get seeds only if there will be `draws`."""
    rows = level.packing.rows(level.items)
    ranks = read_cells(table.ranks, rows, questions.features, level.lengths)
    high = ranks > questions.lower.astype(ranks.dtype).repeat(level.lengths)
    is_category = table.is_category.take(questions.features)
    saw_blanks = np.zeros(len(level.sizes), dtype=bool)
    if table.has_blanks:
        blank = ranks == BLANK
        high |= blank & questions.blanks_high.repeat(level.lengths)
        saw_blanks = np.logical_or.reduceat(blank, level.starts) & ~is_category
    if np.count_nonzero(is_category):
        by_value = is_category.repeat(level.lengths)
        answers = ranks * by_value + (high & ~by_value)
        groups = _group_many_ways(level, answers.astype(np.min_scalar_type(answers.max())))
    else:
        groups = _group_two_ways(level, high)
    parents, branches, lengths, starts, items, counts = groups

    seeds = level.seeds.take(parents)
    if draws:
        # Negative steps keep a child's seed apart from the numbers that its parent drew.
        seeds = mix(seeds, -2 - branches)
    children = make_level(seeds, counts, lengths, starts, items, level.packing)
    return Split(children, parents, branches, saw_blanks)


def _group_two_ways(level: Level, high: np.ndarray) -> tuple[np.ndarray, ...]:
    """With no sort: the low rows of all the nodes come first, and then their high rows."""
    n_nodes, n_classes = level.counts.shape
    high_items = level.items.take(nonzero(high))
    items = np.concatenate([level.items.compress(~high), high_items])
    lengths, starts = np.empty((2, n_nodes, 2), dtype=np.intp)
    lengths[:, 1] = n_high = np.add.reduceat(high, level.starts, dtype=np.int32)
    lengths[:, 0] = level.lengths - n_high
    high_starts = starts_of(n_high)[:-1]
    starts[:, 0] = level.starts - high_starts
    starts[:, 1] = high_starts + (len(items) - len(high_items))
    counts = np.empty((n_nodes, 2, n_classes), dtype=np.int32)
    counts[:, 1] = high_counts = _class_counts(level, high_items, n_high)
    np.subtract(level.counts, high_counts, out=counts[:, 0])
    children = np.arange(2 * n_nodes)
    by_child = counts.reshape(-1, n_classes)
    return children >> 1, children & 1, lengths.ravel(), starts.ravel(), items, by_child


def _group_many_ways(level: Level, answers: np.ndarray) -> tuple[np.ndarray, ...]:
    """The rows are put in order of answer and then node, which takes only a radix sort."""
    order = answers.argsort(kind="stable")
    nodes = up_to(len(level.sizes)).repeat(level.lengths).take(order)
    answers, items = answers.take(order), level.items.take(order)
    edges = (changes(nodes) | changes(answers)).nonzero()[0]
    starts, lengths = edges[:-1], lengths_of(edges)
    counts = _class_counts(level, items, lengths)
    by_parent = stable_order(nodes.take(starts), len(level.sizes))
    starts, lengths, counts = (part.take(by_parent, axis=0) for part in (starts, lengths, counts))
    parents, branches = (part.take(starts).astype(np.intp) for part in (nodes, answers))
    return parents, branches, lengths, starts, items, counts


def _class_counts(level: Level, items: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """(runs, classes) counts of the items, which are cut into runs of these lengths."""
    n_classes = level.counts.shape[1]
    if n_classes == 2:
        return _two_class_counts(level, items, lengths)
    counts = np.zeros(len(lengths) * n_classes, dtype=np.int32)
    cells = np.arange(0, len(counts), n_classes, dtype=integer_type(len(counts))).repeat(lengths)
    cells += level.packing.classes(items)
    add_at(counts, cells, level.packing.weights(items))
    return counts.reshape(-1, n_classes)


def _two_class_counts(level: Level, items: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The same from two sums over each run, which is several times faster."""
    classes, weights = level.packing.classes(items), level.packing.weights(items)
    starts, counts = starts_of(lengths)[:-1], np.empty((len(lengths), 2), dtype=np.int32)
    sizes = lengths if weights is None else np.add.reduceat(weights, starts, dtype=np.int32)
    if weights is not None:
        classes *= weights
    counts[:, 1] = np.add.reduceat(classes, starts, dtype=np.int32)
    counts[:, 0] = sizes - counts[:, 1]
    return counts
