"""The open nodes of one depth, and their rows."""

from typing import NamedTuple

import numpy as np

from dtree_ref.growth.draws import bootstrap_sample
from dtree_ref.growth.runs import integer_type, row_counts, row_sums, starts_of, take_runs
from dtree_ref.growth.table import Table


class Packing(NamedTuple):
    """How a row's position, class and weight share one integer, so that they move as one.

    The weight is how many equal rows it stands for. With no bits for it, it is 1.
    """

    class_bits: int
    weight_bits: int

    def rows(self, items: np.ndarray) -> np.ndarray:
        return items >> (self.class_bits + self.weight_bits)

    def classes(self, items: np.ndarray) -> np.ndarray:
        return (items >> self.weight_bits if self.weight_bits else items) & (
            1 << self.class_bits
        ) - 1

    def weights(self, items: np.ndarray) -> np.ndarray | None:
        return items & (1 << self.weight_bits) - 1 if self.weight_bits else None


class Level(NamedTuple):
    """Nodes, of any number of trees, and their rows laid out node after node."""

    seeds: np.ndarray  # (nodes,)
    counts: np.ndarray  # (nodes, classes)
    sizes: np.ndarray  # (nodes,) the sum of the counts
    n_classes: np.ndarray  # (nodes,) how many of the counts are not zero
    lengths: np.ndarray  # (nodes,) how many items each node has
    starts: np.ndarray  # (nodes,) where they begin
    items: np.ndarray  # one for each row of each node
    packing: Packing

    def subset(self, nodes: np.ndarray) -> "Level":
        """These nodes in this order, with their items gathered to match."""
        lengths = self.lengths.take(nodes)
        starts = starts_of(lengths)
        return Level(
            self.seeds.take(nodes),
            self.counts.take(nodes, axis=0),
            self.sizes.take(nodes),
            self.n_classes.take(nodes),
            lengths,
            starts[:-1],
            take_runs(self.items, self.starts.take(nodes), lengths, starts),
            self.packing,
        )

    def between(self, first: int, stop: int) -> "Level":
        """Nodes first to stop - 1. No items are copied."""
        if stop - first == len(self.sizes):
            return self
        nodes, begin = slice(first, stop), self.starts[first]
        return Level(
            self.seeds[nodes],
            self.counts[nodes],
            self.sizes[nodes],
            self.n_classes[nodes],
            self.lengths[nodes],
            self.starts[nodes] - begin,
            self.items[begin : self.starts[stop - 1] + self.lengths[stop - 1]],
            self.packing,
        )


def root_level(table: Table, seeds: np.ndarray, bootstrap: bool) -> Level:
    """A root for each seed. A row that is drawn three times is one item, of weight three."""
    samples = [_weigh_rows(table, seed, bootstrap) for seed in seeds.tolist()]
    heaviest = max(int(weights.max()) for _, weights in samples)
    packing = Packing((table.n_classes - 1).bit_length(), heaviest.bit_length() * (heaviest > 1))
    lengths = np.array([len(rows) for rows, _ in samples])
    starts, kind = starts_of(lengths), integer_type(table.n_rows << sum(packing))
    items, counts = np.empty(starts[-1], kind), np.empty((len(seeds), table.n_classes), np.int32)
    for tree, (rows, weights) in enumerate(samples):
        labels, own = table.labels.take(rows), items[starts[tree] : starts[tree + 1]]
        counts[tree] = np.bincount(labels, weights, table.n_classes)
        own[:] = rows << packing.class_bits | labels
        if packing.weight_bits:
            own <<= packing.weight_bits
            own |= weights
    return make_level(seeds, counts, lengths, starts[:-1], items, packing)


def _weigh_rows(table: Table, seed: int, bootstrap: bool) -> tuple[np.ndarray, np.ndarray]:
    """A tree's distinct rows, and how many times it has each."""
    sample = bootstrap_sample(seed, table.n_rows) if bootstrap else np.arange(table.n_rows)
    weights = np.bincount(sample if table.stand_ins is None else table.stand_ins.take(sample))
    rows = (weights > 0).nonzero()[0]
    return rows.astype(np.int32), weights.take(rows).astype(np.int32)


def make_level(
    seeds: np.ndarray,
    counts: np.ndarray,
    lengths: np.ndarray,
    starts: np.ndarray,
    items: np.ndarray,
    packing: Packing,
) -> Level:
    sizes = row_sums(counts) if packing.weight_bits else lengths
    n_classes = row_counts(counts)
    return Level(seeds, counts, sizes, n_classes, lengths, starts, items, packing)
