"""Mistakes that can be made in any exercise, recognised from the results alone."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from autograder.checking.compare import in_form_of, is_number, kind_of, same
from autograder.checking.declaration import Exercise, Mistake, Trials
from autograder.checking.plain import Unordered
from autograder.checking.symptoms import has_cause

Pairs = list[tuple[float, float]]  # each number returned, with the right one
_LABEL_PARAMETERS = ("labels", "y", "truth")


def python_slip(exercise: Exercise, trials: Trials) -> Mistake | None:
    """A slip that is certain from its symptom, whatever the exercise."""
    return next(_slips(exercise, trials), None)


def general_mistake(exercise: Exercise, trials: Trials) -> Mistake | None:
    for find in (_wrong_form, _wrong_arithmetic, _wrong_items, _too_narrow):
        if mistake := next(find(exercise, trials), None):
            return mistake
    return None


def _slips(exercise: Exercise, trials: Trials) -> Iterator[Mistake]:
    failures = [trial.outcome for trial in trials if trial.fault]
    errors = {(outcome.error, outcome.error_text) for outcome in failures}
    error, text = errors.pop() if len(errors) == 1 else ("", "")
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
            "`return` and a value, or what it returns was None all along.",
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
    kinds = {(kind_of(in_form_of(t.returned, t.expected)), kind_of(t.expected)) for t in failures}
    theirs, ours = kinds.pop()
    if not kinds and theirs != ours:
        yield Mistake(
            "wrong_kind",
            f"You return {theirs} where the task asks for {ours}. "
            "Compare your result with the example in the docstring.",
        )


def _wrong_arithmetic(exercise: Exercise, trials: Trials) -> Iterator[Mistake]:
    pairs = _number_pairs(trials)
    # Any rule can be fitted through two points.
    if len({round(right, 6) for _, right in pairs}) < 3:
        return

    def always(rule: Callable[[float], float]) -> bool:
        return all(same(theirs, rule(right)) for theirs, right in pairs)

    theirs, right = max(pairs, key=lambda pair: abs(pair[1]))
    if always(lambda _: theirs):
        yield Mistake(
            "constant",
            f"Every number that you return is {theirs:.4g}, whatever the input. "
            "Print the values on the way, and find the step at which the input stops mattering.",
        )
    if always(lambda value: -value):
        yield Mistake(
            "flipped_sign",
            "Your results have the right size and the wrong sign. Is a minus missing, or is a "
            "subtraction the wrong way round?",
        )
    if always(lambda value: 1 - value):
        yield Mistake(
            "complement",
            "Your results are all 1 minus the right ones, so you are measuring the opposite thing.",
        )
    for step, word in ((1, "more"), (-1, "less")):
        if same(theirs, right + step) and always(lambda value: value + theirs - right):
            yield Mistake(
                "off_by_one",
                f"Your results are all exactly 1 {word} than the right ones. "
                "Look at where your count starts, and at what the simplest case gives.",
            )
    if always(lambda value: value * 100):
        yield Mistake("percentage", "You return percentages. The task asks for shares of 1.")
    if always(lambda value: value * theirs / right):
        yield Mistake(
            "constant_factor",
            f"Your results are all {theirs / right:.3g} times the right ones. "
            "The shape of your formula is right: look for a number that scales all of it.",
        )
    is_rounded = any(always(partial(round, ndigits=digits)) for digits in range(6))
    if is_rounded or always(math.floor) or always(math.ceil):
        yield Mistake(
            "rounded",
            "Your results are the right ones, rounded. Keep every digit (no `round`, `int` or "
            "`//`): later steps compare numbers that are very close.",
        )


def _number_pairs(trials: Trials) -> Pairs:
    """Empty unless every result has finite numbers exactly where the right one has."""
    pairs = []
    for trial in trials:
        returned, expected = in_form_of(trial.returned, trial.expected), trial.expected
        if isinstance(returned, dict) and isinstance(expected, dict):
            if returned.keys() != expected.keys():
                return []
            pairs += [(returned[key], expected[key]) for key in expected]
        elif isinstance(returned, list) and isinstance(expected, list):
            if len(returned) != len(expected):
                return []
            pairs += zip(returned, expected, strict=True)
        else:
            pairs.append((returned, expected))
    usable = all(is_number(value) and math.isfinite(value) for pair in pairs for value in pair)
    return pairs if usable else []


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
    return failures >= max(3, 0.75 * len(meeting))
