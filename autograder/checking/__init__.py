"""One answer: declare it, run it, judge the results, and word the verdict."""

from autograder.checking.compare import same
from autograder.checking.declaration import (
    Case,
    Exercise,
    Fault,
    Mistake,
    Question,
    Trial,
    case,
    cases_of,
    every_failure,
)
from autograder.checking.judging import Status, Verdict, judge
from autograder.checking.running import run

__all__ = [
    "Case",
    "Exercise",
    "Fault",
    "Mistake",
    "Question",
    "Status",
    "Trial",
    "Verdict",
    "case",
    "cases_of",
    "every_failure",
    "judge",
    "run",
    "same",
]
