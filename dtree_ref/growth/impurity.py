"""Entropy and Gini impurity in a form that running sums can keep exactly.

Both depend on a group only through its size n and the sum of one term for each class count c:

    n * entropy = n log n - sum(c log c)        n * gini = n - sum(c * c) / n

The terms come from a table of integers (fixed point, for entropy). Adding and removing them
leaves no rounding error, so equal groups get equal scores however they were reached.
"""

from dataclasses import dataclass

import numpy as np

# Gains this close are a tie.
TIE = 1e-9


@dataclass(frozen=True)
class Impurity:
    gini: bool
    terms: np.ndarray  # (rows + 1,) the term for each possible count
    unit: float  # what `cost` returns for one row with an impurity of 1

    @classmethod
    def up_to(cls, n_rows: int, *, gini: bool) -> "Impurity":
        counts = np.arange(n_rows + 1)
        if gini:
            return cls(gini, counts * counts, 1.0)
        terms = counts * np.log2(np.maximum(counts, 1))
        unit = 2.0 ** (60 - int(terms[-1]).bit_length())
        return cls(gini, np.rint(terms * unit).astype(np.int64), unit)

    def term(self, counts: np.ndarray) -> np.ndarray:
        return counts * counts if self.gini else self.terms.take(counts, mode="clip")

    def cost(self, sizes: np.ndarray, term_sums: np.ndarray) -> np.ndarray:
        """Size times impurity, for groups that are not empty."""
        return sizes - term_sums / sizes if self.gini else self.term(sizes) - term_sums

    def cost_of_counts(self, counts: np.ndarray) -> np.ndarray:
        """The cost of each row of a (groups, classes) array."""
        return self.cost(np.maximum(counts.sum(axis=1), 1), self.term(counts).sum(axis=1))
