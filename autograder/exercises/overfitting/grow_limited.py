from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from autograder.checking import Case, Exercise, Fault, Mistake, Trial, case
from autograder.exercises.group_symptoms import raises
from autograder.exercises.grown_trees import (
    GROWING_MISTAKES,
    LIMIT_MISTAKES,
    Limits,
    growing_mistakes,
    tree_fault,
)
from autograder.exercises.tables import random_table, table
from dtree_ref import Node, grow_tree

_NO_LIMIT = "no limit on depth"


def grow_limited(X: pd.DataFrame, y: np.ndarray, max_depth: int | None, min_leaf: int = 1) -> Node:
    return grow_tree(X, y, max_depth=max_depth, min_samples_leaf=min_leaf)


def _accept(args: tuple[Any, ...], returned: Node, expected: Node) -> Fault | None:
    X, y, *limits = args
    return tree_fault(X, y, returned, expected, Limits(*limits))


def _in_a_line(labels: list[Any], *limits: int | None, note: str = "") -> Case:
    return case(*table(labels, study=range(1, len(labels) + 1)), *limits, note=note)


def _generate(rng: np.random.Generator) -> Case:
    X, y = random_table(rng, rows=int(rng.integers(8, 12)))
    return case(X, y, int(rng.integers(1, 4)), int(rng.integers(1, 3)))


def _min_leaf_only_at_root(trials: Sequence[Trial]) -> bool:
    return all(
        "min_leaf_ignored" in trial.fault.causes and "is the root" not in trial.fault.why
        for trial in trials
        if trial.fault
    )


EXERCISE = Exercise(
    name="grow_limited",
    right=grow_limited,
    examples=[
        _in_a_line(["pass", "pass"], 2),
        _in_a_line(["fail", "pass"], 1),
        _in_a_line(["fail", "pass", "pass"], 0),
        _in_a_line([0, 1, 0], 1),
        _in_a_line([0, 1, 0, 1, 0, 1], 2),
        _in_a_line([3, 7, 12, 40], 2),
        _in_a_line([0, 1, 1], 3, 2),
        _in_a_line([0, 1, 1, 1], 3, 2),
        _in_a_line([0, 0, 1, 1], 3, 2),
        _in_a_line([0, 0, 0, 0, 1, 2, 2, 2], 3, 2),
        _in_a_line([0, 0, 0, 1, 1, 1, 1, 0], 3, 3),
        case(*table([0, 1, 1, 0], room=["hall", "hall", "lab", "lab"], sleep=[5, 8, 5, 8]), 2),
    ],
    edge_cases=[
        _in_a_line([0, 1, 0, 1], None, note=_NO_LIMIT),
        case(*table([1, 0, 1], study=[2, 2, 2]), 2, note="rows that no question can tell apart"),
    ],
    generate=_generate,
    generated=4,
    accept=_accept,
    mistakes=[
        Mistake(
            "none_as_number",
            "`max_depth` may be None, for no limit. None cannot be compared with a number or have "
            "1 taken from it, so test for it first, and pass it on as it is.",
            when=raises(r"TypeError: .*('NoneType' and 'int'|'int' and 'NoneType')"),
        ),
        Mistake(
            "min_leaf_not_passed_on",
            "Your root respects `min_leaf`, and the nodes below it do not. A call that leaves "
            "out an argument gets its default.",
            when=_min_leaf_only_at_root,
        ),
        *growing_mistakes("splits_pure", "stops_at_zero_gain"),
        *LIMIT_MISTAKES,
        *(m for m in GROWING_MISTAKES if m.id not in ("splits_pure", "stops_at_zero_gain")),
    ],
    hints=[
        "This is the grower of lesson 4 with one more reason to stop. Think of `max_depth` as the "
        "number of questions that may still be asked on the way down.",
        "Make a leaf if the labels are all alike, no questions are left to spend, or "
        "`best_question` finds none. Otherwise grow each branch from its rows, with one question "
        "fewer to spend.",
        "None is not 0, and nothing can be subtracted from it. Work out the branches' limit on a "
        "line of its own, and pass `min_leaf` along too.",
    ],
)
