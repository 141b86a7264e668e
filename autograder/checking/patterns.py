"""Mistakes that can be made in any exercise, recognised from the results alone."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.checking.arithmetic import not_from_the_input, wrong_arithmetic
from autograder.checking.compare import in_form_of, is_number, kind_of, same, side_by_side
from autograder.checking.declaration import Exercise, Mistake, Trial, Trials
from autograder.checking.plain import Unordered
from autograder.checking.showing import size_of
from autograder.checking.symptoms import every_failure, has_cause, is_telling

_LABEL_PARAMETERS = ("labels", "y", "truth")
_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    **{name: f"import {name}" for name in ("numpy", "pandas", "math", "collections", "itertools")},
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict")},
}

NO_ROWS = Mistake(
    "no_rows",
    "Yours goes wrong only when there are no rows. The task says what to return then. Does your "
    "code count on there being a first row, or give back something else?",
    when=every_failure(
        lambda t: (
            t.case.edge
            and any(isinstance(argument, np.ndarray) and not argument.size for argument in t.args)
        )
    ),
)


def python_slip(exercise: Exercise, trials: Trials) -> Mistake | None:
    """A slip that is certain from its symptom, whatever the exercise."""
    return next(_slips(exercise, trials), None)


def borrowing(trials: Trials) -> Mistake | None:
    """The answer works on the notebook's data. That would not go wrong on edge cases alone."""
    name = trials[0].outcome.borrowed
    if not name.isidentifier() or not any(t.fault and not t.case.edge for t in trials):
        return None
    return Mistake(
        "notebook_variable",
        f"Your function reads `{name}`, which is not one of its arguments. It belongs to the "
        "notebook, and stays the same whatever the call is given. Which argument do you mean?",
    )


def general_mistake(exercise: Exercise, trials: Trials) -> Mistake | None:
    for find in (
        _wrong_form,
        _wrong_kind,
        wrong_arithmetic,
        not_from_the_input,
        _wrong_items,
        _too_narrow,
    ):
        if mistake := next(find(exercise, trials), None):
            return mistake
    return None


def _slips(exercise: Exercise, trials: Trials) -> Iterator[Mistake]:
    failures = [trial.outcome for trial in trials if trial.fault]
    errors = {outcome.error for outcome in failures}
    error, text = (errors.pop(), failures[0].error_text) if len(errors) == 1 else ("", "")
    missing = re.match(r"name '(\w+)'", text)
    if error == "NameError" and missing and missing[1] in _IMPORTS:
        yield Mistake(
            "not_imported",
            f"`{missing[1]}` has not been imported. Run the lesson's first cell, and if that does "
            f"not bring it in, put `{_IMPORTS[missing[1]]}` above your function.",
        )
    if error == "NameError":
        yield Mistake(
            "undefined_name",
            "That line uses a name that does not exist yet. Check its spelling, and that you have "
            "run the cell that defines or imports it.",
        )
    if error == "UnboundLocalError":
        yield Mistake(
            "unset_variable",
            "That line reads a variable before your function has given it a value. Does it need "
            "a starting value? If it shares its name with a function that you call, rename it.",
        )
    if error == "TypeError" and re.match(rf"{exercise.name}\(\) (takes|missing)", text):
        yield Mistake(
            "wrong_arguments",
            f"A call of {exercise.name} and its `def` line disagree on the number of arguments. "
            "Keep the `def` line that you were given, and pass each argument in any call of yours.",
        )
    if all(has_cause(trial, "argument_changed") for trial in trials if trial.fault):
        yield Mistake(
            "argument_changed",
            "Whoever calls your function still needs what they passed in. Work on a copy, or "
            "build something new: `sorted(a)` does, for example, while `a.sort()` alters `a`.",
        )
    if all(trial.outcome.finished and trial.returned is None for trial in trials):
        if all(outcome.printed for outcome in failures):
            yield Mistake(
                "printed_not_returned",
                "Your function prints, but returns nothing. `print` shows a value to you; only "
                "`return` hands it to the code that called the function.",
            )
        yield Mistake(
            "nothing_returned",
            "Your function returns None on every case. Either it reaches its end without meeting "
            "`return` and a value, or what it returns was None all along. If it calls itself, "
            "the result of that call needs a `return` too.",
        )


