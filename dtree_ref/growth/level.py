"""The open nodes of one depth, and their rows."""

from typing import NamedTuple

import numpy as np

from dtree_ref.growth.draws import bootstrap_sample
from dtree_ref.growth.runs import integer_type, row_sums, starts_of, take_runs
from dtree_ref.growth.table import Table


class Packing(NamedTuple):
    """How a row's position, class and weight share one integer, so that they move as one.

    The weight is how often the bootstrap drew the row. With no bits for it, it is 1.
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
    n = table.n_rows
    weights = np.ones((len(seeds), n), dtype=np.int32)
    if bootstrap:
        for tree, seed in enumerate(seeds.tolist()):
            weights[tree] = np.bincount(bootstrap_sample(seed, n), minlength=n)
    weight_bits = int(weights.max()).bit_length() if bootstrap else 0
    packing = Packing((table.n_classes - 1).bit_length(), weight_bits)
    items = (np.arange(n) << packing.class_bits | table.labels) << weight_bits
    items = items.astype(integer_type(n << sum(packing)))
    drawn = weights > 0
    if bootstrap:
        items = (items | weights).compress(drawn.ravel())
    counts = np.array([np.bincount(table.labels, w, table.n_classes) for w in weights], np.int32)
    lengths = np.array([np.count_nonzero(rows) for rows in drawn])
    return make_level(seeds, counts, lengths, starts_of(lengths)[:-1], items, packing)


def make_level(
    seeds: np.ndarray,
    counts: np.ndarray,
    lengths: np.ndarray,
    starts: np.ndarray,
    items: np.ndarray,
    packing: Packing,
) -> Level:
    sizes = row_sums(counts) if packing.weight_bits else lengths
    n_classes = row_sums(np.sign(counts))
    return Level(seeds, counts, sizes, n_classes, lengths, starts, items, packing)
