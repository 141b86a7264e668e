from collections.abc import Callable

import numpy as np

from autograder.checking import Exercise, Mistake, Trial, Trials, every_failure, gives, same
from autograder.exercises.groups import mixed_split
from autograder.exercises.information_gain.branches import (
    EDGE_CASES,
    EXAMPLES,
    TOO_NARROW,
    other_measure,
    remaining_entropy,
    weighting_mistakes,
    with_two_branches,
)
from dtree_ref import entropy, gain_ratio, gini, information_gain, split_labels


def _terms(values: np.ndarray, labels: np.ndarray, measure: Callable[..., float]) -> list[float]:
    groups = split_labels(values, labels).values()
    return [len(group) / len(labels) * measure(group) for group in groups]


def _second_branch_added(trial: Trial) -> bool:
    first, second = _terms(trial.args[0], trial.args[1], entropy)
    return same(abs(trial.returned - entropy(trial.args[1])), abs(first - second))


def _fixed_start(trials: Trials) -> bool:
    starts = [trial.returned + remaining_entropy(*trial.args) for trial in trials]
    return starts[0] > 0.01 and all(same(start, starts[0]) for start in starts)


EXERCISE = Exercise(
    name="information_gain",
    right=information_gain,
    examples=EXAMPLES,
    edge_cases=EDGE_CASES,
    generate=mixed_split,
    generated=5,
    mistakes=[
        Mistake(
            "remaining_instead",
            "That is the entropy left after the question, so a perfect question scores 0. The "
            "gain is how far the entropy has fallen: what was it before?",
            when=gives(
                remaining_entropy, lambda values, labels: -remaining_entropy(values, labels)
            ),
        ),
        Mistake(
            "subtracted_backwards",
            "Your results have the right size, but are negative. Which is the larger, the "
            "entropy before the question or after it?",
            like=lambda values, labels: -information_gain(values, labels),
        ),
        Mistake(
            "added",
            "You add the remaining entropy to the entropy before. A gain is a fall: look at the "
            "signs, and remember that `entropy` is already positive.",
            like=lambda values, labels: entropy(labels) + remaining_entropy(values, labels),
        ),
        Mistake(
            "starts_from_values",
            "You start from the entropy of `values`. What we are unsure of, before the question "
            "as well as after it, is the label.",
            like=lambda values, labels: entropy(values) - remaining_entropy(values, labels),
        ),
        Mistake(
            "roles_swapped",
            "For the entropy that is left, you split the values by the labels. Look at the order "
            "of the arguments in your call.",
            like=lambda values, labels: entropy(labels) - remaining_entropy(labels, values),
        ),
        Mistake(
            "fixed_start",
            "You start from the same entropy on every call, such as 1 bit or that of a whole "
            "table. Start from the entropy of the labels that this call was given.",
            when=_fixed_start,
        ),
        Mistake(
            "start_counted_for_each_branch",
            "The entropy before the question gets into your total once for every branch. Add up "
            "the branches first, and subtract once.",
            when=gives(
                lambda v, labels: len(set(v)) * entropy(labels) - remaining_entropy(v, labels),
                lambda v, labels: sum(
                    entropy(labels) - entropy(g) for g in split_labels(v, labels).values()
                ),
            ),
        ),
        Mistake(
            "brackets_missing",
            "One branch is subtracted and the other is added. The whole weighted sum is taken "
            "away: does it need brackets?",
            when=with_two_branches(_second_branch_added),
        ),
        Mistake(
            "measures_mixed",
            "You score the whole group with one measure and the branches with another. Use "
            "entropy for both.",
            when=gives(
                lambda values, labels: entropy(labels) - sum(_terms(values, labels, gini)),
                lambda values, labels: gini(labels) - remaining_entropy(values, labels),
            ),
        ),
        Mistake(
            "never_split",
            "You compare the entropy of the labels with that of the values. What matters is how "
            "the two go together: split the labels by the values.",
            like=lambda values, labels: entropy(labels) - entropy(values),
        ),
        Mistake(
            "ratio_instead",
            "You divide the fall in entropy by something. The gain is the fall itself, in bits.",
            when=gives(
                gain_ratio,
                lambda values, labels: information_gain(values, labels) / entropy(labels),
            ),
        ),
        other_measure(information_gain, lambda left, labels: gini(labels) - left),
        *weighting_mistakes(lambda left, labels: entropy(labels) - left),
        Mistake(
            "no_gain_mishandled",
            "A question that tells you nothing is still a question, and gains 0. Do not treat it "
            "specially, and never test a gain with `== 0`: rounding can leave a trace behind.",
            when=every_failure(lambda t: t.case.edge and not t.outcome.changed),
        ),
        *TOO_NARROW,
    ],
    hints=[
        "The gain compares how unsure you were before the question with how unsure you are after.",
        "You have a function for each of the two. Call both, and take one from the other.",
        "Before the question the rows are all in one group, so that entropy needs only the labels.",
    ],
)
