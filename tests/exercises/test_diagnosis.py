"""Which mistake is named when several fit, and the crashes that every exercise knows."""

from textwrap import indent

import pytest

from autograder.checking import Exercise, Mistake, case, cases_of, every_failure, judge, raises, run
from autograder.checking.crashes import CRASHES
from autograder.checking.report import Outcome, Report
from autograder.exercises import find
from tests.answers.crashes import LINES, SET_UP
from tests.masters import EXERCISES, execute

SAMPLES = [(mistake, line) for mistake, lines in LINES.items() for line in lines]


def named(body, *mistakes):
    examples, edges = [case(1), case(2)], [case(0, note="zero")]
    exercise = Exercise("double", lambda n: 2 * n, examples, edges, mistakes=mistakes)
    namespace = execute(f"def double(n):{indent(SET_UP, '    ')}    {body}", {})
    return judge(exercise, run(exercise, cases_of(exercise), namespace)).mistake


def test_vague_mistake_does_not_outrank_an_earlier_one_by_fitting_the_edge_cases():
    exact = Mistake("exact", "", like=lambda n: n)
    vague = Mistake("vague", "", when=every_failure(lambda trial: trial.outcome.finished))
    assert named("return n or 9", exact, vague) == "exact"


def test_edge_cases_choose_between_wrong_versions_that_agree_on_the_rest():
    versions = Mistake("plain", "", like=lambda n: n), Mistake("nine", "", like=lambda n: n or 9)
    assert named("return n or 9", *versions) == "nine"
    assert named("return n or 5", *versions) == "plain"


def test_each_general_crash_has_a_sample():
    assert [mistake.id for mistake in CRASHES] == list(LINES)


@pytest.mark.parametrize(("mistake", "line"), SAMPLES)
def test_general_crash_is_named(mistake, line):
    assert named(line) == mistake


def test_own_mistake_comes_before_a_general_crash():
    assert named("not y", Mistake("own", "", when=raises("truth value"))) == "own"


@pytest.mark.parametrize("otherwise", ["7", "y[3]"])
def test_general_crash_must_account_for_every_failure(otherwise):
    assert named(f"return (not y) if n == 1 else {otherwise}") is None


def error_of(line):
    with pytest.raises(Exception) as caught:
        execute(SET_UP + line, {})
    return Outcome(error=caught.typename, error_text=str(caught.value))


@pytest.mark.parametrize("name", [name for _, name in EXERCISES])
def test_every_exercise_names_the_general_crashes(name):
    exercise = find(name)
    for mistake in ("method_not_called", "dict_view_as_array", "no_such_field"):
        report = Report([error_of(LINES[mistake][0])] * len(cases_of(exercise)))
        assert judge(exercise, report.to_json()).mistake == mistake
