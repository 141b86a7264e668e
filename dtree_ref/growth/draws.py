"""Random draws. Each node has its own seed, so a tree is the same whatever grows beside it."""

from typing import Any

import numpy as np

from dtree_ref.growth.runs import lengths_of, nonzero


def tree_seeds(random_state: Any, n_trees: int) -> np.ndarray:
    """A seed for each root, from None, a whole number, a Generator or a RandomState."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    try:
        rng = np.random.default_rng(random_state)
    except (TypeError, ValueError) as error:
        raise ValueError(
            "random_state must be None, a whole number, 0 or more, or a numpy random generator, "
            f"not {random_state!r}."
        ) from error
    return rng.integers(2**64, size=n_trees, dtype=np.uint64)


def bootstrap_sample(seed: int, n_rows: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(n_rows, size=n_rows)


def mix(seeds: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The numbers at these steps of the SplitMix64 streams that start at these seeds."""
    bits = seeds + (steps + 1).astype(np.uint64) * 0x9E3779B97F4A7C15
    bits ^= bits >> 30
    bits *= 0xBF58476D1CE4E5B9
    bits ^= bits >> 27
    bits *= 0x94D049BB133111EB
    bits ^= bits >> 31
    return bits


def draw_features(seeds: np.ndarray, n_drawn: int, n_features: int) -> np.ndarray:
    """(n_drawn, nodes): different features for each node, in no order.

    If all are drawn, the nodes share one column.
    """
    if n_drawn >= n_features:
        return np.arange(n_features)[:, None]
    # Floyd's sampling: draw from a range that grows by one, and on a repeat take its new top.
    tops = np.arange(n_features - n_drawn, n_features)[:, None]
    drawn = _below(mix(seeds, tops), tops + 1).astype(np.min_scalar_type(n_features))
    for step in range(1, n_drawn):
        repeats = np.logical_or.reduce(drawn[:step] == (row := drawn[step]))
        np.putmask(row, repeats, n_features - n_drawn + step)
    return drawn.astype(np.intp)


def draw_one(seeds: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """For each row of a (nodes, options) array, a position that is True, or -1 if none is."""
    n_options = allowed.shape[1]
    cells = np.append(nonzero(allowed.ravel()), 0)
    starts = cells[:-1].searchsorted(np.arange(0, allowed.size + 1, n_options))
    n_allowed = lengths_of(starts)
    drawn = cells.take(starts[:-1] + _below(seeds, n_allowed))
    return np.where(n_allowed > 0, drawn % n_options, -1)


def _below(bits: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """Random bits as whole numbers from 0 up to, but not including, the limits."""
    return ((bits >> 32) * limits.astype(np.uint64) >> 32).view(np.int64)
