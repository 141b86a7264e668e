from collections.abc import Callable
from functools import partial
from typing import Any

from numpy.random import Generator

from autograder.checking import (
    Case,
    Exercise,
    Mistake,
    Symptom,
    Trial,
    always,
    case,
    every_failure,
    gives,
    only_raises,
    raised,
    raises,
)
from autograder.exercises.recursion.choose_branch import READING_SLIPS, Row
from autograder.exercises.recursion.given_trees import (
    AGES,
    COLOUR,
    FROST,
    HOURS,
    LADDER,
    LEAF,
    OUTLOOK,
    TOWN,
    WALKING_SLIPS,
    WIND,
)
from autograder.exercises.tables import random_row, random_tree
from dtree_ref import Node, decision_path, predict_one
from dtree_ref.node import walk
from dtree_ref.walking import branch_key


def _tree_and_row(rng: Generator) -> Case:
    return case(random_tree(rng, int(rng.integers(3, 8))), random_row(rng))


def _choosing(number_key: Callable[[Node, float], Any]) -> Callable[[Node, Row], Any]:
    """A version that has its own way to answer a question about a number."""

    def version(tree: Node, row: Row) -> Any:
        while tree.branches:
            value = row[tree.feature]
            key = value if tree.threshold is None else number_key(tree, value)
            if key not in tree.branches:
                break
            tree = tree.branches[key]
        return tree.label

    return version


def _at_least(node: Node, value: float) -> bool:
    return branch_key(node, {node.feature: value})


def _label_after(tree: Node, row: Row, steps: int) -> Any:
    return decision_path(tree, row)[: steps + 1][-1].label


def _path(trial: Trial) -> list[Node]:
    return decision_path(*trial.args)


def _is_unseen(trial: Trial) -> bool:
    return bool(_path(trial)[-1].branches)


def _on_unseen(shows_it: Callable[[Trial], object]) -> Symptom:
    return every_failure(lambda trial: _is_unseen(trial) and shows_it(trial))


def _guesses_from_below(trial: Trial) -> bool:
    return trial.returned in [visit.node.label for visit in walk(_path(trial)[-1])[1:]]


def _gives_last_key(trial: Trial) -> bool:
    asked = _path(trial)[:-1]
    return not asked or trial.returned == branch_key(asked[-1], trial.args[1])


def _asks_root_again(tree: Node, row: Row) -> Any:
    node = tree
    while node.branches and branch_key(tree, row) in node.branches:
        node = node.branches[branch_key(tree, row)]
    return node.label


