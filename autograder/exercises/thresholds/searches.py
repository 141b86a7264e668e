"""Recognise a search for the best threshold from its results, however it breaks ties."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from autograder.checking import Symptom, Trial, always, any_of, same
from dtree_ref import candidate_thresholds, threshold_gain
from dtree_ref.gain import TIE

Options = list[list[float]]  # each [threshold, score]
Search = Callable[[np.ndarray, np.ndarray], Options]


def options(values: np.ndarray, labels: np.ndarray, thresholds: Any = None) -> Options:
    """Each threshold with its gain. By default the thresholds are the candidates."""
    thresholds = candidate_thresholds(values) if thresholds is None else thresholds
    return [[float(t), threshold_gain(values, labels, t)] for t in thresholds]


def tying(scored: Options, pick: Callable[..., float] = max) -> Options:
    best = pick((score for _, score in scored), default=0)
    return [option for option in scored if abs(option[1] - best) <= TIE]


def finds(*searches: Search, pick: Callable[..., float] = max) -> Symptom:
    """Every result is among the best that one of these searches would find."""

    def found(trial: Trial, search: Search) -> bool:
        best = tying(search(*trial.args), pick)
        # A search whose best so far starts at 0 finds nothing unless some score beats that.
        if found_nothing(trial):
            return not best or (pick is max and best[0][1] <= TIE)
        return any(_is_option(trial, option) for option in best)

    one_fits = any_of(*(always(partial(found, search=search)) for search in searches))
    return lambda trials: not all(map(found_nothing, trials)) and one_fits(trials)


def _is_option(trial: Trial, option: list[float]) -> bool:
    """The option's threshold, with either the search's score or its true gain."""
    (values, labels), threshold = trial.args, option[0]
    return same(trial.returned, option) or same(
        trial.returned, [threshold, threshold_gain(values, labels, threshold)]
    )


def found_nothing(trial: Trial) -> bool:
    returned = trial.returned
    is_blank = returned is None or (isinstance(returned, list) and returned[:1] == [None])
    return trial.outcome.finished and is_blank


def among(candidates: Callable[[np.ndarray], Any]) -> Search:
    return lambda values, labels: options(values, labels, candidates(values))


def scored_by(score: Callable[..., float]) -> Search:
    return lambda values, labels: [
        [t, score(labels, labels[values < t], labels[values >= t])]
        for t in candidate_thresholds(values).tolist()
    ]


def at_label_changes(*, ties_by_label: bool, skip_equals: bool) -> Search:
    def search(values: np.ndarray, labels: np.ndarray) -> Options:
        rows = list(zip(values.tolist(), labels.tolist(), strict=True))
        rows.sort(key=lambda row: row if ties_by_label else row[:1])
        thresholds = [
            (low + high) / 2
            for (low, first), (high, second) in pairwise(rows)
            if first != second and not (skip_equals and low == high)
        ]
        return options(values, labels, thresholds)

    return search
