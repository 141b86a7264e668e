"""Find which columns vary within each node, by comparing its rows 64 bits at a time."""

from typing import NamedTuple

import numpy as np

# About this many words are compared at a time, which keeps them in cache.
WORDS = 60_000


class PackedRows(NamedTuple):
    """Every row's ranks side by side and in order, each in as few bits as it needs."""

    words: np.ndarray  # (words, rows)
    word_of: np.ndarray  # (columns + 1,) the word that holds each column
    bits_of: np.ndarray  # (columns + 1,) a mask of its bits there. Column -1 has none.


class Variation(NamedTuple):
    packed: PackedRows
    changed: np.ndarray  # (words, nodes) the bits in which a node's rows differ

    def in_columns(self, columns: np.ndarray) -> np.ndarray:
        """Whether each of the (slots, nodes) columns varies in its node."""
        n_nodes = self.changed.shape[1]
        words = self.changed.take(
            (self.packed.word_of * n_nodes).take(columns) + np.arange(n_nodes)
        )
        return words & self.packed.bits_of.take(columns) != 0

    def in_nodes(self, nodes: np.ndarray, n_features: int) -> np.ndarray:
        """(nodes, features): whether each feature varies in each of these nodes."""
        words = self.changed.take(nodes, axis=1).T.take(self.packed.word_of[:n_features], axis=1)
        words &= self.packed.bits_of[:n_features]
        return words != 0


def pack_rows(columns: list[np.ndarray]) -> PackedRows:
    words: list[np.ndarray] = []
    word_of, bits_of, used = [], [], 64
    for ranks in map(np.ascontiguousarray, columns):
        lowest = ranks.min().astype(np.uint64)
        n_bits = int(ranks.max() - lowest).bit_length() or 1
        if used + n_bits > 64:
            words.append(np.zeros(len(ranks), dtype=np.uint64))
            used = 0
        words[-1] |= ranks - lowest << used
        word_of.append(len(words) - 1)
        bits_of.append((1 << n_bits) - 1 << used)
        used += n_bits
    return PackedRows(np.stack(words), np.array([*word_of, 0]), np.array([*bits_of, 0], np.uint64))


def find_variation(packed: PackedRows, rows: np.ndarray, starts: np.ndarray) -> Variation:
    """Node i has the rows from `starts[i]` up to the next node's start."""
    changed = np.empty((len(packed.words), len(starts)), dtype=np.uint64)
    first = 0
    while first < len(starts):
        stop = int(starts.searchsorted(starts[first] + WORDS // len(changed), "right"))
        end = starts[stop] if stop < len(starts) else None
        words = packed.words.take(rows[starts[first] : end], axis=1)
        node_starts = starts[first:stop] - starts[first]
        np.bitwise_or.reduceat(words, node_starts, axis=1, out=changed[:, first:stop])
        changed[:, first:stop] ^= np.bitwise_and.reduceat(words, node_starts, axis=1)
        first = stop
    return Variation(packed, changed)
