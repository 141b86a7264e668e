"""Columns of numbers for this lesson's cases."""

import numpy as np
from numpy.random import Generator

from autograder.checking import Case, case
from autograder.exercises.groups import labels_of


def column(*parts: list | float, note: str = "") -> Case:
    """A case whose lists become arrays."""
    return case(*(np.array(part) if isinstance(part, list) else part for part in parts), note=note)


def values_of(rng: Generator, rows: int) -> np.ndarray:
    """Shuffled whole numbers or quarters, with repeats and at least four distinct values."""
    distinct = rng.choice(np.arange(-6, 30), size=max(4, rows - 3), replace=False)
    values = rng.permutation(np.concatenate([distinct, rng.choice(distinct, rows - len(distinct))]))
    return values / 4 if rng.random() < 0.5 else values


def column_to_cut(rng: Generator) -> Case:
    """Values, labels and a threshold with rows on both sides, half the time equal to a value."""
    values = values_of(rng, int(rng.integers(7, 12)))
    # Two rows or more on each side: `if not side` reads the array [0] as empty, unlike the list.
    threshold = float(rng.choice(np.unique(values)[2:-1])) - float(rng.choice([0, 0.125]))
    return case(values, labels_of(rng, len(values)), threshold)
