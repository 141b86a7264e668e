"""Invented exam results. The rule behind them is known, so a model can be held against it."""

from collections.abc import Callable

import numpy as np
import pandas as pd

UPSET_CHANCE = 0.15
Passes = Callable[[pd.DataFrame], pd.Series]


def enough_of_both(X: pd.DataFrame) -> pd.Series:
    """A rule that a tree of three leaves can state exactly."""
    return (X["study"] >= 3) & (X["sleep"] >= 6)


def enough_in_total(X: pd.DataFrame) -> pd.Series:
    """A sloping rule, which a tree can only follow in steps."""
    return X["study"] + X["sleep"] >= 11.5


def exam_results(
    rows: int, seed: int, passes: Passes = enough_of_both
) -> tuple[pd.DataFrame, np.ndarray]:
    """Hours of study and of sleep, and a result that goes against the rule 15% of the time.

    >>> X, y = exam_results(3, seed=0)
    >>> list(X.columns), len(y)
    (['study', 'sleep'], 3)
    """
    study, sleep, luck = np.random.default_rng(seed).random((rows, 3)).T
    X = pd.DataFrame({"study": 10 * study, "sleep": 3 + 7 * sleep}).round(1)
    return X, np.where(passes(X).to_numpy() != (luck < UPSET_CHANCE), "pass", "fail")