EXERCISE = Exercise(
    name="predict_one",
    right=predict_one,
    examples=[
        case(LEAF, {"hours": 6}),
        case(HOURS, {"hours": 6}),
        case(HOURS, {"age": 20, "hours": 4.49}),
        case(TOWN, {"town": "York"}),
        case(OUTLOOK, {"wind": "strong", "outlook": "rain"}),
        case(OUTLOOK, {"outlook": "overcast", "wind": "strong"}),
        case(AGES, {"age": 3, "hours": 1}),
        case(AGES, {"age": 8, "hours": 4}),
        case(COLOUR, {"colour": "green", "age": 1, "shape": "flat"}),
        case(LADDER, {"km": 7}),
    ],
    edge_cases=[
        case(HOURS, {"hours": 4.5}, note="a value equal to the threshold"),
        case(FROST, {"degrees": -3}, note="a threshold of zero"),
        case(WIND, {"wind": "gale"}, note="a value that has no branch"),
        case(OUTLOOK, {"outlook": "snow", "wind": "weak"}, note="a value that has no branch"),
        case(OUTLOOK, {"outlook": "rain", "wind": "gale"}, note="no branch at the second node"),
        case(COLOUR, {"colour": "pink", "age": 1}, note="a value that has no branch"),
        case(COLOUR, {"colour": "red", "shape": "bent"}, note="no branch at the second node"),
    ],
    generate=_tree_and_row,
    generated=6,
    mistakes=[
        Mistake(
            "result_dropped",
            "A single leaf works, and anything taller gives None. When a function calls itself, "
            "the inner call's result comes back to the outer call, which must return it in turn.",
            like=lambda tree, row: None if tree.branches else tree.label,
        ),
        Mistake(
            "never_leaves_root",
            "You always give the root's label. Every node has a label, so having one does not "
            "make it a leaf. Do you move down, and read the label of the node where you end?",
            like=lambda tree, row: tree.label,
        ),
        Mistake(
            "one_step_only",
            "You follow one branch and stop. What you find there may be another question: keep "
            "going for as long as the node has branches.",
            like=partial(_label_after, steps=1),
        ),
        Mistake(
            "steps_run_out",
            "Short walks are right, and a long one ends early. No number of steps is enough for "
            "every tree, and a feature can be asked about again: go on until the walk ends.",
            when=gives(
                lambda tree, row: _label_after(tree, row, len(row)),
                *(partial(_label_after, steps=steps) for steps in range(2, 6)),
            ),
        ),
        Mistake(
            "one_step_short",
            "You give the label of the last node that asked a question, not of the leaf below it.",
            like=lambda tree, row: decision_path(tree, row)[-2:][0].label,
        ),
        Mistake(
            "wrong_question_asked",
            "You put the root's question at every step. After a move, the question is that of the "
            "node you have moved to.",
            like=_asks_root_again,
        ),
        Mistake(
            "text_node_as_leaf",
            "You stop at the first question about text. Its threshold is None, like a leaf's, so "
            "the threshold cannot tell them apart. What does only a leaf lack?",
            like=lambda tree, row: next(
                node.label for node in decision_path(tree, row) if node.threshold is None
            ),
        ),
        Mistake(
            "node_returned",
            "You return a Node. The prediction is the label of the node where the row ends.",
            when=every_failure(lambda trial: trial.returned in _path(trial)),
        ),
        Mistake(
            "key_returned",
            "You return the key of the last branch that the row takes. The prediction is the "
            "label of the node that this branch leads to.",
            when=always(_gives_last_key),
        ),
        Mistake(
            "equal_goes_low",
            "A value that equals the threshold goes down your False branch. The tree was grown "
            'by asking "at least this much?", and predicting has to ask the same.',
            like=_choosing(lambda node, value: _at_least(node, value) and value != node.threshold),
        ),
        Mistake(
            "sides_swapped",
            "At questions about numbers you take the opposite branch. True is for values at or "
            "above the threshold.",
            like=_choosing(lambda node, value: not _at_least(node, value)),
        ),
        Mistake(
            "zero_threshold",
            "A threshold of 0 is being taken for no threshold, as Python counts both 0 and None "
            "as false. Your `choose_branch` already gets this right.",
            when=every_failure(lambda trial: trial.args[0].threshold == 0),
        ),
        Mistake(
            "branch_by_position",
            "You take the first branch for False and the second for True. A dict can hold them in "
            "either order, so pick a branch by its key.",
            like=_choosing(lambda node, value: list(node.branches)[_at_least(node, value)]),
        ),
        Mistake(
            "number_as_key",
            "You look for a branch keyed by the row's number itself, find none, and stop. A "
            "number has to be compared with the threshold first, which `choose_branch` does.",
            like=_choosing(lambda node, value: value),
        ),
        Mistake(
            "value_tested_not_key",
            "You stop at questions about numbers, as if the row had no branch there. When you test "
            "whether a branch exists, test the key, not the row's own value.",
            like=_choosing(lambda node, value: _at_least(node, value) if value in (0, 1) else None),
        ),
        Mistake(
            "false_taken_for_no_branch",
            "You stop whenever the answer to a question is False. That is a key like any other: "
            "test whether the key is in the branches, not whether it is true.",
            like=_choosing(lambda node, value: _at_least(node, value) or None),
        ),
        Mistake(
            "number_not_compared",
            "You use the row's number as a key, and the only keys at that node are False and "
            "True. Compare it with the threshold first, as `choose_branch` does.",
            when=only_raises(r"KeyError: -?[\d.]+$"),
        ),
        Mistake(
            "unseen_crashes",
            "This row has a value that the node has no branch for. Ask whether the branch exists "
            "before you follow it: the node has an answer of its own for such a row.",
            when=_on_unseen(lambda trial: trial.outcome.error),
        ),
        Mistake(
            "unseen_never_ends",
            "When no branch fits the row, your loop stays at the same node for ever. That is a "
            "second way for the walk to end.",
            when=_on_unseen(lambda trial: trial.outcome.stopped),
        ),
        Mistake(
            "unseen_gets_none",
            "A row that fits no branch gets None from you. The node where it is stuck holds the "
            "best guess that there is.",
            when=_on_unseen(lambda trial: trial.returned is None),
        ),
        Mistake(
            "unseen_gets_root",
            "A row that gets stuck lower down is given the root's label. The node where it got "
            "stuck knows more about it: use that one's.",
            like=lambda tree, row: (
                tree.label if decision_path(tree, row)[-1].branches else predict_one(tree, row)
            ),
        ),
        Mistake(
            "unseen_gets_fixed_class",
            "A row that fits no branch gets the same answer from you in every tree. A tree can "
            "have any classes, so take the answer from the node where the row is stuck.",
            when=lambda trials: (
                _on_unseen(lambda trial: trial.outcome.finished)(trials)
                and len({repr(trial.returned) for trial in trials if _is_unseen(trial)}) == 1
            ),
        ),
        Mistake(
            "unseen_takes_a_branch",
            "A row that fits no branch is given an answer from one of the branches anyway. It "
            "should stop where it is, and take that node's own label.",
            when=_on_unseen(_guesses_from_below),
        ),
        Mistake(
            "leaf_not_noticed",
            "You reach a leaf and ask its question, but a leaf has none: its feature is None. "
            "A leaf's `branches` is an empty dict, which is not the same as None.",
            when=raises(r"KeyError: None$"),
        ),
        Mistake(
            "label_converted",
            "You turn the label into a number or into text. Labels can be either, so hand back "
            "the one that the node holds, as it is.",
            when=every_failure(
                lambda trial: (
                    trial.returned == str(trial.expected)
                    or raised(trial, r"ValueError: (could not convert string|invalid literal)")
                )
            ),
        ),
        *READING_SLIPS,
        *WALKING_SLIPS,
    ],
    hints=[
        "Do what your finger does on the drawing: stay on one node at a time, and move down until "
        "you can go no further.",
        "Keep the current node in a variable. While it has branches, get the row's key from "
        "`choose_branch` and move to that branch. At the end, give the current node's label.",
        "There are two ways to finish: the node has no branches, or the key is not `in` them. "
        "Both give the label of the node that you are on, which may not be the root.",
    ],
)