def _wrong_form(exercise: Exercise, trials: Trials) -> Iterator[Mistake]:
    failures = [trial for trial in trials if trial.fault]
    if not all(trial.outcome.finished for trial in failures):
        return
    if all(trial.returned is None for trial in failures):
        yield Mistake(
            "return_missed",
            "Some cases come back as None, and the rest are right. Follow this call through your "
            "code: does the way that it takes end in a `return` with a value?",
        )
    if all(same(trial.returned, [trial.expected]) for trial in trials):
        yield Mistake(
            "wrapped", "The right result is there, but inside a list or array. Return it by itself."
        )
    if all(repr(trial.returned) == "<function>" for trial in trials):
        yield Mistake(
            "not_called",
            "You return a function, not its result. Is a pair of brackets missing after its name?",
        )
    if all(isinstance(trial.returned, Unordered) for trial in trials):
        yield Mistake("set_returned", "You return a set, which keeps no order and no repeats.")
    if is_telling(trials) and all(map(_adds_up_to_the_result, trials)):
        yield Mistake(
            "terms_not_added", "You return the separate terms, and they are right. Add them up."
        )


def _adds_up_to_the_result(trial: Trial) -> bool:
    terms = trial.returned
    return (
        isinstance(terms, list) and all(map(is_number, terms)) and same(sum(terms), trial.expected)
    )


def _wrong_kind(exercise: Exercise, trials: Trials) -> Iterator[Mistake]:
    failures = [trial for trial in trials if trial.fault]
    if not all(trial.outcome.finished for trial in failures):
        return
    wholes = [(in_form_of(trial.returned, trial.expected), trial.expected) for trial in failures]
    parts = [pair for whole in wholes for pair in side_by_side(*whole) if not same(*pair)]
    for verb, pairs in (("You return", wholes), ("Your result holds", parts)):
        kinds = {(kind_of(theirs), kind_of(ours)) for theirs, ours in pairs}
        if len(kinds) == 1 and len(set(kind := kinds.pop())) == 2:
            yield Mistake(
                "wrong_kind",
                f"{verb} {kind[0]} where the task asks for {kind[1]}. "
                "Compare your result with the example in the docstring.",
            )


def _wrong_items(exercise: Exercise, trials: Trials) -> Iterator[Mistake]:
    lists = [trial for trial in trials if isinstance(trial.expected, list)]
    if len(lists) < 3 or any(trial.fault and trial not in lists for trial in trials):
        return

    def always(rule: Callable[[list[Any]], list[Any]]) -> bool:
        return all(same(trial.returned, rule(trial.expected)) for trial in lists)

    if always(lambda items: items[::-1]):
        yield Mistake("reversed", "You return the right items in the opposite order.")
    for end, rest in (("last", slice(-1)), ("first", slice(1, None))):
        if all(same(trial.returned, trial.expected[rest]) for trial in lists):
            yield Mistake(
                f"{end}_missing",
                f"Each result lacks its {end} item. Look at the two ends of your loop or slice.",
            )
    if always(lambda items: items[:1]):
        yield Mistake(
            "returned_early",
            "Each result holds only its first item. Is your `return` inside the loop?",
        )


def _too_narrow(exercise: Exercise, trials: Trials) -> Iterator[Mistake]:
    for position, name in enumerate(exercise.parameters):
        if name not in (*_LABEL_PARAMETERS, "values"):
            continue
        columns = [list(trial.args[position]) for trial in trials]
        if name in _LABEL_PARAMETERS:
            if _fails_just_when(trials, [any(isinstance(v, str) for v in c) for c in columns]):
                yield Mistake(
                    "number_labels_only",
                    "Yours is right when the labels are numbers, and goes wrong when they are "
                    "text. A label is only a name: it cannot be added up or used as a position.",
                )
            if _fails_just_when(trials, [len(set(column)) > 2 for column in columns]):
                yield Mistake(
                    "two_classes_only",
                    "Yours is right with two classes, and goes wrong with three or more. "
                    "Let the labels tell you which classes there are.",
                )
        if _fails_just_when(trials, [column != sorted(column) for column in columns]):
            yield Mistake(
                "sorted_input_only",
                f"Yours is right when `{name}` is in ascending order, and goes wrong when it is "
                "not. Rows can come in any order.",
            )


def _fails_just_when(trials: Trials, conditions: list[bool]) -> bool:
    """Every failure meets the condition, and enough cases on both sides make that telling."""
    meeting = [trial for trial, met in zip(trials, conditions, strict=True) if met]
    others = [trial for trial, met in zip(trials, conditions, strict=True) if not met]
    failures = sum(trial.fault is not None for trial in meeting)
    if len(others) < 3 or any(trial.fault for trial in others):
        return False
    # Cases that meet a condition tend to be the larger ones, and size may be what goes wrong.
    largest_right = max(size_of(trial.args) for trial in others)
    small_one_fails = any(t.fault and size_of(t.args) <= largest_right for t in meeting)
    return small_one_fails and failures >= max(3, 0.75 * len(meeting))
