"""What grading found in one submission, kept beside its notebook in autograded/."""

import json
from dataclasses import asdict, dataclass, field

from autograder.errors import UserError
from autograder.grading.results import Mark
from autograder.teaching.course import Course

RECORD_FILE = "dtree_record.json"
VERSION = 1


@dataclass(frozen=True)
class Record:
    """Manual marks, comments and penalties are in the gradebook, not here."""

    marks: list[Mark] = field(default_factory=list)  # in the master's order
    repairs: list[str] = field(default_factory=list)  # sentences for the instructor
    failure: str = ""  # why the work could not be graded
    submission_digest: str = ""  # of the files that were graded
    grader_digest: str = ""  # of the master, the seed and the checks that graded them

    def to_json(self) -> str:
        return json.dumps({"version": VERSION, **vars(self), "marks": [*map(asdict, self.marks)]})


def read_record(course: Course, lesson: str, student: str) -> Record | None:
    """None if the submission has not been graded, or its record is damaged."""
    path = course.autograded(lesson, student) / RECORD_FILE
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("version") > VERSION:
            raise UserError(f"{path} was written by a newer dtree. Upgrade dtree to read it.")
        return Record(**{**stored, "marks": [Mark(**mark) for mark in stored["marks"]]})
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return None
