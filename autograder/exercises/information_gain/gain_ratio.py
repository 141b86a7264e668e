from collections.abc import Callable
from math import log, log2

import numpy as np

from autograder.checking import Exercise, Mistake, Trial, always, every_failure, gives, is_undefined
from autograder.exercises.groups import mixed_split
from autograder.exercises.information_gain.branches import EDGE_CASES, EXAMPLES, remaining_entropy
from dtree_ref import class_counts, entropy, gain_ratio, information_gain


def _gain_over(divisor: Callable[[np.ndarray, np.ndarray], float]) -> Callable[..., float]:
    def version(values: np.ndarray, labels: np.ndarray) -> float:
        by = divisor(values, labels)
        return information_gain(values, labels) / by if by else 0.0

    return version


def _divides_by_entropy_of_sizes(trial: Trial) -> bool:
    divisor = entropy(list(class_counts(trial.args[0]).values()))
    return not divisor or abs(trial.returned * divisor - information_gain(*trial.args)) < 1e-6


EXERCISE = Exercise(
    name="gain_ratio",
    right=gain_ratio,
    examples=EXAMPLES,
    edge_cases=EDGE_CASES,
    generate=mixed_split,
    generated=5,
    mistakes=[
        Mistake(
            "divided_by_label_entropy",
            "You divide by the entropy of the labels, which is the same for every question and "
            "so changes no ranking. The split information is about how the rows are spread "
            "over the branches.",
            like=_gain_over(lambda values, labels: entropy(labels)),
        ),
        Mistake(
            "branch_sizes_ignored",
            "Your divisor depends only on how many branches there are. The split information "
            "also depends on their sizes: 9 and 1 cost less than 5 and 5.",
            when=gives(
                _gain_over(lambda values, labels: len(set(values))),
                _gain_over(lambda values, labels: log2(len(set(values)))),
            ),
        ),
        Mistake(
            "sizes_as_labels",
            "You hand `entropy` the branches' sizes or shares, and it treats those numbers as "
            "labels. It does its own counting, so it needs one item for each row.",
            when=always(_divides_by_entropy_of_sizes),
        ),
        Mistake(
            "other_divisor",
            "You divide by the number of rows, its logarithm, or the entropy that is left. The "
            "split information measures how the rows are spread over the branches.",
            when=gives(
                _gain_over(lambda values, labels: len(values)),
                _gain_over(lambda values, labels: log2(len(values))),
                _gain_over(remaining_entropy),
                lambda v, labels: information_gain(v, labels) / remaining_entropy(v, labels),
            ),
        ),
        Mistake(
            "divisor_padded",
            "You add 1 to the split information, which changes every result. Deal with a zero by "
            "itself, and leave the other cases alone.",
            like=_gain_over(lambda values, labels: entropy(values) + 1),
        ),
        Mistake(
            "not_divided",
            "That is the plain information gain. It has not yet been divided by anything.",
            like=information_gain,
        ),
        Mistake(
            "split_information_only",
            "That is the split information, which is only the bottom of the fraction.",
            like=lambda values, labels: entropy(values),
        ),
        Mistake(
            "upside_down",
            "Your fraction is upside down. We want the bits gained for each bit that is asked.",
            when=always(lambda t: t.expected <= 1e-6 or abs(t.returned * t.expected - 1) < 1e-6),
        ),
        Mistake(
            "not_a_division",
            "You have the right two numbers, but multiply or subtract them. A ratio divides.",
            when=gives(
                lambda values, labels: information_gain(values, labels) * entropy(values),
                lambda values, labels: information_gain(values, labels) - entropy(values),
            ),
        ),
        Mistake(
            "remaining_for_gain",
            "The entropy that is left has got into your fraction in place of the gain or of the "
            "split information. If you subtract on the same line, check the brackets.",
            when=gives(
                lambda values, labels: remaining_entropy(values, labels) / entropy(values),
                lambda v, labels: entropy(labels) - remaining_entropy(v, labels) / entropy(v),
            ),
        ),
        Mistake(
            "split_information_units",
            "Your results are all the right ones times -1 or 1.44. The split information is an "
            "entropy like any other: positive, and in bits.",
            when=gives(
                _gain_over(lambda values, labels: -entropy(values)),
                _gain_over(lambda values, labels: entropy(values) * log(2)),
            ),
        ),
        Mistake(
            "divides_by_zero",
            "When every row goes down the same branch, the split information is 0, and nothing "
            "can be divided by that. Look for this case before you divide.",
            when=every_failure(lambda t: len(set(t.args[0])) == 1 and is_undefined(t)),
        ),
        Mistake(
            "one_branch_not_zero",
            "A question with one branch tells you nothing, so it should score 0.0 and never be "
            "preferred to another.",
            when=every_failure(lambda t: len(set(t.args[0])) == 1 and t.outcome.finished),
        ),
    ],
    hints=[
        "The ratio is what a question tells you about the label, over all that it tells you.",
        "Find the split information. If it is zero, you are done. Otherwise divide the gain by it.",
        "`entropy` does not know what its argument means: it will measure the mix of any array. "
        "Which array says what branch each row takes?",
    ],
)
