"""Visit only the exceptions of sparse columns: the cells that do not have the usual rank.

A pair is a node with one of its columns. Pairs are numbered slot after slot.
"""

import numpy as np

from dtree_ref.growth.block import Block, class_totals
from dtree_ref.growth.kinds import Kind
from dtree_ref.growth.level import Level
from dtree_ref.growth.runs import add_at, nonzero, read_cells, up_to


def find_exceptions(
    level: Level, columns: np.ndarray, kind: Kind
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each exception's item, node and pair. An empty slot of `columns` holds -1."""
    words = kind.bits.view("<u8").take(level.packing.rows(level.items), axis=0)
    n_nodes, n_askers = len(level.sizes), columns.shape[1]
    # An asker has a bit for every column. It is a node, or else it stands for all the nodes.
    masks, span = np.zeros((n_askers, words.shape[1]), dtype=np.uint64), 64 * words.shape[1]
    asked = (columns >= 0).ravel().nonzero()[0]
    bits = (columns + np.arange(0, span * n_askers, span)).take(asked)
    np.add.at(masks.ravel(), bits >> 6, np.uint64(1) << (bits & 63).view(np.uint64))
    pair_of = np.empty(span * n_askers, dtype=np.int32)
    pair_of[bits] = asked * n_nodes if n_askers == 1 else asked
    words &= masks.repeat(len(words) if n_askers == 1 else level.lengths, axis=0)

    found = _peel_bits(words.ravel())
    places = found // span
    found -= places * span
    nodes = up_to(n_nodes).repeat(level.lengths).take(places)
    pairs = pair_of.take(found) + nodes if n_askers == 1 else pair_of.take(found + nodes * span)
    return level.items.take(places), nodes, pairs


def _peel_bits(words: np.ndarray) -> np.ndarray:
    """The position of every bit that is set. Each round takes the lowest that a word has left."""
    found, offsets = [nonzero(words != 0)], []
    words = words.take(found[0])
    while True:
        below = words - np.uint64(1)
        offsets.append(np.bitwise_count(words ^ below))
        words &= below
        if len(left := (words != 0).nonzero()[0]) == 0:
            return (np.concatenate(found) << 6) + (np.concatenate(offsets) - np.uint8(1))
        words = words.take(left)
        found.append(found[-1].take(left))


def count_pairs(block: Block, pairs: np.ndarray, n_slots: int) -> tuple[np.ndarray, ...]:
    """The block's rows are exceptions, each in the given pair.

    This gives the distinct pairs, their (classes, 1, pairs) counts, and the counts of their nodes.
    """
    counts = np.zeros((block.n_classes, n_slots * len(block.sizes)), dtype=block.sizes.dtype)
    add_at(counts.ravel(), pairs + block.classes * counts.shape[1], block.weights)
    pairs = nonzero(np.add.reduce(counts, dtype=counts.dtype) > 0)
    nodes = pairs - pairs // len(block.sizes) * len(block.sizes)
    return pairs, counts.take(pairs, axis=1)[:, None], class_totals(block).take(nodes, axis=1)


def condense(block: Block, found: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, Block]:
    """The distinct pairs among those found, and a block with a node for each.

    Its rows are the exceptions and, for each class, one heavy row that stands for all the rest.
    """
    found = found.astype(np.intp)
    is_found = np.zeros(len(columns) * len(block.sizes), dtype=bool)
    is_found[found] = True
    pairs, owner_of = is_found.nonzero()[0], np.empty(len(is_found), dtype=np.int32)
    owner_of[pairs] = up_to(len(pairs))
    owners, slots = owner_of.take(found), pairs // len(block.sizes)
    nodes = pairs - slots * len(block.sizes)
    asked = columns.take(slots if columns.shape[1] == 1 else pairs)
    ranks = read_cells(block.kind.ranks, block.rows, asked.astype(np.int32).take(owners), None)
    weights = np.ones_like(block.classes) if block.weights is None else block.weights

    rest = class_totals(block).take(nodes, axis=1).astype(weights.dtype).ravel()
    add_at(rest, owners + block.classes * len(pairs), -weights)
    cells = (rest > 0).nonzero()[0]
    rest_classes = cells // len(pairs)
    rest_owners = cells - rest_classes * len(pairs)
    return pairs, block._replace(
        sizes=block.sizes.take(nodes),
        classes=np.concatenate([block.classes, rest_classes], dtype=block.classes.dtype),
        weights=np.concatenate([weights, rest.take(cells)]),
        owners=np.concatenate([owners, rest_owners]),
        ranks=np.concatenate([ranks, block.kind.usual.take(asked).take(rest_owners)]),
    )
