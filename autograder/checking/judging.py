"""Turn the report on an answer into a verdict. No code of the learner's runs here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from autograder.checking import wording
from autograder.checking.compare import in_form_of, kind_of, same
from autograder.checking.declaration import Case, Exercise, Fault, Question, Trial, cases_of
from autograder.checking.diagnosis import advice_on_error, diagnose
from autograder.checking.questions import judge_question
from autograder.checking.report import Outcome, Report, read_report
from autograder.checking.running import outcome_of
from autograder.checking.showing import size_of
from autograder.checking.verdict import Status, Verdict

__all__ = ["Status", "Verdict", "judge", "judge_in_parts"]


# Right answers give the same report, so a class needs few judgements.
@lru_cache(maxsize=256)
def judge(item: Exercise | Question, report_json: str, seed: int | None = None) -> Verdict:
    """The verdict on a report of running `cases_of(item, seed)`.

    Any report gets a verdict, however it was forged. An exception is a fault in the check.
    """
    report = read_report(report_json)
    if report is not None and isinstance(item, Question):
        return judge_question(item, report)
    if report is not None and isinstance(item, Exercise):
        return _judge_exercise(item, report, cases_of(item, seed))
    return Verdict(Status.CRASHED, wording.unreadable(item.name))


@lru_cache(maxsize=256)
def judge_in_parts(exercise: Exercise, visible_json: str, hidden_json: str, seed: int) -> Verdict:
    """The verdict when the hidden cases ran apart. It quotes nothing from their report."""
    verdict, cases = judge(exercise, visible_json), cases_of(exercise, seed)
    if not verdict.credit:
        return verdict
    hidden = [case for case in cases if case.hidden]
    trials = _trials(exercise, hidden, read_report(hidden_json) or Report())
    if any(trial.fault for trial in trials):
        visible = _trials(exercise, cases_of(exercise), read_report(visible_json) or Report())
        return _failure(exercise, visible + trials)
    if len(trials) < len(hidden):
        return Verdict(Status.CRASHED, wording.unreadable(exercise.name))
    if verdict.credit < 1:
        return verdict
    return replace(verdict, message=wording.right(exercise.name, len(cases)))


def _judge_exercise(exercise: Exercise, report: Report, cases: Sequence[Case]) -> Verdict:
    name = exercise.name
    if report.absent:
        return Verdict(Status.NOT_ATTEMPTED, wording.absent(name, report.absent))
    if report.delegated_to:
        return Verdict(Status.DELEGATED, wording.delegated(name, report.delegated_to))
    if {outcome.error for outcome in report.outcomes} == {"NotImplementedError"}:
        return Verdict(Status.NOT_ATTEMPTED, wording.unwritten(name))

    trials = _trials(exercise, cases, report)
    if any(trial.fault for trial in trials):
        return _failure(exercise, trials)
    if len(trials) < len(cases):
        return Verdict(Status.CRASHED, wording.unreadable(name))
    return Verdict(Status.RIGHT, wording.right(name, len(cases)), credit=1.0)


def _trials(exercise: Exercise, cases: Sequence[Case], report: Report) -> list[Trial]:
    ran = zip(cases, report.outcomes, strict=False)
    return [_trial(exercise, case, outcome) for case, outcome in ran]


def _trial(exercise: Exercise, case: Case, outcome: Outcome) -> Trial:
    model = outcome_of(exercise.right, case)
    if not model.finished:
        raise RuntimeError(f"the right version of {exercise.name} raised {model.error_text}")
    fault = (
        _fault(exercise, case, outcome.returned, model.returned) if outcome.finished else Fault()
    )
    if fault is None and outcome.changed:
        fault = Fault(wording.changed(outcome.changed), causes=frozenset({"argument_changed"}))
    return Trial(case, outcome, model.returned, fault)


def _fault(exercise: Exercise, case: Case, returned: Any, expected: Any) -> Fault | None:
    returned = in_form_of(returned, expected)
    if exercise.accept and kind_of(returned) == kind_of(expected):
        return exercise.accept(case.args, returned, expected)
    return None if same(returned, expected) else Fault()


def _failure(exercise: Exercise, trials: Sequence[Trial]) -> Verdict:
    ordinary = [trial for trial in trials if not trial.case.edge]
    only_edges_fail = not any(trial.fault for trial in ordinary)
    # Edge cases may fail for a second reason, which can wait until the ordinary ones are right.
    to_explain = trials if only_edges_fail else ordinary
    shown = min(
        (trial for trial in to_explain if trial.fault),
        key=lambda trial: (trial.case.hidden, size_of(trial.args)),
    )
    mistake = diagnose(exercise, to_explain, trials)
    if shown.case.hidden and mistake not in exercise.mistakes:
        mistake = None  # only declared advice is sure not to quote a result or an error
    advice = mistake.advice if mistake else ""
    if not (mistake or shown.case.hidden):
        advice = advice_on_error(exercise, shown)
    return Verdict(
        _status(shown.outcome),
        wording.failure(exercise, shown, advice),
        credit=0.5 if only_edges_fail else 0.0,
        mistake=mistake.id if mistake else None,
        advice=advice,
        picture=shown.fault.picture if shown.fault and not shown.case.hidden else None,
    )


def _status(outcome: Outcome) -> Status:
    if outcome.stopped:
        return Status.TOO_SLOW
    return Status.CRASHED if outcome.error else Status.WRONG
