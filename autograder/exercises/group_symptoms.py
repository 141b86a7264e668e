"""Symptoms that the exercises on groups of labels have in common."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from autograder.checking import Mistake, Trial, every_failure, same
from autograder.checking.compare import is_number
from autograder.checking.diagnosis import outcome_of

Trials = Sequence[Trial]
Symptom = Callable[[Trials], bool]


def classes_in(trial: Trial) -> set[Any]:
    """The distinct labels of a trial, which are its last argument."""
    return set(trial.args[-1].tolist())


def has_text(trial: Trial) -> bool:
    return any(isinstance(label, str) for label in classes_in(trial))


def is_undefined(trial: Trial) -> bool:
    """The result is nan or infinite, or the call divided by zero."""
    not_finite = is_number(trial.returned) and not math.isfinite(trial.returned)
    return not_finite or trial.outcome.error == "ZeroDivisionError"


def raises(pattern: str) -> Symptom:
    """Each failure is an error whose "Kind: text" matches."""
    return every_failure(lambda t: re.search(pattern, f"{t.outcome.error}: {t.outcome.error_text}"))


def like_one_of(*versions: Callable[..., Any]) -> Symptom:
    """One of several forms of a mistake gives the same results and errors as the answer."""

    def matches(version: Callable[..., Any], trial: Trial) -> bool:
        ours = outcome_of(version, trial.case)
        return trial.outcome.error == ours.error and same(trial.returned, ours.returned)

    return lambda trials: any(all(matches(v, trial) for trial in trials) for v in versions)


def always_among(candidates: Callable[..., Sequence[Any]]) -> Symptom:
    """Each result is one of those that `candidates` gives for the same arguments."""
    return lambda trials: all(
        any(same(trial.returned, candidate) for candidate in candidates(*trial.args))
        for trial in trials
    )


def broad(symptom: Symptom) -> Symptom:
    """A symptom that says nothing about edge cases, and so never outranks a closer match."""
    return lambda trials: not any(trial.case.edge for trial in trials) and symptom(trials)


def always_crashes(pattern: str) -> Symptom:
    """Every call raises an error, and some of the errors match."""
    return broad(
        lambda trials: (
            all(trial.outcome.error for trial in trials)
            and any(raises(pattern)([trial]) for trial in trials)
        )
    )


def right_only_for(*classes: Any) -> Symptom:
    """The answer is right on groups of these classes, and on hardly any others."""

    def shows(trials: Trials) -> bool:
        inside = [trial for trial in trials if classes_in(trial) <= set(classes)]
        outside = [trial for trial in trials if trial not in inside]
        if len(inside) < 2 or any(trial.fault for trial in inside):
            return False
        many = [t for t in outside if len(classes_in(t)) > 2 and not has_text(t)]
        pairs = [trial for trial in outside if len(classes_in(trial)) == 2]
        text = [trial for trial in outside if has_text(trial)]
        return all(map(_mostly_wrong, (many, pairs, text)))

    return broad(shows)


def _mostly_wrong(trials: Trials) -> bool:
    return 2 * sum(trial.fault is not None for trial in trials) > len(trials)


def _labels_as_positions(trials: Trials) -> bool:
    counted_from_zero = [t for t in trials if classes_in(t) == set(range(len(classes_in(t))))]
    text = [trial for trial in trials if has_text(trial)]
    if not any(len(classes_in(trial)) > 2 for trial in counted_from_zero):
        return False
    return all(t.fault for t in text) and not any(t.fault for t in counted_from_zero)


METHOD_NOT_CALLED = Mistake(
    "method_not_called",
    "That line uses a method without calling it. Methods such as `.values()`, `.items()` and "
    "`.to_numpy()` need their round brackets, even with nothing inside.",
    when=raises(r"method' object is not iterable|not (builtin_function_or_)?method\b"),
)
ARRAY_SLIPS = (
    METHOD_NOT_CALLED,
    Mistake(
        "array_as_condition",
        "That line asks whether a whole array is true, or equal to a list, and NumPy cannot give "
        "one answer for many items. To find out whether an array is empty, look at its length.",
        when=raises(r"truth value of an (empty )?array|broadcast together with shapes.* \(0,\)"),
    ),
    Mistake(
        "not_an_array_method",
        "You are given a NumPy array, and that method belongs to lists or to pandas. Convert the "
        "array first, or loop over it.",
        when=raises(r"'numpy.ndarray' object has no attribute"),
    ),
    Mistake(
        "dict_view_as_array",
        "A dict's `.values()` can be looped over, but it is neither a list nor an array, so it "
        "cannot be indexed or used in arithmetic. Take its items one by one, or make it a list.",
        when=raises(r"dict_values"),
    ),
    Mistake(
        "list_arithmetic",
        "A Python list cannot do arithmetic on all its items at once, as an array can. Take the "
        "items one by one, or make it an array with `np.array`.",
        when=raises(r"for (\*\* or pow\(\)|/|unary -): 'list'|multiply sequence by non-int"),
    ),
    Mistake(
        "one_number_for_many",
        "That line hands a single number to something that goes through many, such as `sum`, "
        "`max` or `for`. Inside a loop you hold one item at a time: keep a running result.",
        when=raises(r"'(numpy\.)?(float|int)\d*' object is not iterable"),
    ),
)
NAMED_CLASSES = (
    Mistake(
        "assumes_zero_and_one",
        "Yours is right when the labels are 0 and 1, and goes wrong for other classes. Labels may "
        "be any text or integers, of any number of classes: let the group tell you which.",
        when=right_only_for(0, 1),
    ),
    Mistake(
        "assumes_yes_and_no",
        'Yours is right when the labels are "yes" and "no", and goes wrong for other classes. '
        "Your code should name no class: let the group tell you which there are.",
        when=right_only_for("yes", "no"),
    ),
)
NARROW_LABELS = (
    *NAMED_CLASSES,
    Mistake(
        "labels_as_positions",
        "Yours is right when the classes are numbered 0, 1, 2 and so on, and goes wrong on text. "
        "A label is only a name: it cannot serve as a position, as `np.bincount` or `range` need.",
        when=broad(_labels_as_positions),
    ),
)
