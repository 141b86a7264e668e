from collections.abc import Callable
from operator import ge, gt, le, lt

import numpy as np

from autograder.checking import Exercise, Mistake, always, every_failure, gives
from autograder.exercises.thresholds.columns import column, column_to_cut

Sides = dict[bool, np.ndarray]


def split_at(values: np.ndarray, labels: np.ndarray, threshold: float) -> Sides:
    return _asking(lt, ge)(values, labels, threshold)


def _asking(false: Callable[..., np.ndarray], true: Callable[..., np.ndarray]) -> Callable:
    return lambda values, labels, t: {
        False: labels[false(values, t)],
        True: labels[true(values, t)],
    }


def _sorted_rows(values: np.ndarray, labels: np.ndarray, threshold: float) -> Sides:
    order = np.argsort(values, kind="stable")
    return split_at(values[order], labels[order], threshold)


def _first_with_value(values: np.ndarray, labels: np.ndarray, threshold: float) -> Sides:
    return split_at(values, labels[[values.tolist().index(v) for v in values]], threshold)


EXERCISE = Exercise(
    name="split_at",
    right=split_at,
    examples=[
        column([1, 2, 3], ["no", "no", "yes"], 2.5),
        column([1, 2, 3], ["no", "yes", "yes"], 2),
        column([9, 1, 5, 2], ["a", "b", "c", "c"], 4.5),
        column([4, 4, 0, 7], [0, 1, 0, 1], 4),
        column([0.5, -1.5, -0.001, 2.0], [7, 3, 12, 3], 0),
    ],
    edge_cases=[
        column([1, 2], ["no", "yes"], 5, note="no row reaches the threshold"),
        column([1, 2], ["no", "yes"], 0, note="every row reaches the threshold"),
    ],
    generate=column_to_cut,
    mistakes=[
        Mistake(
            "equal_rows_vanish",
            "A row whose value equals the threshold lands on neither side. Every row must go "
            "down exactly one branch.",
            like=_asking(lt, gt),
        ),
        Mistake(
            "equal_rows_doubled",
            "A row whose value equals the threshold lands on both sides. What is the exact "
            "opposite of 'at least'?",
            like=_asking(le, ge),
        ),
        Mistake(
            "equal_goes_below",
            "A row whose value equals the threshold lands under False. The question is 'at "
            "least the threshold?', and for that row the answer is yes.",
            like=_asking(le, gt),
        ),
        Mistake(
            "sides_swapped",
            "Your low values are under True and your high ones under False. Each key is the "
            "answer to 'is the value at least the threshold?'.",
            when=gives(_asking(ge, lt), _asking(gt, le)),
        ),
        Mistake(
            "values_returned",
            "You return each side's values. The values decide where a row goes, but it is the "
            "row's label that we want back.",
            like=lambda values, labels, threshold: split_at(values, values, threshold),
        ),
        Mistake(
            "positions_returned",
            "You return the rows' positions. Go one step further, to the labels at them.",
            like=lambda values, labels, t: split_at(values, np.arange(len(values)), t),
        ),
        Mistake(
            "answers_returned",
            "You return each row's yes-or-no answer. Use those answers to pick out labels.",
            like=lambda values, labels, t: {False: values < t, True: values >= t},
        ),
        Mistake(
            "rows_reordered",
            "The right labels are on each side, but in order of value. Keep the rows' own order.",
            like=_sorted_rows,
        ),
        Mistake(
            "label_found_by_value",
            "Rows with equal values all get the first one's label. Looking a value up finds only "
            "its first row: walk along the values and the labels together.",
            like=_first_with_value,
        ),
        Mistake(
            "one_list_for_both",
            "Both sides hold every label. Are the two keys sharing one list?",
            like=lambda values, labels, threshold: {False: labels, True: labels},
        ),
        Mistake(
            "empty_side_left_out",
            "A side with no rows is missing from your dict. Both keys should always be there.",
            like=lambda *args: {key: side for key, side in split_at(*args).items() if len(side)},
        ),
        Mistake(
            "other_keys",
            "Your dict has other keys than the two asked for. They are Python's own False and "
            "True, without quotes.",
            when=always(lambda t: len(t.returned.keys()) == 2 and True not in t.returned),
        ),
        Mistake(
            "pair_returned",
            "You return the two sides as a pair. Put them in a dict, each under its answer.",
            when=every_failure(lambda t: isinstance(t.returned, list) and len(t.returned) == 2),
        ),
    ],
    hints=[
        "Each row answers one question about its value. Its label is filed under that answer.",
        "Start with two empty sides. Walk along the values and labels together, and add each "
        "label to one side. Or let NumPy answer for all the rows at once.",
        "Comparing an array with a number gives an array of True and False. Such an array in "
        "square brackets picks out the rows marked True, and `~` turns it into its opposite.",
    ],
)
