"""Count a block's rows by (pair, rank, class). A pair is one node with one of its columns."""

from dataclasses import dataclass

import numpy as np

from dtree_ref.growth.level import Level
from dtree_ref.growth.runs import changes, integer_type, lengths_of
from dtree_ref.growth.table import Table

# Counting into cells beats sorting while there are at most this many cells for each row.
CELLS_PER_ROW = 4


@dataclass(frozen=True)
class Tally:
    """Entries in order of pair, then rank, then class. Entries may repeat a rank and class."""

    starts: np.ndarray  # (pairs + 1,) where each pair's entries begin
    places: np.ndarray  # (entries,) the rank, plus a multiple of `width` that is fixed in a pair
    classes: np.ndarray  # (entries,)
    weights: np.ndarray  # (entries,) how many rows the entry stands for
    width: int

    def ranks(self, entries: np.ndarray) -> np.ndarray:
        return self.places.take(entries) % self.width


def tally(table: Table, block: Level, columns: np.ndarray, merge: bool) -> Tally:
    """Tally `columns`, which is (slots, nodes). Pairs are numbered along its rows.

    With `merge`, no two entries of a pair have the same rank and class.
    """
    lengths = lengths_of(block.starts)
    cells = (columns * table.n_rows).repeat(lengths, axis=1)
    cells += block.rows
    ranks = table.ranks.take(cells, mode="clip")
    width = int(table.widths.take(columns).max())
    class_bits = (table.n_classes - 1).bit_length()
    if (len(lengths) * width) << class_bits <= CELLS_PER_ROW * len(block.rows):
        return _by_counting(block, ranks, width, class_bits)
    return _by_sorting(block, ranks, width, class_bits, merge or width <= 256)


def _keys(
    block: Level, ranks: np.ndarray, width: int, tags: np.ndarray, tag_bits: int
) -> np.ndarray:
    """(slots, rows): node, rank and tag packed into one integer, in that order."""
    n_nodes = len(block.sizes)
    kind = integer_type((n_nodes * width) << tag_bits)
    bases = (np.arange(n_nodes, dtype=kind) * (width << tag_bits)).repeat(lengths_of(block.starts))
    bases += tags
    keys = np.multiply(ranks, 1 << tag_bits, dtype=kind)
    keys += bases
    return keys


def _by_counting(block: Level, ranks: np.ndarray, width: int, class_bits: int) -> Tally:
    n_slots, n_nodes = len(ranks), len(block.sizes)
    per_pair = width << class_bits
    keys = _keys(block, ranks, width, block.tags >> block.weight_bits, class_bits)
    keys = keys + np.arange(n_slots)[:, None] * (n_nodes * per_pair)
    weights = None
    if block.weight_bits:
        weights = np.tile((block.tags & ((1 << block.weight_bits) - 1)).astype(float), n_slots)
    counts = np.bincount(keys.ravel(), weights)
    keys = (counts > 0).nonzero()[0]
    starts = keys.searchsorted(np.arange(n_slots * n_nodes + 1) * per_pair)
    classes = keys & ((1 << class_bits) - 1)
    return Tally(starts, keys >> class_bits, classes, counts.take(keys).astype(np.intp), width)


def _by_sorting(block: Level, ranks: np.ndarray, width: int, class_bits: int, merge: bool) -> Tally:
    keys = _keys(block, ranks, width, block.tags, class_bits + block.weight_bits)
    keys.sort(axis=1)
    starts = np.append(np.arange(len(keys))[:, None] * keys.shape[1] + block.starts[:-1], keys.size)
    keys = keys.ravel()
    if block.weight_bits:
        weights = np.bitwise_and(keys, (1 << block.weight_bits) - 1, dtype=np.intp)
        keys >>= block.weight_bits
    else:
        weights = np.ones(len(keys), dtype=np.intp)
    if merge:
        is_new = changes(keys)
        is_new[starts] = True
        firsts = is_new.nonzero()[0]
        weights = np.add.reduceat(weights, firsts[:-1])
        keys, starts = keys.take(firsts[:-1]), firsts.searchsorted(starts)
    return Tally(starts, keys >> class_bits, keys & ((1 << class_bits) - 1), weights, width)
