from collections.abc import Callable

import numpy as np

from autograder.checking import Exercise, Mistake, always, gives
from autograder.exercises.groups import group, mixed_group
from dtree_ref import running_counts


def _each(change: Callable[[np.ndarray], object]) -> Callable[[np.ndarray], dict]:
    """The right result, with each class's counts changed."""
    return lambda labels: {label: change(n) for label, n in running_counts(labels).items()}


def _marks(counts: np.ndarray) -> np.ndarray:
    return np.diff(counts, prepend=0)


def _streaks(counts: np.ndarray) -> np.ndarray:
    return counts - np.maximum.accumulate(counts * (1 - _marks(counts)))


def _carried_over(trial_counts: dict) -> bool:
    """Each class starts counting from the total of the classes before it."""
    rows = max(map(len, trial_counts.values()))
    return len(trial_counts) > 1 and max(counts[-1] for counts in trial_counts.values()) == rows


EXERCISE = Exercise(
    name="running_counts",
    right=running_counts,
    examples=[
        group("no", "yes", "no"),
        group("no", "no", "yes"),
        group(0, 0, 1, 1),
        group(1, 0, 1, 1),
        group(7, 3, 3, 7),
        group("b", "a", "c", "a"),
    ],
    edge_cases=[group("yes", "yes", note="a single class"), group(note="no rows")],
    generate=mixed_group,
    mistakes=[
        Mistake(
            "row_itself_left_out",
            "Your counts run one row behind. Item i should include row i itself: count the row "
            "first, and write the count down afterwards.",
            like=_each(lambda counts: counts - _marks(counts)),
        ),
        Mistake(
            "leading_zero",
            "Each list starts with an extra 0. There should be exactly one item for each row.",
            like=_each(lambda counts: [0, *counts]),
        ),
        Mistake(
            "not_added_up",
            "You mark the rows that have each class, which is the first half. Now each item "
            "needs to hold the total of the marks up to there.",
            like=_each(_marks),
        ),
        Mistake(
            "totals_only",
            "You give only each class's final total. We need the count as it stood after each row.",
            when=gives(
                _each(lambda counts: counts[-1]), _each(lambda counts: [counts[-1]] * len(counts))
            ),
        ),
        Mistake(
            "other_rows_skipped",
            "A class's count is written down only at its own rows. At any other row it stays as "
            "it was, and still needs writing down.",
            when=gives(
                _each(lambda counts: counts[_marks(counts) > 0]),
                _each(lambda counts: counts * _marks(counts)),
            ),
        ),
        Mistake(
            "starts_when_seen",
            "A class's list begins only when that class first appears. The rows before that "
            "need an item too.",
            like=_each(lambda counts: counts[counts > 0]),
        ),
        Mistake(
            "other_classes_counted",
            "Under each class you count the rows that do not have it.",
            like=_each(lambda counts: np.arange(1, len(counts) + 1) - counts),
        ),
        Mistake(
            "count_resets",
            "A count drops to 0 at a row of another class. A running count never goes down.",
            like=_each(_streaks),
        ),
        Mistake(
            "labels_sorted",
            "You count the labels in sorted order. Take the rows in the order that they come.",
            like=lambda labels: running_counts(np.sort(labels)),
        ),
        Mistake(
            "from_the_far_end",
            "You count what is still to come. Item i should count from the start up to row i.",
            when=gives(
                _each(lambda counts: counts[-1] - counts),
                _each(lambda counts: counts[-1] - counts + _marks(counts)),
            ),
        ),
        Mistake(
            "shares",
            "You give shares. The task asks for plain counts, which can be subtracted later.",
            when=gives(
                _each(lambda counts: counts / len(counts)),
                _each(lambda counts: counts / np.arange(1, len(counts) + 1)),
            ),
        ),
        Mistake(
            "last_row_missing",
            "Each list is one item short: the last row is never counted.",
            like=_each(lambda counts: counts[:-1]),
        ),
        Mistake(
            "one_list_for_all",
            "Every class has the very same list. `dict.fromkeys`, or a list made once before "
            "the loop, gives all the keys one list to share.",
            when=always(
                lambda t: len(t.returned) > 1 and len({*map(tuple, t.returned.values())}) == 1
            ),
        ),
        Mistake(
            "count_carried_over",
            "Each class carries on from where the one before it stopped. Start every class's "
            "count afresh.",
            when=always(lambda t: _carried_over(t.returned)),
        ),
    ],
    hints=[
        "Think of one tally for each class. After every row, you write down where all the "
        "tallies stand.",
        "Take one class at a time. Mark each row 1 if it has that class and 0 if not, then keep "
        "a running total of the marks.",
        "`np.cumsum` turns an array into its running totals, and it counts True as 1.",
    ],
)
