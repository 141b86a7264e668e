"""A block: some nodes of a level, unpacked so that a few columns can be scored for each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dtree_ref.growth.kinds import Kind
from dtree_ref.growth.level import Level
from dtree_ref.growth.purity import count_type
from dtree_ref.growth.runs import lengths_of, read_cells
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
    counts: np.ndarray  # (nodes, classes) by the table's numbering of the classes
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
        level.counts,
        level.lengths,
        level.starts,
        rows,
        classes,
        weights,
        n_classes,
    )


def in_pieces(block: Block, n_rows: int) -> Iterator[tuple[slice, Block]]:
    """Runs of nodes with about this many rows, each as a block. A large node comes in parts."""
    if len(block.rows) <= n_rows * 1.5:
        yield slice(None), block
        return
    for begin in range(0, len(block.rows), n_rows):
        rows = slice(begin, min(begin + n_rows, len(block.rows)))
        first, last = block.starts.searchsorted((begin, rows.stop - 1), "right") - 1
        nodes = slice(first, last + 1)
        edges = np.append(block.starts[nodes], rows.stop) - begin
        edges[0] = 0
        piece = block._replace(
            lengths=lengths_of(edges),
            starts=edges[:-1],
            rows=block.rows[rows],
            classes=block.classes[rows],
            weights=None if block.weights is None else block.weights[rows],
        )
        yield nodes, piece


def read_ranks(block: Block, columns: np.ndarray) -> np.ndarray:
    """(slots, rows) ranks. `columns` is (slots, nodes), or (slots, 1) if the nodes share them."""
    ranks = block.kind.ranks
    if columns.shape[1] > 1:
        return read_cells(ranks, block.rows, columns, block.lengths)
    if ranks.flags.c_contiguous and are_all_columns(block, columns):
        return ranks.take(block.rows, axis=0).T  # Whole rows copy fastest.
    return read_cells(ranks, block.rows, columns, None)


def are_all_columns(block: Block, columns: np.ndarray) -> bool:
    """Whether the nodes share every column of the block's kind, in order."""
    shape = block.kind.ranks.shape[1], 1
    return columns.shape == shape and columns.ravel().tolist() == list(range(len(columns)))
