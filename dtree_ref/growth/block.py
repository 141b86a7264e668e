"""A block: some nodes of a level, unpacked so that a few columns can be scored for each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dtree_ref.growth.kinds import Kind
from dtree_ref.growth.level import Level
from dtree_ref.growth.purity import count_type
from dtree_ref.growth.runs import lengths_of, read_cells, row_counts, up_to

# About this many (row, column) keys are worked on at a time, which keeps them in cache.
KEYS = 80_000

# Scoring a block gives an array of (4, slots, nodes), with these layers. A slot is one column.
GAIN = 0  # -inf where the column cannot be asked
SPREAD = 1  # what gain ratio divides by: the entropy of the branch sizes, or else 1
LOWER, UPPER = 2, 3  # for a number, the ranks on either side of its best threshold


def no_scores(n_slots: int, n_nodes: int) -> np.ndarray:
    scores = np.empty((4, n_slots, n_nodes))
    scores[GAIN], scores[SPREAD:] = -np.inf, 1
    return scores


class Block(NamedTuple):
    """Each node numbers only the classes that it holds, so deep nodes are cheap to score."""

    kind: Kind
    sizes: np.ndarray  # (nodes,) in a type that holds their squares
    counts: np.ndarray  # (nodes, classes) by the table's numbering of the classes
    lengths: np.ndarray  # (nodes,)
    starts: np.ndarray  # (nodes,)
    rows: np.ndarray  # (rows,) positions in the table
    classes: np.ndarray  # (rows,)
    weights: np.ndarray | None  # (rows,)
    n_classes: int  # the most that any node holds
    # A block from `sparse` has one slot and rows in no order: `lengths` and `starts` are unused.
    owners: np.ndarray | None = None  # (rows,) each row's node
    ranks: np.ndarray | None = None  # (rows,) each row's rank, in place of a look at the table


def make_block(level: Level, kind: Kind, owners: np.ndarray | None = None) -> Block:
    """If the level's items are in no order, `owners` must give the node of each."""
    packing, items = level.packing, level.items
    classes, n_classes = packing.classes(items), level.counts.shape[1]
    if n_classes > 2 and level.n_classes.min() < n_classes:
        held = (level.counts > 0).cumsum(dtype=np.int32).reshape(-1, n_classes)
        held[1:] -= held[:-1, -1:].copy()
        firsts = np.arange(0, held.size, n_classes)
        firsts = firsts.repeat(level.lengths) if owners is None else firsts.take(owners)
        classes = held.take(firsts + classes) - 1
        n_classes = int(level.n_classes.max())
    sizes = level.sizes.astype(count_type(int(level.sizes.max())))
    rows, weights = packing.rows(items), packing.weights(items)
    return Block(
        kind,
        sizes,
        level.counts,
        level.lengths,
        level.starts,
        rows,
        classes,
        weights,
        n_classes,
        owners,
    )


def in_pieces(block: Block, n_rows: int) -> Iterator[tuple[slice, Block]]:
    """Runs of nodes with about this many rows, each as a block. A large node comes in parts."""
    if len(block.rows) <= n_rows * 1.5 or block.owners is not None:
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


def spread(block: Block, values: np.ndarray) -> np.ndarray:
    """For each row, its node's value."""
    return values.repeat(block.lengths) if block.owners is None else values.take(block.owners)


def class_totals(block: Block) -> np.ndarray:
    """(classes, nodes) counts, by the block's own numbering of the classes."""
    if block.counts.shape[1] == 2:
        return block.counts.T
    totals = np.zeros((len(block.sizes), block.n_classes), dtype=block.counts.dtype)
    is_held = up_to(block.n_classes) < row_counts(block.counts)[:, None]
    totals.ravel()[is_held.ravel().nonzero()[0]] = block.counts.compress(block.counts.ravel() > 0)
    return totals.T


def read_ranks(block: Block, columns: np.ndarray) -> np.ndarray:
    """(slots, rows) ranks. `columns` is (slots, nodes), or (slots, 1) if the nodes share them."""
    if block.ranks is not None:
        return block.ranks[None]
    ranks = block.kind.ranks
    if columns.shape[1] > 1:
        return read_cells(ranks, block.rows, columns, block.lengths)
    if ranks.flags.c_contiguous and _are_all_columns(block, columns):
        return ranks.take(block.rows, axis=0).T  # Whole rows copy fastest.
    return read_cells(ranks, block.rows, columns, None)


def _are_all_columns(block: Block, columns: np.ndarray) -> bool:
    """Whether the nodes share every column of the block's kind, in order."""
    shape = block.kind.ranks.shape[1], 1
    return columns.shape == shape and columns.ravel().tolist() == list(range(len(columns)))
