from collections.abc import Callable
from functools import reduce
from itertools import permutations
from math import log, log2, log10

import numpy as np

from autograder.checking import (
    Exercise,
    Mistake,
    Symptom,
    Trial,
    Trials,
    always_among,
    every_failure,
    gives,
    is_undefined,
)
from autograder.exercises.entropy.scores import (
    EDGE_CASES,
    EXAMPLES,
    counts_of,
    shares_of,
    summing_mistakes,
)
from autograder.exercises.groups import mixed_group
from autograder.exercises.narrow_labels import NARROW_LABELS, classes_in
from dtree_ref import entropy, gini


def _terms(shares: list[float]) -> list[float]:
    return [-share * log2(share) for share in shares]


def _over(amounts: list[int], total: int) -> float:
    return sum(_terms([amount / total for amount in amounts]))


def _surprises(labels: np.ndarray) -> float:
    return -sum(log2(share) for share in shares_of(labels))


def _in_either_order(version: Callable[[list[float]], float]) -> Symptom:
    """A version whose result depends on the order in which it meets the shares."""
    return always_among(lambda labels: [version(list(s)) for s in permutations(shares_of(labels))])


def _sign_flipped_each_time(shares: list[float]) -> float:
    return reduce(lambda total, term: term - total, _terms(shares), 0.0)


def _is_empty(trial: Trial) -> bool:
    return not classes_in(trial)


def _log_of_zero(trial: Trial) -> bool:
    refused = "domain error" in trial.outcome.error_text or "positive" in trial.outcome.error_text
    return refused or is_undefined(trial)


def _only_rounded(trials: Trials) -> bool:
    return all(trial.returned == round(trial.returned, 5) for trial in trials)


def _slightly_out(trials: Trials) -> bool:
    return all(abs(t.returned - t.expected) < 0.01 for t in trials) and not _only_rounded(trials)


def _even_groups_only(trials: Trials) -> bool:
    pairs = [trial for trial in trials if classes_in(trial) == {0, 1}]
    uneven = [trial for trial in pairs if trial.expected < 1]
    if any(trial.fault for trial in pairs if trial not in uneven):
        return False
    # Rounding, or a constant 1, also leaves a half-and-half group right.
    return all(t.fault for t in uneven) and not _only_rounded(uneven)


