from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.checking import Case, Exercise, Mistake, case, gives
from autograder.exercises.groups import labels_of
from dtree_ref import accuracy


def _pair(truth: Sequence[Any], predicted: Sequence[Any], note: str = "") -> Case:
    return case(np.array(truth), np.array(predicted), note=note)


def _generate(rng: np.random.Generator) -> Case:
    truth = labels_of(rng, int(rng.integers(5, 14)))
    return case(truth, np.where(rng.random(len(truth)) < 0.4, truth, rng.permutation(truth)))


def _hits(truth: np.ndarray, predicted: np.ndarray) -> int:
    return int((truth == predicted).sum())


def _mean_over_classes(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean([np.mean(predicted[truth == label] == label) for label in set(truth)]))


EXERCISE = Exercise(
    name="accuracy",
    right=accuracy,
    examples=[
        _pair(["pass", "fail", "fail"], ["pass", "fail", "pass"]),
        _pair(["fail", "pass"], ["fail", "pass"]),
        _pair(["paid", "unpaid"], ["unpaid", "paid"]),
        _pair([0, 0, 1, 1], [0, 1, 1, 1]),
        _pair([1, 0, 0, 0, 1], [0, 0, 0, 1, 1]),
        _pair([3, 7, 12, 7], [12, 7, 3, 3]),
        _pair([3, 3, 7, 7, 7], [3, 12, 3, 12, 12]),
    ],
    edge_cases=[_pair(["pass"], ["pass"], note="a single row")],
    generate=_generate,
    mistakes=[
        Mistake(
            "count_not_share",
            "You return how many rows are right. Eight right is good out of 10 and poor out of "
            "100: what turns a count into a share?",
            like=_hits,
        ),
        Mistake(
            "error_rate",
            "You return the share of rows that are wrong, which is the error. Accuracy is about "
            "the rows on which the two arrays agree.",
            like=lambda truth, predicted: 1 - accuracy(truth, predicted),
        ),
        Mistake(
            "all_or_nothing",
            "You give 1 when every row is right and 0 otherwise. Either the arrays are compared "
            "as wholes, or a division drops its fraction. Each right row should earn its part.",
            like=lambda truth, predicted: _hits(truth, predicted) // len(truth),
        ),
        Mistake(
            "matches_returned",
            "You return one True or False for each row. That is the first step: now boil them "
            "down to a single share.",
            like=lambda truth, predicted: truth == predicted,
        ),
        Mistake(
            "every_pair",
            "You compare every true label with every prediction, as two nested loops do, or a "
            "column against a row in NumPy. Each prediction belongs to just one true label.",
            like=lambda truth, predicted: np.mean(truth[:, None] == predicted),
        ),
        Mistake(
            "anywhere",
            "You count a label as right if it appears anywhere in the other array. It has to "
            "match at the same position.",
            when=gives(lambda a, b: np.isin(b, a).mean(), lambda a, b: np.isin(a, b).mean()),
        ),
        Mistake(
            "sorted_first",
            "Your results are those of sorting both arrays first, which parts each prediction "
            "from its row. Compare them in the order that they come.",
            like=lambda truth, predicted: accuracy(np.sort(truth), np.sort(predicted)),
        ),
        Mistake(
            "mean_over_classes",
            "You score each class and average those scores, so a rare class counts as much as a "
            "common one. Here every row counts the same.",
            like=_mean_over_classes,
        ),
        Mistake(
            "first_row_only",
            "Only the first row affects your count. Is the `return` inside the loop?",
            like=lambda truth, predicted: _hits(truth[:1], predicted[:1]) / len(truth),
        ),
        Mistake(
            "last_row_only",
            "Only the last row affects your count. Is the count set afresh on each pass of the "
            "loop, where it should be added to?",
            like=lambda truth, predicted: _hits(truth[-1:], predicted[-1:]) / len(truth),
        ),
        Mistake(
            "first_row_skipped",
            "The first row is never counted as right. Positions start at 0.",
            like=lambda truth, predicted: _hits(truth[1:], predicted[1:]) / len(truth),
        ),
        Mistake(
            "last_row_skipped",
            "The last row is never counted as right. `range` already stops one short of its end.",
            like=lambda truth, predicted: _hits(truth[:-1], predicted[:-1]) / len(truth),
        ),
        Mistake(
            "right_over_wrong",
            "You divide the right rows by the wrong ones. A share is a part of the whole.",
            like=lambda truth, guess: _hits(truth, guess) / (len(truth) - _hits(truth, guess)),
        ),
        Mistake(
            "every_row_counted",
            "You always return 1, so the wrong rows are counted along with the right ones. Do you "
            "count only the matches? `len` of a comparison counts each False as well as each "
            "True.",
            like=lambda truth, predicted: 1.0,
        ),
    ],
    hints=[
        "Mark the predictions as a teacher marks a test: how many are right, out of how many?",
        "Go through the two arrays side by side and count the positions at which they agree. "
        "Then divide by the number of rows.",
        "`==` between two arrays compares them position by position, and in a sum True counts "
        "as 1.",
    ],
)
