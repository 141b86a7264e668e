"""Put results in nbgrader's gradebook and in autograded/.

The gradebook is committed first and a submission's record is written last. So a run that is killed
between them leaves that submission looking ungraded, and the next run does it again.
"""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.utils import parse_utc
from sqlalchemy import Boolean, Float, bindparam, case, insert, select, update

from autograder.grading.files import Submission
from autograder.grading.master import Master
from autograder.grading.results import Mark, Result
from autograder.teaching.course import Course
from autograder.teaching.marks import find_assignment
from autograder.teaching.records import RECORD_FILE, Record, read_record
from autograder.teaching.saving import save

_TIMESTAMP, _SECRET = "timestamp.txt", "submission_secret.txt"
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")

Row = dict[str, Any]


@dataclass(frozen=True)
class Graded:
    """One student's submission, as it is to be stored."""

    student: str
    record: Record
    timestamp: datetime | None
    changed: set[tuple[str, str]]  # the notebooks and cells whose answers are not those last graded
    files: dict[str, bytes]


def graded(
    course: Course,
    lesson: str,
    student: str,
    submission: Submission,
    results: dict[Master, Result],
    grader_digest: str,
) -> Graded:
    timestamp, notes = _timestamp(submission)
    record = Record(
        [mark for result in results.values() for mark in result.marks],
        [*(repair for result in results.values() for repair in result.repairs), *notes],
        " ".join(dict.fromkeys(result.failure for result in results.values() if result.failure)),
        submission.digest,
        grader_digest,
    )
    # Nothing else of the student's is copied, since Formgrader serves what is in this folder.
    passed_on = [_SECRET, _TIMESTAMP] if timestamp else [_SECRET]
    files = {name: submission.files[name] for name in passed_on if name in submission.files}
    for master, result in results.items():
        files |= {n: data for n, data in master.files.items() if n.lower().endswith(_PICTURES)}
        files[f"{master.name}.ipynb"] = json.dumps(result.notebook).encode()
    changed = _changed(read_record(course, lesson, student), record, list(results))
    return Graded(student, record, timestamp, changed, files)


def _timestamp(submission: Submission) -> tuple[datetime | None, list[str]]:
    if _TIMESTAMP not in submission.files:
        return None, []
    try:
        return parse_utc(submission.files[_TIMESTAMP][:100].decode().strip()), []
    except (ValueError, OverflowError, TypeError):
        return None, [f"{_TIMESTAMP} cannot be read, so lateness is unknown and costs nothing."]


def _changed(before: Record | None, now: Record, masters: list[Master]) -> set[tuple[str, str]]:
    if before is None or before.submission_digest == now.submission_digest:
        return set()
    old, new = ({(m.notebook, m.cell): m.answer for m in r.marks} for r in (before, now))
    slots = {(master.name, slot.id): slot for master in masters for slot in master.slots}
    unknown = {key for key, slot in slots.items() if key not in new or slot.role == "task"}
    return unknown | {key for key in new if old.get(key) != new[key]}


