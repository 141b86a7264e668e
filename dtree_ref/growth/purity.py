"""Entropy and Gini impurity in a form that running sums can keep exactly.

Both depend on a group only through its size n and the sum of one term for each class count c:

    -n * entropy = sum(c log c) - n log n        n - n * gini = sum(c * c) / n

Call either a group's purity. A question gains its branches' purities less their parent's.
The terms are integers (fixed point, for entropy), so adding and removing them leaves no
rounding error, and equal groups get equal scores however they were reached.
"""

from dataclasses import dataclass

import numpy as np

# Gains this close are a tie.
TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Purity:
    gini: bool
    c_log_c: np.ndarray  # (rows + 1,) for entropy, the term of each possible count
    unit: float  # the purity that one row brings to a gain of 1

    @classmethod
    def up_to(cls, n_rows: int, *, gini: bool) -> "Purity":
        if gini:
            return cls(gini, np.empty(0), 1.0)
        counts = np.arange(n_rows + 1)
        terms = counts * np.log2(np.maximum(counts, 1))
        unit = 2.0 ** (60 - int(terms[-1]).bit_length())
        return cls(gini, np.rint(terms * unit).astype(np.int64), unit)

    def term(self, counts: np.ndarray) -> np.ndarray:
        """Gini squares the counts in their own type, which `count_type` makes wide enough."""
        return counts * counts if self.gini else self.c_log_c.take(counts)

    def term_sums(self, counts: np.ndarray) -> np.ndarray:
        terms = self.term(counts)
        return np.add.reduce(terms, axis=0, dtype=terms.dtype)

    def of(self, sizes: np.ndarray, term_sums: np.ndarray) -> np.ndarray:
        """The purity of groups. For Gini, an empty group must be given a size of 1."""
        return term_sums / sizes if self.gini else term_sums - self.c_log_c.take(sizes)


def count_type(largest: int) -> type[np.signedinteger]:
    """The narrowest type that holds the square of a count."""
    return np.int32 if largest * largest < 2**31 else np.int64
