"""With the real graders, where the other tests stand in for them."""

import subprocess
import sys

import nbformat

from tests.courses import LESSON, blank, solved
from tests.lms.commands import check_filled, dtree, exported
from tests.lms.downloads import ONE, THREE, TWIN_A, TWO, path_in, write_zip


def test_a_download_becomes_marks_with_the_same_penalty_from_either_grader(course):
    right, empty = (nbformat.v4.writes(make(course)) for make in (solved, blank))
    files = {
        path_in("brightspace", ONE, "entropy (1).ipynb"): right,
        path_in("brightspace", TWO, day=1): empty,
        path_in("brightspace", TWO, day=3): right,
        path_in("brightspace", THREE, "entropy.pdf"): "%PDF",
    }
    dtree("due", LESSON, "2027-03-01 23:59 America/Toronto")
    dtree("late", "10", "--grace", "1h")
    dtree("import", LESSON, write_zip(course.root / "download.zip", files))
    late = "etudiante-otwo-deux-4102"
    dtree("extend", LESSON, late, "1d")
    dtree("grade", LESSON, "--jobs", "1")

    def penalty():
        with course.gradebook() as gradebook:
            return gradebook.find_submission(LESSON, late).late_submission_penalty

    stored = penalty()
    full = float(exported()["student-one-4101"]["score"])
    assert full > 0 and stored == round(full / 10, 6)
    marks = {ONE: f"{full:g}", TWO: f"{full * 0.9:g}", THREE: "", TWIN_A: ""}
    assert "work was not graded" in check_filled(course, "brightspace", marks)

    command = ["-m", "nbgrader", "autograde", LESSON, "--force", "--student", late]
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    assert penalty() == stored
    check_filled(course, "brightspace", marks)
