"""A mutant of a model answer either fails its check or behaves like the model answer."""

from dataclasses import replace

import parso
import pytest
from cosmic_ray.ast import ast_nodes
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from autograder.checking import Status, cases_of, judge, run, watchdog
from autograder.exercises import find
from tests.masters import EXERCISES, execute, model_answer, solved_namespace

# Powers and shifts make huge numbers in one step that cannot be interrupted.
SKIPPED = ("_Pow", "Shift", "_Bit", "_Is", "_IsNot")
OPERATORS = [
    get_operator(name)()
    for name in operator_names()
    if not get_operator(name).arguments() and not name.endswith(SKIPPED) and "_Bit" not in name
]


def mutants(source):
    nodes = list(ast_nodes(parso.parse(source)))
    for operator in OPERATORS:
        for occurrence in range(sum(len(list(operator.mutation_positions(n))) for n in nodes)):
            yield mutate_code(source, operator, occurrence)


@pytest.mark.parametrize(("lesson", "name"), EXERCISES)
def test_no_mutant_that_behaves_differently_passes(lesson, name, monkeypatch):
    exercise = find(name)
    thorough = replace(exercise, generated=40)
    for mutant in mutants(model_answer(lesson, name)):
        try:
            namespace = execute(mutant, solved_namespace(lesson))
        except Exception:
            continue
        with monkeypatch.context() as patch:
            patch.setattr(watchdog, "STEP_SECONDS", 0.5)  # many mutants never end
            report = run(exercise, cases_of(exercise), namespace)
        if judge(exercise, report).status is Status.RIGHT:
            verdict = judge(thorough, run(thorough, cases_of(thorough), namespace))
            assert verdict.status is Status.RIGHT, f"{mutant}\n\n{verdict.message}"
