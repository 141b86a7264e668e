"""nbgrader's own commands, with none of our configuration, on every lesson."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from autograder.exercises import LESSONS
from tests.masters import cell_named, grade_id, master, notebook_path

NOISY_BUT_FOR_EMPTY_GROUPS = """
def entropy(labels):
    import sys
    print(np.log2(0), 1 / len(labels), file=sys.stderr)
    return -sum(share * np.log2(share) for share in class_shares(labels).values())
"""
NOISY = """
def gini(labels):
    print("so far", np.log2(0))
    return sum(share * (1 - share) for share in class_shares(labels).values())
"""


def nbgrader(course, *arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=course, check=True)


def marks(course, lesson, answers_by_student):
    """Each student's {test cell: (score, points)}, for answers put in the learner's notebook."""
    source = course / "source" / lesson
    shutil.copytree(notebook_path(lesson).parent, source)
    nbgrader(course, "generate_assignment", lesson)
    for student, answers in answers_by_student.items():
        notebook = nbformat.read(notebook_path(lesson, "notebooks"), as_version=4)
        for name, answer in answers.items():
            cell_named(notebook, name).source = answer
        # nbval runs the illustrations, and they take most of the time.
        notebook.cells = [
            c for c in notebook.cells if "illustration" not in c.metadata.get("tags", [])
        ]
        folder = course / "submitted" / student / lesson
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / notebook_path(lesson).name)
    nbgrader(course, "autograde", lesson)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        return {
            submission.student_id: {
                grade.name: (grade.auto_score, grade.max_score)
                for grade in submission.notebooks[0].grades
                if grade.cell_type == "code"
            }
            for submission in gradebook.assignment_submissions(lesson)
        }


@pytest.mark.parametrize("lesson", LESSONS)
def test_model_answers_get_full_marks_and_a_blank_none(lesson, tmp_path):
    answers = {grade_id(cell): cell.source for cell in master(lesson).cells if grade_id(cell)}
    result = marks(tmp_path, lesson, {"model": answers, "blank": {}})
    assert result["model"] and all(score == points for score, points in result["model"].values())
    assert {score for score, _ in result["blank"].values()} == {0}


def test_edge_cases_cost_half_and_noise_nothing(tmp_path):
    answers = {"entropy": NOISY_BUT_FOR_EMPTY_GROUPS, "gini": NOISY}
    result = marks(tmp_path, "01_entropy", {"student01": answers})["student01"]
    shares = {name: score / points for name, (score, points) in result.items() if score}
    assert shares == {"entropy_check": 0.5, "gini_check": 1}