EXERCISE = Exercise(
    name="entropy",
    right=entropy,
    examples=EXAMPLES,
    edge_cases=EDGE_CASES,
    generate=mixed_group,
    mistakes=[
        Mistake(
            "natural_log",
            "Your results are all 0.693 times the right ones, which is the mark of the natural "
            "logarithm. A bit is one yes-or-no answer: which base counts those?",
            like=lambda labels: entropy(labels) * log(2),
        ),
        Mistake(
            "log_base_ten",
            "Your results are all 0.301 times the right ones, which is the mark of the base-10 "
            "logarithm. Each bit halves the possibilities: which base counts halvings?",
            like=lambda labels: entropy(labels) * log10(2),
        ),
        Mistake(
            "base_follows_group",
            "The base of your logarithm changes with the group: it is the number of classes, or "
            "of labels. A bit is the same size for every group, so entropy can exceed 1.",
            when=gives(
                lambda labels: entropy(labels) / log2(len(set(labels))),
                lambda labels: entropy(labels) / log2(len(labels)),
            ),
        ),
        Mistake(
            "minus_missing",
            "Your results have the right size, but are negative. The logarithm of a share is "
            "below zero and a surprise is above it: turn the sign round exactly once.",
            like=lambda labels: -entropy(labels),
        ),
        Mistake(
            "unweighted",
            "You take each class's surprise as if every class were equally common. Entropy is "
            "an average over the labels: how often does each surprise happen?",
            when=gives(
                _surprises,
                lambda labels: -_surprises(labels),
                lambda labels: _surprises(labels) / len(set(labels)),
            ),
        ),
        Mistake(
            "averaged_twice",
            "Your results are the right ones divided by the number of classes or labels. "
            "Weighting by the shares has already made an average: there is nothing left to divide.",
            when=gives(
                lambda labels: entropy(labels) / len(set(labels)),
                lambda labels: entropy(labels) / len(labels),
            ),
        ),
        Mistake(
            "counts_not_shares",
            "You use a class's count where the formula has its share. Both the weight and the "
            "number inside the logarithm lie between 0 and 1.",
            when=gives(
                lambda labels: _over(counts_of(labels), 1),
                lambda labels: _over(counts_of(labels), 1) / len(labels),
                lambda labels: -_over(counts_of(labels), 1),
                lambda labels: -_over(counts_of(labels), 1) / len(labels),
                lambda labels: entropy(labels) * len(labels),
            ),
        ),
        *summing_mistakes(lambda shares: sum(_terms(shares))),
        Mistake(
            "counts_ignored",
            "You treat all the classes as equally common. A group of 9 and 1 should score less "
            "than one of 5 and 5: where do the counts come in?",
            when=gives(
                lambda labels: log2(len(set(labels))),
                lambda labels: _over([1] * len(set(labels)), len(labels)),
            ),
        ),
        Mistake(
            "class_skipped",
            "One class is missing from your total each time. Look at where your loop starts and "
            "stops.",
            when=_in_either_order(lambda shares: sum(_terms(shares[1:]))),
        ),
        Mistake(
            "sign_flipped_in_loop",
            "The sign of your whole total turns round at every class. Turn round each term, or "
            "the total once, after the loop.",
            when=_in_either_order(_sign_flipped_each_time),
        ),
        Mistake(
            "log_of_the_sum",
            "You add up first and take one logarithm at the end. Each class has a surprise of its "
            "own: check where your brackets close.",
            like=lambda labels: -log2(1 - gini(labels)),
        ),
        Mistake(
            "log_arguments_swapped",
            "You take the logarithm of 2, with the share as its base. `math.log` wants the number "
            "first and the base second.",
            like=lambda labels: -sum(share * log(2, share) for share in shares_of(labels)),
        ),
        Mistake(
            "starts_from_one",
            "Your results are all exactly 1 too high. Entropy has no 1 in front of its sum: does "
            "your total start from 0?",
            like=lambda labels: 1 + entropy(labels),
        ),
        Mistake(
            "gini_instead",
            "That is Gini impurity, which comes later in the lesson. Entropy uses a logarithm.",
            like=gini,
        ),
        Mistake(
            "share_replaced_by_log",
            "You multiply each logarithm by itself. Has the variable that held the share been "
            "overwritten with its logarithm, before its use as the weight?",
            when=always_among(
                lambda labels: [s * sum(log2(p) ** 2 for p in shares_of(labels)) for s in (1, -1)]
            ),
        ),
        Mistake(
            "undefined_name",
            "That line uses a name that does not exist yet. Check its spelling, and that you have "
            "run the lesson's first cell. The logarithm's full name is `np.log2` or `math.log2`.",
        ),
        Mistake(
            "empty_group",
            "An empty group holds no surprise, so it scores 0.0. Deal with it before anything is "
            "divided by its size, which is zero.",
            when=every_failure(_is_empty),
        ),
        Mistake(
            "log_of_zero",
            "A class with no labels has a share of 0, which has no logarithm. It is never drawn, "
            "so it adds nothing: leave it out of the sum. (If the class does have labels, has "
            "`//` cut its share to 0?)",
            when=every_failure(lambda t: _log_of_zero(t) or (_is_empty(t) and t.outcome.error)),
        ),
        Mistake(
            "pure_not_zero",
            "When every label is the same, nothing that you draw can surprise you. Does your "
            "code treat a group of one class specially? The formula needs no help with it.",
            when=every_failure(lambda trial: len(classes_in(trial)) <= 1),
        ),
        Mistake(
            "small_number_added",
            "Your results are very slightly out. If you add a tiny number to keep the logarithm "
            "away from zero, take it out: a class that is in the group never has a share of 0.",
            when=_slightly_out,
        ),
        *NARROW_LABELS,
        Mistake(
            "even_groups_only",
            "Yours is right for a half-and-half group, and wrong for an uneven one. Each term "
            "needs its own class's share twice. Is a share overwritten before its last use, or "
            "swapped with another?",
            when=_even_groups_only,
        ),
    ],
    hints=[
        "Entropy is the average surprise of one label drawn from the group.",
        "Get each class's share. Turn each share into a surprise, weight it by that same share, "
        "and add them up.",
        "A loop over a dict gives its keys, and the shares are its `.values()`. `np.log2` of a "
        "share is never above zero, so a surprise needs its sign turned round.",
    ],
)
