"""Grade the one submission in a Gradescope container, and write its results.json."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from autograder.grading.files import Submission, read_submission
from autograder.grading.grader import grade_notebook
from autograder.grading.master import Master
from autograder.grading.results import Mark, Result
from autograder.teaching.gradescope.bundle import Bundle, read_bundle
from autograder.teaching.pages.verdicts import explanation, is_our_fault

Json = dict[str, Any]


def results_of(submission: Submission, bundle: Bundle) -> Json:
    """UserError means that the grader is at fault, and the student must not be given a mark."""
    results = [_graded(submission, bundle, master) for master in bundle.masters]
    failures = list(dict.fromkeys(result.failure for result in results if result.failure))
    if any(map(is_our_fault, failures)):
        raise UserError(" ".join(failures))
    marks = [mark for result in results for mark in result.marks]
    tests = [_test(mark, bundle.visibility) for mark in marks if mark.kind != "written"]
    notes = [
        f"Your work could not be graded. {cause} Please submit it again." for cause in failures
    ]
    if any(mark.kind == "written" and mark.credit is None for mark in marks):
        notes.append("Your instructor marks written answers, so they are not in this score.")
    return {
        "score": sum(test["score"] for test in tests),
        "output": "\n".join(notes),
        "output_format": "text",
        # A student must learn at once of a file that cannot be read.
        "visibility": "visible" if failures else bundle.visibility,
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def _graded(submission: Submission, bundle: Bundle, master: Master) -> Result:
    others = {f"{other.name}.ipynb" for other in bundle.masters if other is not master}
    work = replace(submission, files={n: d for n, d in submission.files.items() if n not in others})
    result = grade_notebook(work, master, bundle.seed, bundle.sandbox)
    for repair in result.repairs:
        print(repair)  # only instructors see standard output
    return result


def _test(mark: Mark, visibility: str) -> Json:
    if mark.credit is None:
        output = f"{explanation(mark)} Ask your instructor to mark it: this 0 is not final."
    elif mark.status == "not_attempted":
        output = "Not attempted."
    else:
        output = explanation(mark) or ("Right." if mark.credit == 1 else "Not right.")
    return {
        "name": mark.name,
        "score": mark.score or 0.0,
        "max_score": mark.points,
        "status": "passed" if mark.credit == 1 else "failed",
        "output": output,
        "output_format": "text",
        "visibility": visibility,
    }


def main(root: Path) -> None:
    """With no results file, Gradescope reports a fault in the autograder, and gives no mark."""
    path = root / "results" / "results.json"
    path.unlink(missing_ok=True)
    try:
        bundle = read_bundle(root / "source" / "lesson")
        results = results_of(read_submission(root / "submission"), bundle)
    except UserError as error:
        sys.exit(f"dtree: {error}")
    path.write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
