import numpy as np

from autograder.checking import Exercise, Mistake, every_failure, gives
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


def _squares(labels: np.ndarray) -> list[float]:
    return [share**2 for share in shares_of(labels)]


def _over(amounts: list[int], total: float) -> float:
    return 1 - sum((amount / total) ** 2 for amount in amounts)


EXERCISE = Exercise(
    name="gini",
    right=gini,
    examples=EXAMPLES,
    edge_cases=EDGE_CASES,
    generate=mixed_group,
    mistakes=[
        Mistake(
            "one_minus_each",
            "You subtract from 1 once for each class, so your result can exceed 1, which no "
            "chance can. Find the whole chance of a match first, and subtract once.",
            like=lambda labels: sum(1 - square for square in _squares(labels)),
        ),
        Mistake(
            "purity",
            "That is the chance that two draws match, which measures purity. Impurity is the "
            "chance that they differ.",
            like=lambda labels: sum(_squares(labels)),
        ),
        Mistake(
            "square_misplaced",
            "Every group scores 0, as happens when the shares are added up before they are "
            "squared, or never squared: shares always add up to 1. Square each one first.",
            like=lambda labels: 0.0,
        ),
        Mistake(
            "doubled_not_squared",
            "Every group scores -1, as happens when each share is doubled. In Python one star "
            "multiplies, and two stars raise to a power.",
            like=lambda labels: -1.0,
        ),
        Mistake(
            "counts_not_shares",
            "You square a count where the formula squares a share. The whole share, count over "
            "size, goes inside the square.",
            when=gives(
                lambda labels: _over(counts_of(labels), 1),
                lambda labels: _over(counts_of(labels), len(labels) ** 0.5),
            ),
        ),
        Mistake(
            "only_size_squared",
            "Only the size of the group is being squared. Python does `**` before `/`, so the "
            "share needs brackets round it.",
            like=lambda labels: 1 - 1 / len(labels),
        ),
        *summing_mistakes(
            lambda shares: _over(shares, 1), lambda shares: sum(p * (1 - p) for p in shares)
        ),
        Mistake(
            "squares_averaged",
            "You average the squared shares. A match can happen in any one of the classes, so "
            "their chances add up.",
            when=gives(
                lambda labels: 1 - np.mean(_squares(labels)),
                lambda labels: 1 - sum(_squares(labels)) / len(labels),
            ),
        ),
        Mistake(
            "squared_too_late",
            "You subtract each share from 1 and square what is left. It is the share itself that "
            "is squared: the chance of drawing that class twice.",
            when=gives(
                lambda labels: sum((1 - share) ** 2 for share in shares_of(labels)),
                lambda labels: 1 - sum((1 - share) ** 2 for share in shares_of(labels)),
            ),
        ),
        Mistake(
            "square_missing",
            "You add up 1 minus each share, which only counts the classes. Where is the chance of "
            "drawing the same class twice?",
            like=lambda labels: len(set(labels)) - 1,
        ),
        Mistake(
            "squares_added",
            "You add the chance of a match to 1. A chance cannot exceed 1: look at the signs.",
            like=lambda labels: 1 + sum(_squares(labels)),
        ),
        Mistake(
            "not_put_back",
            "That is the chance that two draws differ when the first is kept out. Here it is put "
            "back, so both draws have the same shares.",
            like=lambda labels: gini(labels) * len(labels) / (len(labels) - 1),
        ),
        Mistake(
            "shares_multiplied",
            "You multiply the shares of different classes together. A match is the same class "
            "twice, so each share is multiplied by itself.",
            when=gives(
                lambda labels: np.prod(shares_of(labels)),
                lambda labels: 1 - np.prod(shares_of(labels)),
            ),
        ),
        Mistake(
            "majority_error",
            "That is how often a guess of the majority is wrong. Gini impurity uses the share of "
            "every class, squared.",
            like=lambda labels: 1 - max(shares_of(labels)),
        ),
        Mistake(
            "entropy_instead",
            "That is the entropy. Gini impurity has no logarithm in it.",
            like=entropy,
        ),
        Mistake(
            "empty_group",
            "An empty group has no shares to square and no size to divide by, so the formula "
            "does not give the 0.0 that the task asks for. It needs a line of its own.",
            when=every_failure(lambda trial: not classes_in(trial)),
        ),
        Mistake(
            "pure_not_zero",
            "When every label is the same, two draws never differ. Does your code treat a group "
            "of one class specially, or expect a second class?",
            when=every_failure(lambda trial: len(classes_in(trial)) <= 1),
        ),
        *NARROW_LABELS,
    ],
    hints=[
        "It is easier to find the chance that two draws match. They differ the rest of the time.",
        "Get the shares. Square each one, add up the squares, and take that total away from 1.",
        "An empty group has no shares, so the total is 0 and the formula gives 1. Test the "
        "length of `labels` first.",
    ],
)
