"""A block: some nodes of a level, unpacked so that a few columns can be scored for each."""

from typing import NamedTuple

import numpy as np

from dtree_ref.growth.kinds import Kind
from dtree_ref.growth.level import Level
from dtree_ref.growth.purity import count_type
from dtree_ref.growth.runs import up_to
from dtree_ref.growth.table import Table

# About this many (row, column) keys are worked on at a time, which keeps them in cache.
KEYS = 80_000

# Scoring a block gives an array of (4, slots, nodes), with these layers. A slot is one column.
GAIN = 0  # -inf where the column cannot be asked
SPREAD = 1  # what gain ratio divides by: the entropy of the branch sizes, or else 1
LOWER, UPPER = 2, 3  # for a number, the ranks on either side of its best threshold


class Block(NamedTuple):
    """Each node numbers only the classes that it holds, so deep nodes are cheap to score."""

    kind: Kind
    has_blanks: bool  # whether any number in the table is blank
    sizes: np.ndarray  # (nodes,) in a type that holds their squares
    lengths: np.ndarray  # (nodes,)
    starts: np.ndarray  # (nodes,)
    rows: np.ndarray  # (rows,) positions in the table
    classes: np.ndarray  # (rows,)
    weights: np.ndarray | None  # (rows,)
    n_classes: int  # the most that any node holds


def make_block(table: Table, level: Level, kind: Kind) -> Block:
    packing, items = level.packing, level.items
    classes, n_classes = packing.classes(items), table.n_classes
    if n_classes > 2 and level.n_classes.min() < n_classes:
        held = np.sign(level.counts).cumsum(dtype=np.int32).reshape(-1, n_classes)
        held[1:] -= held[:-1, -1:].copy()
        classes = held.take(np.arange(0, held.size, n_classes).repeat(level.lengths) + classes) - 1
        n_classes = int(level.n_classes.max())
    sizes = level.sizes.astype(count_type(int(level.sizes.max())))
    rows, weights = packing.rows(items), packing.weights(items)
    return Block(
        kind,
        table.has_blanks,
        sizes,
        level.lengths,
        level.starts,
        rows,
        classes,
        weights,
        n_classes,
    )


def read_ranks(block: Block, columns: np.ndarray, rows: slice) -> np.ndarray:
    """(slots, rows) ranks. `columns` is (slots, nodes), or (slots, 1) if the nodes share them."""
    ranks, positions = block.kind.ranks, block.rows[rows]
    if columns.shape[1] == 1 and np.array_equal(columns[:, 0], up_to(ranks.shape[1])):
        return ranks.take(positions, axis=0).T  # Whole rows copy fastest.
    offsets = np.multiply(positions, ranks.shape[1], dtype=np.intp)
    if columns.shape[1] == 1:
        return ranks.take(columns + offsets)
    lengths = block.lengths
    if len(positions) < len(block.rows):
        ends = np.minimum(block.starts + lengths, rows.stop)
        lengths = np.maximum(ends - np.maximum(block.starts, rows.start), 0)
    cells = columns.repeat(lengths, axis=1)
    cells += offsets
    return ranks.take(cells)
