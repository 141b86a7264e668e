"""The open nodes of one depth with their rows, and how the rows move on to the next depth."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtree_ref.growth.draws import bootstrap_sample, mix
from dtree_ref.growth.runs import lengths_of, ranges, stable_order, starts_of
from dtree_ref.growth.table import BLANK, Table


@dataclass(frozen=True)
class Level:
    """Nodes, of any number of trees, and their rows laid out node after node."""

    seeds: np.ndarray  # (nodes,)
    counts: np.ndarray  # (nodes, classes)
    sizes: np.ndarray  # (nodes,) the sum of the counts
    starts: np.ndarray  # (nodes + 1,) where each node's rows begin
    rows: np.ndarray  # (rows,) positions in the table
    tags: np.ndarray  # (rows,) class << weight_bits | how often the bootstrap drew the row
    weight_bits: int  # 0 without a bootstrap: every row counts once

    def subset(self, nodes: np.ndarray) -> "Level":
        """The level with only these nodes, given in rising order."""
        if len(nodes) == len(self.seeds):
            return self
        lengths = lengths_of(self.starts).take(nodes)
        kept = ranges(self.starts.take(nodes), lengths)
        return Level(
            self.seeds.take(nodes),
            self.counts.take(nodes, axis=0),
            self.sizes.take(nodes),
            starts_of(lengths),
            self.rows.take(kept),
            self.tags.take(kept),
            self.weight_bits,
        )

    def between(self, first: int, stop: int) -> "Level":
        """The level with only nodes first to stop - 1. No rows are copied."""
        rows = slice(self.starts[first], self.starts[stop])
        return Level(
            self.seeds[first:stop],
            self.counts[first:stop],
            self.sizes[first:stop],
            self.starts[first : stop + 1] - rows.start,
            self.rows[rows],
            self.tags[rows],
            self.weight_bits,
        )


class Questions(NamedTuple):
    """The question of each node of a level. Every array is (nodes,)."""

    features: np.ndarray  # -1 where nothing can be asked
    lower: np.ndarray  # for a number, the ranks on either side of the threshold
    upper: np.ndarray
    blanks_high: np.ndarray  # whether blank numbers go with the high values


@dataclass(frozen=True)
class Children:
    """The nodes that a level's questions make, in the order of their parents."""

    parents: np.ndarray  # (children,) positions in the level
    branches: np.ndarray  # (children,) 0 or 1 for a number, the rank for a category
    counts: np.ndarray  # (children, classes)
    sizes: np.ndarray  # (children,)
    of_rows: np.ndarray  # (rows,) the child that each row of the level goes to
    saw_blanks: np.ndarray  # (nodes,) whether the number that a node asks about had blanks


def root_level(table: Table, seeds: np.ndarray, bootstrap: bool) -> Level:
    """A root for each seed. A row drawn three times is held once, with a weight of three."""
    n = table.n_rows
    weights = np.ones((len(seeds), n), dtype=np.int32)
    if bootstrap:
        for tree, seed in enumerate(seeds.tolist()):
            weights[tree] = np.bincount(bootstrap_sample(seed, n), minlength=n)
    counts = np.array([np.bincount(table.labels, w, table.n_classes) for w in weights], np.intp)
    drawn = (weights > 0).ravel().nonzero()[0]
    starts = drawn.searchsorted(np.arange(len(seeds) + 1) * n)
    rows = drawn - (np.arange(len(seeds)) * n).repeat(lengths_of(starts))
    tags = table.labels.astype(np.int32).take(rows)
    weight_bits = int(weights.max()).bit_length() if bootstrap else 0
    if bootstrap:
        tags = tags << weight_bits | weights.take(drawn)
    return Level(seeds, counts, counts.sum(axis=1), starts, rows, tags, weight_bits)


def ask(table: Table, level: Level, questions: Questions) -> Children:
    """Put each node's question to its rows. Every node must have one."""
    lengths = lengths_of(level.starts)
    n_nodes = len(lengths)
    ranks = table.ranks.take((questions.features * table.n_rows).repeat(lengths) + level.rows)
    is_category = table.is_category.take(questions.features)
    answers = ranks > questions.lower.astype(ranks.dtype).repeat(lengths)
    saw_blanks = np.zeros(n_nodes, dtype=bool)
    if table.has_blanks:
        blank = ranks == BLANK
        answers |= blank & questions.blanks_high.repeat(lengths)
        saw_blanks = np.logical_or.reduceat(blank, level.starts[:-1]) & ~is_category
    if is_category.any():
        width = max(2, int(table.widths.take(questions.features[is_category]).max()))
        answers = np.where(is_category.repeat(lengths), ranks, answers)
        keys = (np.arange(n_nodes) * width).repeat(lengths) + answers
        found, of_rows = _distinct(keys, n_nodes * width)
    else:
        width = 2
        found = np.arange(2 * n_nodes)
        of_rows = found[::2].repeat(lengths) + answers
    counts = _class_counts(level, of_rows, len(found))
    return Children(found // width, found % width, counts, counts.sum(axis=1), of_rows, saw_blanks)


def _distinct(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """np.unique with its inverse, without the sort when the keys are small."""
    if limit > 8 * len(keys):
        return np.unique(keys, return_inverse=True)
    present = np.zeros(limit, dtype=bool)
    present[keys] = True
    return present.nonzero()[0], (present.cumsum() - 1).take(keys)


def _class_counts(level: Level, groups: np.ndarray, n_groups: int) -> np.ndarray:
    n_classes = level.counts.shape[1]
    cells = groups * n_classes
    cells += level.tags >> level.weight_bits
    weights = level.tags & ((1 << level.weight_bits) - 1) if level.weight_bits else None
    counts = np.bincount(cells, weights, n_groups * n_classes)
    return counts.astype(np.intp, copy=False).reshape(n_groups, n_classes)


def next_level(level: Level, children: Children, opened: np.ndarray) -> Level:
    """The level made of the opened children, in the order given. Other rows are done with."""
    places = np.full(len(children.sizes), len(opened), dtype=np.int32)
    places[opened] = np.arange(len(opened))
    of_rows = places.take(children.of_rows)
    order = stable_order(of_rows, len(opened) + 1)
    starts = starts_of(np.bincount(children.of_rows).take(opened))
    order = order[: starts[-1]]
    # Negative steps keep a child's seed apart from the numbers that its parent drew.
    seeds = mix(level.seeds.take(children.parents.take(opened)), -2 - children.branches[opened])
    return Level(
        seeds,
        children.counts.take(opened, axis=0),
        children.sizes.take(opened),
        starts,
        level.rows.take(order),
        level.tags.take(order),
        level.weight_bits,
    )
