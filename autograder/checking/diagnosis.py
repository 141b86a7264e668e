"""Name the mistake behind an answer's results. Naming none is better than naming a wrong one."""

from autograder.checking.crashes import CRASHES
from autograder.checking.declaration import Exercise, Mistake, Trials
from autograder.checking.patterns import general_mistake, python_slip
from autograder.checking.symptoms import gives, has_cause


def diagnose(exercise: Exercise, to_explain: Trials, trials: Trials) -> Mistake | None:
    """The first mistake declared that accounts for all of `to_explain`, or else a general one.

    The rest of the `trials` only choose between wrong versions that agree on `to_explain`.
    """
    if slip := python_slip(exercise, to_explain):
        # An exercise may have its own words for it.
        return next((mistake for mistake in exercise.mistakes if mistake.id == slip.id), slip)
    first = next((m for m in (*exercise.mistakes, *CRASHES) if _explains(m, to_explain)), None)
    if first and first.like:
        return next((m for m in exercise.mistakes if m.like and _explains(m, trials)), first)
    return first or general_mistake(exercise, to_explain)


def _explains(mistake: Mistake, trials: Trials) -> bool:
    if mistake.like:
        return gives(mistake.like)(trials)
    if mistake.when:
        try:
            return bool(mistake.when(trials))
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            return False  # results of a shape that the test cannot read do not show this mistake
    return all(has_cause(trial, mistake.id) for trial in trials if trial.fault)
