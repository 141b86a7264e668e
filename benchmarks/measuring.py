"""Time one model on one table, in a process of its own so that its memory can be told apart."""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from sklearn import ensemble, tree
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from benchmarks.tables import encode_text
from dtree_ref import estimators

Clock = Callable[[], float]


@dataclass(frozen=True)
class Trial:
    library: str  # "dtree_ref", "scikit-learn" or "ydf"
    table: Path
    criterion: str
    n_trees: int | None  # None for a single tree
    n_jobs: int = 1
    clock: Clock = time.perf_counter


@dataclass(frozen=True)
class Result:
    fit: float  # seconds
    predict: float
    megabytes: float  # how far fitting raised the process's peak memory


def add_clock_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cpu-time",
        dest="clock",
        action="store_const",
        const=time.process_time,
        default=time.perf_counter,
        help="time one-job runs by processor time, which is steadier on a busy machine",
    )


def best_time(call: Callable[[], Any], clock: Clock, budget: float = 0.6) -> float:
    """The fastest of as many runs, up to 20, as start within the budget."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 20:
        start = clock()
        call()
        times.append(clock() - start)
    return min(times)


def measure(trial: Trial) -> Result:
    context = get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_measure_here, trial).result()


def _measure_here(trial: Trial) -> Result:
    X, y = joblib.load(trial.table)
    model, clock = _make_model(trial, X), trial.clock
    model.fit(X[:: len(y) // 200], y[:: len(y) // 200])  # Loads the code that a first call needs.
    before, start = _peak_megabytes(), clock()
    model.fit(X, y)
    fit, megabytes = clock() - start, _peak_megabytes() - before
    if fit < 1:
        fit = min(fit, best_time(lambda: model.fit(X, y), clock))
    return Result(fit, best_time(lambda: model.predict(X), clock, budget=0.2), megabytes)


def _make_model(trial: Trial, X: Any) -> Any:
    if trial.library == "ydf":
        return _YdfForest(trial)
    ours = trial.library == "dtree_ref"
    options = {"criterion": trial.criterion, "random_state": 0}
    if trial.n_trees is None:
        model = (estimators if ours else tree).DecisionTreeClassifier(**options)
    else:
        forest = (estimators if ours else ensemble).RandomForestClassifier
        model = forest(trial.n_trees, n_jobs=trial.n_jobs, **options)
    if ours or not isinstance(X, pd.DataFrame):
        return model
    return make_pipeline(encode_text(OneHotEncoder(handle_unknown="ignore")), model)


class _YdfForest:
    """YDF's forest with exact splits by entropy, grown to full depth."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial

    def fit(self, X: Any, y: Any) -> None:
        import ydf

        self.model = ydf.RandomForestLearner(
            label="label",
            num_trees=self.trial.n_trees,
            max_depth=-1,
            min_examples=1,
            num_candidate_attributes=int(X.shape[1] ** 0.5),
            compute_oob_performances=False,
            num_threads=self.trial.n_jobs,
        ).train(pd.DataFrame(X).rename(columns=str).assign(label=y), verbose=0)

    def predict(self, X: Any) -> None:
        self.model.predict(pd.DataFrame(X).rename(columns=str), num_threads=self.trial.n_jobs)


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)
