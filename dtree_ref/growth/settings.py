"""The user's choices for growing, checked and turned into plain counts."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from dtree_ref.growth.purity import Purity
from dtree_ref.growth.table import Table

CRITERIA = ("entropy", "gini", "gain_ratio")


@dataclass(frozen=True)
class Settings:
    purity: Purity
    use_ratio: bool
    max_depth: int
    min_split: int
    min_leaf: int
    n_drawn: int

    @classmethod
    def checked(
        cls,
        table: Table,
        criterion: Any,
        max_depth: Any,
        min_samples_split: Any,
        min_samples_leaf: Any,
        max_features: Any,
    ) -> "Settings":
        """Take the parameters as scikit-learn spells them, or raise ValueError."""
        if criterion not in CRITERIA:
            raise ValueError(f"criterion must be one of {CRITERIA}, not {criterion!r}.")
        n = table.n_rows
        min_leaf = _row_count("min_samples_leaf", min_samples_leaf, 1, n)
        min_split = _row_count("min_samples_split", min_samples_split, 2, n)
        depth = n if max_depth is None else whole_number("max_depth", max_depth, 0)
        return cls(
            purity=Purity.up_to(n, gini=criterion == "gini"),
            use_ratio=criterion == "gain_ratio",
            max_depth=depth if table.n_features else 0,
            min_split=max(min_split, 2 * min_leaf),
            min_leaf=min_leaf,
            n_drawn=_feature_count(max_features, len(table.schema.features)),
        )


def whole_number(name: str, value: Any, least: int) -> int:
    if not _is_whole(value) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def _row_count(name: str, value: Any, least: int, n_rows: int) -> int:
    if _is_share(value):
        return max(least, math.ceil(value * n_rows))
    if _is_whole(value) and value >= least:
        return int(value)
    raise ValueError(
        f"{name} must be a whole number, {least} or more, or a share of the rows "
        f"between 0 and 1, not {value!r}."
    )


def _feature_count(value: Any, n_features: int) -> int:
    if value is None:
        return n_features
    if value == "sqrt":
        return max(1, math.isqrt(n_features))
    if value == "log2":
        return max(1, n_features.bit_length() - 1)
    if _is_share(value):
        return max(1, int(value * n_features))
    if _is_whole(value) and value >= 1:
        return min(int(value), n_features)
    raise ValueError(
        "max_features must be None, 'sqrt', 'log2', a whole number, 1 or more, or a share of "
        f"the features between 0 and 1, not {value!r}."
    )


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _is_share(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, Integral) and 0 < float(value) <= 1
