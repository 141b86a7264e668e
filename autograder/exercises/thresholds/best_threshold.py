from collections.abc import Callable, Sequence
from math import ceil, floor
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checking import Case, Exercise, Fault, Mistake, Trial, case, every_failure, same
from autograder.exercises.groups import labels_of
from autograder.exercises.thresholds.columns import column, values_of
from autograder.exercises.thresholds.searches import (
    Options,
    among,
    at_label_changes,
    finds,
    found_nothing,
    options,
    scored_by,
    tying,
)
from autograder.exercises.thresholds.symptoms import (
    SORT_RETURNS_NONE,
    When,
    always,
    any_of,
    raises,
)
from autograder.exercises.thresholds.wrong_cuts import WRONG_CANDIDATES, WRONG_GAINS, distinct
from dtree_ref import best_threshold, entropy


def _worth_cutting(rng: Generator) -> Case:
    while True:
        values = values_of(rng, int(rng.integers(6, 11)))
        labels = labels_of(rng, len(values))
        if (best := best_threshold(values, labels)) and best[1] > 0.01:
            return case(values, labels)


def _accept(args: tuple[Any, ...], returned: Any, expected: Any) -> Fault | None:
    if same(returned, expected) or any(same(returned, best) for best in tying(options(*args))):
        return None
    return Fault()


def _from_best(result: Callable[[list[float], Options], Any]) -> When:
    """Every result is made in this way from a best option and the list of all the options."""

    def shows(trial: Trial) -> bool:
        scored = options(*trial.args)
        return not scored or any(same(trial.returned, result(b, scored)) for b in tying(scored))

    return always(shows)


def _at(position: int) -> When:
    """The threshold is always that at one end of the candidates, or of those that gain anything."""

    def shows(trial: Trial, floor: float) -> bool:
        thresholds = [t for t, gain in options(*trial.args) if gain > floor]
        if not thresholds or found_nothing(trial):
            return not thresholds
        return same(trial.returned[0], thresholds[position])

    return any_of(always(lambda t: shows(t, -1)), always(lambda t: shows(t, 1e-9)))


def _until_first_drop(values: np.ndarray, labels: np.ndarray) -> Options:
    scored = options(values, labels)
    drops = (i for i in range(1, len(scored)) if scored[i][1] < scored[i - 1][1])
    return scored[: next(drops, len(scored))]


def _on_data_values(trials: Sequence[Trial]) -> bool:
    found = [trial for trial in trials if not found_nothing(trial)]
    return len(found) > len(trials) / 2 and all(t.returned[0] in distinct(t.args[0]) for t in found)


def _rounded_with(rounding: Callable[[float], float]) -> When:
    return _from_best(lambda best, _: [rounding(best[0]), best[1]])


def _cuts_repeats(trials: Sequence[Trial]) -> bool:
    failures = [trial for trial in trials if trial.fault and len(trial.args[0]) > 1]
    return bool(failures) and all(list(t.args[0]).count(t.returned[0]) > 1 for t in failures)


_SEARCH_MISTAKES = [
    Mistake(
        "returned_early",
        "You always return the first candidate that you consider. Is your `return` inside the "
        "loop? The best is known only once all have been tried.",
        when=any_of(_at(0), finds(lambda values, labels: options(values, labels)[:1])),
    ),
    Mistake(
        "best_not_updated",
        "You end up with the last candidate that gains anything, whether or not it is the best. "
        "When one beats the best so far, both the threshold and the gain need remembering. "
        "(If you use `max` on pairs, it compares their first items.)",
        when=_at(-1),
    ),
    Mistake(
        "lowest_gain",
        "You pick the candidate that gains least. A good question leaves little entropy behind, "
        "so its gain is high.",
        when=any_of(
            finds(options, pick=min),
            finds(lambda v, y: [[t, entropy(y) - gain] for t, gain in options(v, y)]),
        ),
    ),
    Mistake(
        "end_candidate_skipped",
        "Yours goes wrong when the best candidate is at one end of the list. Look at where your "
        "loop starts and stops.",
        when=finds(lambda v, y: options(v, y)[1:], lambda v, y: options(v, y)[:-1]),
    ),
    Mistake(
        "stops_at_first_peak",
        "You stop as soon as the gain falls. The curve can dip and then climb higher, so every "
        "candidate needs trying.",
        when=finds(_until_first_drop),
    ),
    Mistake(
        "label_changes_only",
        "You try a cut only where the label changes from one sorted row to the next. When equal "
        "values have different labels, that can miss the best gap. Try every candidate.",
        when=finds(
            *(
                at_label_changes(ties_by_label=by_label, skip_equals=skip)
                for by_label in (False, True)
                for skip in (False, True)
            )
        ),
    ),
    Mistake(
        "labels_not_sorted_along",
        "Your results fit a column whose values were sorted while its labels stayed put. Each "
        "label must stay with its own value.",
        when=finds(lambda values, labels: options(np.sort(values), labels)),
    ),
    Mistake(
        "middle_of_column",
        "You cut at the middle of the column, whatever the labels are. The best cut may be far "
        "from the middle: let the gain choose.",
        when=finds(among(lambda v: [np.mean(v)]), among(lambda v: [np.median(v)])),
    ),
]

