import numpy as np

from autograder.checking import Exercise, Mistake, case, every_failure, gives, raises
from autograder.exercises.thresholds.columns import column, values_of
from autograder.exercises.thresholds.wrong_cuts import WRONG_CANDIDATES, distinct, midpoints
from dtree_ref import candidate_thresholds

EXERCISE = Exercise(
    name="candidate_thresholds",
    right=candidate_thresholds,
    examples=[
        column([3, 4]),
        column([0, 10]),
        column([1, 2, 4]),
        column([1, 10, 2]),
        column([1, 1, 2]),
        column([16, 3, 8, 3]),
        column([0.5, -0.25, 0.25, 0.5]),
        column([0.0003, 0.00001, 0.00002]),
    ],
    edge_cases=[
        column([5, 5], note="all the values are equal"),
        column([5], note="a single row"),
        column([], note="no rows"),
    ],
    generate=lambda rng: case(values_of(rng, int(rng.integers(6, 12)))),
    mistakes=[
        *(Mistake(slip.id, slip.advice, when=gives(*slip.forms)) for slip in WRONG_CANDIDATES),
        Mistake(
            "cuts_between_equals",
            "When a value is repeated, you put a threshold between it and its twin. No threshold "
            "can part two equal values, so each value should be counted once.",
            when=gives(
                lambda values: midpoints(sorted(values.tolist())),
                lambda values: sorted(set(midpoints(sorted(values.tolist())))),
            ),
        ),
        Mistake(
            "wraps_round",
            "You have one threshold too many, midway between the smallest value and the largest. "
            "In Python, position -1 is the last item: where does your loop start?",
            when=gives(
                lambda values: midpoints(distinct(values)[-1:] + distinct(values)),
                lambda values: midpoints(distinct(values) + distinct(values)[:1]),
                lambda values: sorted(midpoints(distinct(values) + distinct(values)[:1])),
            ),
        ),
        Mistake(
            "every_other_gap",
            "You skip every other gap. A value in the middle has two neighbours, and belongs to "
            "two pairs.",
            like=lambda values: candidate_thresholds(values)[::2],
        ),
        Mistake(
            "middle_of_column",
            "You give one threshold, in the middle of the whole column. Each gap needs its own.",
            when=gives(
                lambda values: [np.mean(values)],
                lambda values: [np.median(values)],
                lambda values: [(min(values) + max(values)) / 2],
            ),
        ),
        Mistake(
            "not_halved",
            "You add each two neighbours, which gives twice their midpoint.",
            like=lambda values: 2 * candidate_thresholds(values),
        ),
        Mistake(
            "evenly_spaced",
            "Your thresholds are evenly spaced, wherever the values lie. Each should sit in the "
            "middle of one gap between neighbours.",
            when=lambda trials: (
                any(len(t.returned) > 3 for t in trials)
                and all(np.allclose(np.diff(t.returned, 2), 0) for t in trials)
            ),
        ),
        Mistake(
            "no_gap",
            "With fewer than two distinct values there is no gap to cut. The result is then an "
            "empty list or array.",
            when=every_failure(lambda t: len(set(t.args[0])) < 2),
        ),
        Mistake(
            "lists_joined",
            "Arithmetic on a whole list does not work item by item: `+` joins two lists, and `/` "
            "fails. Use an array, or take one pair of neighbours at a time.",
            when=raises("TypeError: .*for /: 'list'"),
        ),
        Mistake(
            "past_the_end",
            "Your code asks for an item beyond the end. The last value has no neighbour after it, "
            "so there is one gap fewer than there are distinct values.",
            when=raises("IndexError: .*out of (bounds|range)"),
        ),
    ],
    hints=[
        "Picture the values as dots on a ruler. You want the middle of each gap between dots.",
        "Drop the repeats and put what is left in order. Then pair each value with the next, "
        "and take each pair's mean.",
        "`np.unique` both drops repeats and sorts. An array without its last item lines up, pair "
        "by pair, with the same array without its first.",
    ],
)
