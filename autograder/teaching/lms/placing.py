"""Put a student's files in submitted/. Whatever was there is set aside, never deleted."""

import shutil
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from nbgrader import api

from autograder.errors import UserError
from autograder.teaching.course import Course
from autograder.teaching.lms.ledger import imports_folder
from autograder.teaching.roster import Student, enrol


def place(course: Course, lesson: str, student: str, files: Mapping[str, bytes]) -> None:
    """`files` have plain names. They appear together, so a grader never sees half of them."""
    staging, folder = imports_folder(course, lesson) / ".partial", course.submitted(lesson, student)
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    for name, data in files.items():
        (staging / name).write_bytes(data)
    if folder.parent.is_symlink() and folder.parent.name == student:
        _set_aside(course, lesson, student, folder.parent)
    elif folder.is_symlink() or folder.exists():
        _set_aside(course, lesson, student, folder)
    _move(staging, folder)


def hand_over(course: Course, lesson: str, old: str, new: str) -> None:
    """Give the work that was imported as one student's to another, with its marks and comments."""
    with course.gradebook() as gradebook:
        enrol(gradebook, [Student(new)])
        if moving := _submission(gradebook, lesson, old):
            if opened_early := _submission(gradebook, lesson, new):
                moving.extension = opened_early.extension or moving.extension
                gradebook.remove_submission(lesson, new)
            moving.student_id = new
            gradebook.db.commit()
    for folder_of in (course.submitted, course.autograded, course.feedback):
        if (folder := folder_of(lesson, old)).exists():
            _move(folder, folder_of(lesson, new))
            if folder.parent.name == old and not any(folder.parent.iterdir()):
                folder.parent.rmdir()


def check_vacant(course: Course, lesson: str, old: str, new: str) -> None:
    folders = [of(lesson, new) for of in (course.submitted, course.autograded, course.feedback)]
    with course.gradebook() as gradebook:
        submission = _submission(gradebook, lesson, new)
        is_marked = submission is not None and is_touched(submission)
    if is_marked or any(folder.exists() for folder in folders):
        raise UserError(
            f"{new} already has work or marks in {lesson}, so the work of {old} cannot become "
            f"theirs. If it is someone else's, match that sender to another id first."
        )


def is_touched(submission: api.SubmittedAssignment) -> bool:
    """Whether it has any mark or comment. One that holds only an extension has none."""
    return any(
        any(grade.auto_score is not None or grade.manual_score is not None for grade in nb.grades)
        or any(comment.manual_comment for comment in nb.comments)
        for nb in submission.notebooks
    )


def _submission(
    gradebook: api.Gradebook, lesson: str, student: str
) -> api.SubmittedAssignment | None:
    try:
        return gradebook.find_submission(lesson, student)
    except api.MissingEntry:
        return None


def _set_aside(course: Course, lesson: str, student: str, folder: Path) -> None:
    replaced = imports_folder(course, lesson) / "replaced" / student
    places = (replaced / str(number) for number in count(1))
    _move(folder, next(path for path in places if not (path.exists() or path.is_symlink())))


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