_RESULT_MISTAKES = [
    Mistake(
        "pair_swapped",
        "Both numbers are right, but the threshold should come first and its gain second.",
        when=_from_best(lambda best, _: best[::-1]),
    ),
    Mistake(
        "half_the_pair",
        "That is one of the two numbers. Return the threshold and its gain together.",
        when=any_of(_from_best(lambda best, _: best[0]), _from_best(lambda best, _: best[1])),
    ),
    Mistake(
        "position_returned",
        "The gain is right, but with it comes the best candidate's position in the list, not "
        "the threshold at that position.",
        when=_from_best(lambda best, scored: [scored.index(best), best[1]]),
    ),
    Mistake(
        "position_in_values",
        "The gain is right, but you look its position up among the values. It is a position in "
        "the list of candidates.",
        when=always(
            lambda t: any(
                same(t.returned, [t.args[0].tolist()[options(*t.args).index(best)], best[1]])
                for best in tying(options(*t.args))
            )
        ),
    ),
    Mistake(
        "last_gain_returned",
        "The threshold is right, but the gain is the last one that you worked out. Return the "
        "gain that belongs to the best threshold.",
        when=_from_best(lambda best, scored: [best[0], scored[-1][1]]),
    ),
    Mistake(
        "remaining_entropy",
        "The threshold is right, but the second number is the entropy left after the question. "
        "The gain is how much has gone.",
        when=finds(lambda v, y: [[t, entropy(y) - gain] for t, gain in options(v, y)], pick=min),
    ),
]

_EDGE_MISTAKES = [
    Mistake(
        "cuts_between_equals",
        "Your threshold sits on a value that is repeated, as if it could part a value from its "
        "twin. Cuts belong only in the gaps between distinct values.",
        when=_cuts_repeats,
    ),
    Mistake(
        "no_candidates",
        "When the values do not vary there is no candidate, and so no best one. The result is "
        "then a plain None, not a pair.",
        when=every_failure(lambda t: t.expected is None),
    ),
    Mistake(
        "zero_gain_refused",
        "When every candidate gains 0, one of them is still the best. Could a gain of 0 beat the "
        "value that your search starts from? None is only for a column with no candidates.",
        when=every_failure(lambda t: t.expected is None or t.expected[1] == 0),
    ),
    Mistake(
        "compared_with_none",
        "You compare a gain with None, or look inside None. Before the first candidate there is "
        "no best so far, and that needs handling.",
        when=raises("TypeError", "and 'NoneType'", "'NoneType' and", "not subscriptable"),
    ),
]

EXERCISE = Exercise(
    name="best_threshold",
    right=best_threshold,
    examples=[
        column([3, 4], ["no", "yes"]),
        column([0, 10], [0, 1]),
        column([1, 2, 3], [0, 0, 1]),
        column([1, 2, 3], ["no", "yes", "yes"]),
        column([1, 10, 2], [0, 1, 1]),
        column([1, 1, 2], [0, 1, 1]),
        column([1, 2, 2], [0, 0, 1]),
        column([1, 2, 3, 4], [0, 0, 1, 0]),
        column([16, 3, 8, 5, 9], ["c", "a", "b", "a", "c"]),
        column([0.5, -1.0, 0.25, -0.5, 0.75], [7, 3, 3, 3, 7]),
        column([-1, 1, 2], ["no", "yes", "yes"]),
        column([1, 2, 3, 4, 5, 6, 7], [1, 0, 0, 0, 1, 1, 1]),
    ],
    edge_cases=[
        column([5, 5], ["no", "yes"], note="all the values are equal"),
        column([5], ["no"], note="a single row"),
        column([1, 2], ["yes", "yes"], note="the only candidate gains nothing"),
        column([1, 1, 2, 2], [0, 1, 0, 1], note="a mixed group in which no cut gains anything"),
    ],
    generate=_worth_cutting,
    generated=6,
    accept=_accept,
    mistakes=[
        *_RESULT_MISTAKES,
        *_SEARCH_MISTAKES,
        *(
            Mistake(slip.id, slip.advice, when=finds(*map(among, slip.forms)))
            for slip in WRONG_CANDIDATES
            if slip.id in ("unsorted_midpoints", "rounded_threshold", "fixed_step")
        ),
        Mistake(
            "data_values",
            "Your threshold is one of the values. We cut midway between two neighbours, so that "
            "a new value in the gap goes with the one that it is nearer to.",
            when=_on_data_values,
        ),
        Mistake(
            "threshold_rounded_late",
            "The gain is right, but the threshold that you return has been rounded to a whole "
            "number, which can move rows to the other side.",
            when=any_of(*map(_rounded_with, (int, round, floor, ceil))),
        ),
        *(
            Mistake(slip.id, slip.advice, when=finds(*map(scored_by, slip.forms)))
            for slip in WRONG_GAINS
            if slip.id in ("unweighted", "plain_mean", "one_side_only", "gini_gain", "natural_log")
        ),
        *_EDGE_MISTAKES,
        SORT_RETURNS_NONE,
    ],
    hints=[
        "You have a function that lists the cuts and one that scores a cut. This one holds the "
        "contest.",
        "Get the candidates, and deal first with there being none. Then score each, and keep "
        "the highest gain together with the threshold that gave it.",
        "If you keep a best so far, start it below any possible gain, since 0 is possible. If "
        "you keep a list of gains, `np.argmax` gives the position of the highest.",
    ],
)