class Recorder:
    """Writes batches in one transaction each. nbgrader's own methods commit for every cell."""

    def __init__(self, course: Course, gradebook: api.Gradebook, lesson: str) -> None:
        self.course, self.lesson, self.db = course, lesson, gradebook.db
        assignment = find_assignment(gradebook, lesson)
        self.assignment_id = assignment.id
        notebooks = assignment.notebooks
        self.notebook_ids = {notebook.name: notebook.id for notebook in notebooks}
        self.grade_cells = {n.name: _ids(n.grade_cells + n.task_cells) for n in notebooks}
        self.comment_cells = {n.name: _ids(n.solution_cells + n.task_cells) for n in notebooks}

    def students_with_marks(self) -> set[str]:
        submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
        query = (
            select(submission.student_id)
            .join(notebook, notebook.assignment_id == submission.id)
            .join(api.Grade, api.Grade.notebook_id == notebook.id)
            .where(submission.assignment_id == self.assignment_id)
            .where(api.Grade.auto_score.is_not(None))
        )
        return set(self.db.scalars(query.distinct()))

    def store(self, batch: list[Graded]) -> None:
        notebook_ids = self._open_submissions(batch)
        grades, comments = [], []
        for one in batch:
            marks = {(mark.notebook, mark.cell): mark for mark in one.record.marks}
            for notebook in self.notebook_ids:
                where = {"notebook": notebook_ids[one.student, self.notebook_ids[notebook]]}
                for name, cell in self.grade_cells[notebook].items():
                    mark, changed = marks.get((notebook, name)), (notebook, name) in one.changed
                    score = mark.score if mark else None
                    grades.append(where | {"cell": cell, "auto": score, "changed": changed})
                for name, cell in self.comment_cells[notebook].items():
                    text = _comment(marks.get((notebook, name)))
                    comments.append(where | {"cell": cell, "text": text})
        self._execute(_update_grade(), grades)
        self._execute(_update(api.Comment).values(auto_comment=bindparam("text")), comments)
        self.db.commit()
        for one in batch:
            _write_folder(self.course.autograded(self.lesson, one.student), one)

    def _open_submissions(self, batch: list[Graded]) -> dict[tuple[str, str], str]:
        """Add the rows that are missing. Returns submitted notebooks' ids by student and master."""
        submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
        students = [one.student for one in batch]
        known = set(self.db.scalars(select(api.Student.id).where(api.Student.id.in_(students))))
        self._insert(api.Student, [{"id": student} for student in students if student not in known])
        theirs = (
            submission.assignment_id == self.assignment_id,
            submission.student_id.in_(students),
        )
        opened = set(self.db.scalars(select(submission.student_id).where(*theirs)))
        self._add_submissions([student for student in students if student not in opened])
        stamp = update(submission.__table__).values(timestamp=bindparam("time"))
        self._execute(
            stamp.where(theirs[0], submission.student_id == bindparam("student")),
            [{"student": one.student, "time": one.timestamp} for one in batch],
        )
        query = select(submission.student_id, notebook.notebook_id, notebook.id).where(
            notebook.assignment_id == submission.id, *theirs
        )
        return {(student, master): key for student, master, key in self.db.execute(query)}

    def _add_submissions(self, students: list[str]) -> None:
        submissions: list[Row] = []
        notebooks: list[Row] = []
        grades: list[Row] = []
        comments: list[Row] = []
        for student in students:
            key = api.new_uuid()
            submissions.append(
                {"id": key, "assignment_id": self.assignment_id, "student_id": student}
            )
            for name, master in self.notebook_ids.items():
                row = {"notebook_id": api.new_uuid()}
                notebooks.append(
                    {"id": row["notebook_id"], "assignment_id": key, "notebook_id": master}
                )
                grades += [row | {"cell_id": cell} for cell in self.grade_cells[name].values()]
                comments += [row | {"cell_id": cell} for cell in self.comment_cells[name].values()]
        self._insert(api.SubmittedAssignment, submissions)
        self._insert(api.SubmittedNotebook, notebooks)
        self._insert(api.Grade, grades)
        self._insert(api.Comment, comments)

    def _insert(self, model: Any, rows: list[Row]) -> None:
        self._execute(insert(model.__table__), rows)

    def _execute(self, statement: Any, rows: list[Row]) -> None:
        if rows:
            self.db.execute(statement, rows)


def _ids(cells: list[Any]) -> dict[str, str]:
    return {cell.name: cell.id for cell in cells}


def _update(model: Any) -> Any:
    row = model.__table__.c
    return update(model.__table__).where(
        row.cell_id == bindparam("cell"), row.notebook_id == bindparam("notebook")
    )


def _update_grade() -> Any:
    """A manual mark always stays. It needs a second look only if its answer has changed."""
    row, auto = api.Grade.__table__.c, bindparam("auto", type_=Float)
    needs_marking = case(
        (row.manual_score.is_(None), auto.is_(None)),
        (bindparam("changed", type_=Boolean), True),
        else_=row.needs_manual_grade,
    )
    return _update(api.Grade).values(auto_score=auto, needs_manual_grade=needs_marking)


def _comment(mark: Mark | None) -> str | None:
    return "No response." if mark and mark.credit == 0 else None


def _write_folder(folder: Path, one: Graded) -> None:
    for name in {_TIMESTAMP, _SECRET} - one.files.keys():
        (folder / name).unlink(missing_ok=True)
    for name, data in {**one.files, RECORD_FILE: one.record.to_json().encode()}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        save(folder / name, data)
