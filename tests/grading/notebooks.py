"""Lesson 01 as students might hand it in, and its marks."""

import copy
import json
from functools import cache

from nbformat import v4

from autograder.grading.grader import grade_notebook
from autograder.grading.master import load_master
from tests.masters import cell_named, grade_id, model_answer, notebook_path

LESSON = "01_entropy"
SEED = 12345
WRONG = "def entropy(labels):\n    return 0.5"


@cache
def lesson_master():
    return load_master(notebook_path(LESSON, "notebooks"))


def blank():
    return v4.reads(notebook_path(LESSON, "notebooks").read_text(encoding="utf-8"))


def right(name):
    return model_answer(LESSON, name)


def solved(**answers):
    notebook = blank()
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = right(grade_id(cell))
    for name, source in answers.items():
        cell_named(notebook, name).source = source
    return notebook


def written_id():
    return next(s.id for s in lesson_master().slots if s.role == "answer" and not s.is_code)


def position(notebook, name):
    return notebook.cells.index(cell_named(notebook, name))


def adding(notebook, *cells, before=None, after=None):
    """Cells, or the sources of code cells, go at the end unless a place is given."""
    at = len(notebook.cells)
    if before or after:
        at = position(notebook, before or after) + bool(after)
    notebook.cells[at:at] = [v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
    return notebook


def without(notebook, *names):
    notebook.cells = [cell for cell in notebook.cells if grade_id(cell) not in names]
    return notebook


def copy_of(notebook, name, source=None):
    cell = copy.deepcopy(cell_named(notebook, name))
    cell.id, cell.source = f"{cell.id}-copy", cell.source if source is None else source
    return cell


def stripped(notebook):
    """As an editor that keeps neither metadata nor ids would save it."""
    for cell in notebook.cells:
        cell.metadata = {}
        cell.pop("id", None)
    return notebook


def saved(notebook):
    return json.dumps(notebook, indent=1, sort_keys=True).encode()


def grade(work, **options):
    work = saved(work) if isinstance(work, dict) else work
    return grade_notebook(work, lesson_master(), SEED, **options)


def lost(result):
    """The automatic marks that fall short of full, as credit by name."""
    assert not result.failure
    return {m.name: m.credit for m in result.marks if m.kind != "written" and m.credit != 1}


def mark(result, name):
    return next(mark for mark in result.marks if mark.name == name)


def outputs(result):
    cells = result.notebook["cells"]
    shown = [output for cell in cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.get("evalue", "") for output in shown)


def marked_cell(source, name, **marking):
    flags = {"grade": False, "locked": False, "solution": False, "schema_version": 3}
    return v4.new_code_cell(source, metadata={"nbgrader": flags | {"grade_id": name} | marking})


def answer_cell(name, body):
    source = f"def {name}(n):\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION"
    return marked_cell(source, name, solution=True)
