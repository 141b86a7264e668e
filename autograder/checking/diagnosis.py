"""Name the mistake behind an answer's results. Naming none is better than naming a wrong one."""

from collections.abc import Sequence

from autograder.checking.compare import same
from autograder.checking.declaration import Exercise, Mistake, Trial
from autograder.checking.patterns import general_mistake, python_slip
from autograder.checking.report import Outcome
from autograder.checking.running import outcome_of


def diagnose(
    exercise: Exercise, to_explain: Sequence[Trial], trials: Sequence[Trial]
) -> Mistake | None:
    """A mistake that accounts for all of `to_explain`; if possible, for all the trials."""
    if slip := python_slip(exercise, to_explain):
        # An exercise may have its own words for it.
        return next((mistake for mistake in exercise.mistakes if mistake.id == slip.id), slip)
    fitting = [mistake for mistake in exercise.mistakes if _explains(mistake, to_explain)]
    if fitting:
        return next((mistake for mistake in fitting if _explains(mistake, trials)), fitting[0])
    return general_mistake(exercise, to_explain)


def _explains(mistake: Mistake, trials: Sequence[Trial]) -> bool:
    if mistake.like:
        return all(_alike(trial.outcome, outcome_of(mistake.like, trial.case)) for trial in trials)
    if mistake.when:
        try:
            return bool(mistake.when(trials))
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            return False  # results of a shape that the test cannot read do not show this mistake
    return all(mistake.id in trial.fault.causes for trial in trials if trial.fault)


def _alike(theirs: Outcome, ours: Outcome) -> bool:
    if theirs.stopped or theirs.error != ours.error:
        return False
    return same(theirs.returned, ours.returned)
