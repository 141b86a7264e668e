"""Count a block's rows into a cell for each (class, rank, slot, node)."""

import numpy as np

from dtree_ref.growth.block import KEYS, Block, in_pieces, read_ranks, spread
from dtree_ref.growth.runs import add_at, read_cells, up_to


def count_cells(block: Block, columns: np.ndarray) -> np.ndarray:
    """(classes, ranks, slots, nodes) counts, from the kind's lowest rank up."""
    lowest, n_slots, n_nodes = block.kind.lowest, len(columns), len(block.sizes)
    shape = block.n_classes, max(block.kind.width - lowest, 2), n_slots, n_nodes
    counts, layer = np.zeros(shape, dtype=block.sizes.dtype), n_slots * n_nodes
    for nodes, piece in in_pieces(block, KEYS // n_slots + 1):
        ranks = read_ranks(piece, columns if columns.shape[1] == 1 else columns[:, nodes])
        cells = np.multiply(ranks, layer, dtype=np.int32, order="C")
        bases = piece.classes * (shape[1] * layer)
        bases += spread(piece, up_to(n_nodes)[nodes] - lowest * layer)
        cells += bases
        weights = piece.weights
        if n_slots > 1:
            cells += up_to(n_slots)[:, None] * n_nodes
            weights = None if weights is None else weights[None].repeat(n_slots, axis=0).ravel()
        add_at(counts.ravel(), cells.ravel(), weights)
    return counts


def sum_exceptions(block: Block, columns: np.ndarray) -> np.ndarray:
    """(classes, slots, nodes) counts. They are read from bits, whose table stays in cache."""
    counts = np.zeros((block.n_classes, len(columns), len(block.sizes)), dtype=block.sizes.dtype)
    for nodes, piece in in_pieces(block, 2 * KEYS // len(columns) + 1):
        asked = columns[:, nodes]
        found = read_cells(block.kind.bits, piece.rows, asked >> 3, piece.lengths)
        found &= (1 << (asked & 7)).astype(np.uint8).repeat(piece.lengths, axis=1)
        amounts, classes = (found != 0).view(np.uint8), piece.classes.astype(np.uint8)
        if piece.weights is not None:
            amounts = amounts * piece.weights.astype(np.min_scalar_type(piece.weights.max()))
        for label, totals in enumerate(counts[:, :, nodes]):
            of_class = amounts * (classes == label).view(np.uint8)
            totals += np.add.reduceat(of_class, piece.starts, axis=1, dtype=counts.dtype)
    return counts
