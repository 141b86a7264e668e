"""Count a block's rows into a cell for each (class, rank, slot, node)."""

import numpy as np

from dtree_ref.growth.block import KEYS, Block, are_all_columns, in_pieces, read_ranks
from dtree_ref.growth.kinds import Exceptions
from dtree_ref.growth.runs import add_at, read_cells, up_to

# Up to this many classes, two-valued columns are counted by a sum for each class.
SUMMED_CLASSES = 4


def count_cells(block: Block, columns: np.ndarray, lowest: int, width: int) -> np.ndarray:
    """(classes, width, slots, nodes) counts, for the ranks from `lowest` up."""
    shape = block.n_classes, width, len(columns), len(block.sizes)
    counts, exceptions = np.zeros(shape, dtype=block.sizes.dtype), block.kind.exceptions
    other_rank = exceptions.other_rank if exceptions else None
    by_sums = other_rank is not None and block.n_classes <= SUMMED_CLASSES
    by_sums = by_sums and not are_all_columns(block, columns)
    if exceptions and not (by_sums or exceptions.are_rare):
        exceptions = None

    for nodes, piece in in_pieces(block, KEYS * (2 if exceptions else 1) // len(columns) + 1):
        asked = columns if columns.shape[1] == 1 else columns[:, nodes]
        if exceptions is None:
            _add_all(counts, piece, asked, _lowest_cells(counts, piece, nodes, lowest))
        elif by_sums and other_rank is not None:
            flags = _read_exceptions(piece, asked, exceptions)
            _add_sums(counts[:, other_rank - lowest, :, nodes], piece, flags)
        else:
            bases = _lowest_cells(counts, piece, nodes, lowest)
            _add_exceptions(counts, piece, asked, bases, exceptions)
    if exceptions:  # The usual rank has the rows that the others do not.
        others = np.add.reduce(counts, axis=1, dtype=counts.dtype)
        counts[:, exceptions.usual_rank - lowest] = _class_totals(block)[:, None] - others
    return counts


def _lowest_cells(counts: np.ndarray, piece: Block, nodes: slice, lowest: int) -> np.ndarray:
    """(rows,) where each row's cell for rank 0 of slot 0 is in the flattened counts."""
    _, width, n_slots, n_nodes = counts.shape
    bases = piece.classes * (width * n_slots * n_nodes)
    bases += (up_to(n_nodes)[nodes] - lowest * n_slots * n_nodes).repeat(piece.lengths)
    return bases


def _add_all(counts: np.ndarray, piece: Block, columns: np.ndarray, bases: np.ndarray) -> None:
    n_slots, n_nodes = counts.shape[2:]
    cells = np.multiply(read_ranks(piece, columns), n_slots * n_nodes, dtype=np.int32, order="C")
    cells += bases
    weights = piece.weights
    if n_slots > 1:
        cells += up_to(n_slots)[:, None] * n_nodes
        weights = None if weights is None else weights[None].repeat(n_slots, axis=0).ravel()
    add_at(counts.ravel(), cells.ravel(), weights)


def _add_exceptions(
    counts: np.ndarray, piece: Block, columns: np.ndarray, bases: np.ndarray, exceptions: Exceptions
) -> None:
    """Count only the entries that do not have the usual rank."""
    n_slots, n_nodes = counts.shape[2:]
    slots, places = _flagged(_read_exceptions(piece, columns, exceptions))
    cells = bases.take(places) + slots * n_nodes
    if exceptions.other_rank is not None:
        cells += exceptions.other_rank * n_slots * n_nodes
    else:
        if (n_asking := columns.shape[1]) > 1:
            slots = slots * n_asking + up_to(n_asking).repeat(piece.lengths).take(places)
        ranks = read_cells(piece.kind.ranks, piece.rows.take(places), columns.take(slots), None)
        cells += np.multiply(ranks, n_slots * n_nodes, dtype=np.intp)
    add_at(counts.ravel(), cells, None if piece.weights is None else piece.weights.take(places))


def _add_sums(counts: np.ndarray, piece: Block, flags: np.ndarray) -> None:
    """Add up the (slots, rows) flags into (classes, slots, nodes) counts."""
    amounts, classes = flags.view(np.uint8), piece.classes.astype(np.uint8)
    if piece.weights is not None:
        amounts = amounts * piece.weights.astype(np.min_scalar_type(piece.weights.max()))
    for label, totals in enumerate(counts):
        of_class = amounts * (classes == label).view(np.uint8)
        totals += np.add.reduceat(of_class, piece.starts, axis=1, dtype=counts.dtype)


def _read_exceptions(piece: Block, columns: np.ndarray, exceptions: Exceptions) -> np.ndarray:
    """(slots, rows) flags. They are read from bits, since a table of those stays in cache."""
    n_columns = piece.kind.ranks.shape[1]
    if are_all_columns(piece, columns):
        packed = exceptions.bits.take(piece.rows, axis=0)
        return np.unpackbits(packed, axis=1, count=n_columns, bitorder="little").view(bool).T
    lengths = None if columns.shape[1] == 1 else piece.lengths
    found = read_cells(exceptions.bits, piece.rows, columns >> 3, lengths)
    masks = (1 << (columns & 7)).astype(np.uint8)
    found &= masks if lengths is None else masks.repeat(lengths, axis=1)
    return found != 0


def _flagged(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """flags.nonzero(), which numpy does slowly in two dimensions."""
    if not flags.flags.c_contiguous:
        rows, slots = _flagged(np.ascontiguousarray(flags.T))
        return slots, rows
    entries = flags.ravel().nonzero()[0]
    slots = entries // flags.shape[1]
    return slots, entries - slots * flags.shape[1]


def _class_totals(block: Block) -> np.ndarray:
    """(classes, nodes) counts, by the block's own numbering of the classes."""
    if block.counts.shape[1] == 2:
        return block.counts.T
    totals = np.zeros((block.n_classes, len(block.sizes)), dtype=block.sizes.dtype)
    cells = block.classes * len(block.sizes) + up_to(len(block.sizes)).repeat(block.lengths)
    add_at(totals.ravel(), cells, block.weights)
    return totals
