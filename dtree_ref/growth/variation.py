"""Find which columns vary within each node, by comparing its rows 64 bits at a time."""

from typing import NamedTuple

import numpy as np

# About this many words are compared at a time, which keeps them in cache.
WORDS = 60_000


class PackedRows(NamedTuple):
    """Every row's ranks side by side, each in as few bits as it needs."""

    words: np.ndarray  # (rows, words)
    word_of: np.ndarray  # (columns,) the word that holds each column
    bits_of: np.ndarray  # (columns,) a mask of its bits there


class Variation(NamedTuple):
    packed: PackedRows
    changed: np.ndarray  # (nodes, words) the bits in which a node's rows differ

    def in_columns(self, columns: np.ndarray) -> np.ndarray:
        """Whether each of the (slots, nodes) columns varies in its node."""
        firsts = np.arange(0, self.changed.size, self.changed.shape[1])
        words = self.changed.take(self.packed.word_of.take(columns) + firsts)
        return words & self.packed.bits_of.take(columns) != 0

    def in_nodes(self, nodes: np.ndarray, n_features: int) -> np.ndarray:
        """(nodes, features): whether each feature varies in each of these nodes."""
        words = self.changed.take(nodes, axis=0).take(self.packed.word_of[:n_features], axis=1)
        return words & self.packed.bits_of[:n_features] != 0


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
    if len(words) == 3:  # numpy copies rows of 1, 2 or 4 words much faster.
        words.append(words[-1])
    return PackedRows(np.stack(words, axis=1), np.array(word_of), np.array(bits_of, np.uint64))


def find_variation(packed: PackedRows, rows: np.ndarray, starts: np.ndarray) -> Variation:
    """Node i has the rows from `starts[i]` up to the next node's start."""
    n_words, edges = packed.words.shape[1], np.append(starts, len(rows))
    changed = np.empty((len(starts), n_words), dtype=np.uint64)
    first = 0
    while first < len(starts):
        stop = int(starts.searchsorted(starts[first] + WORDS // n_words, "right"))
        words = packed.words.take(rows[edges[first] : edges[stop]], axis=0)
        node_starts = starts[first:stop] - starts[first]
        steps = np.empty_like(words)
        np.bitwise_xor(words[1:], words[:-1], out=steps[1:])
        steps[node_starts] = 0
        np.bitwise_or.reduceat(steps, node_starts, out=changed[first:stop])
        first = stop
    return Variation(packed, changed)
