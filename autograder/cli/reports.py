"""Commands that write feedback, a report on the class, and an autograder for Gradescope."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.lms import Lesson
from autograder.errors import UserError

app = typer.Typer()
_PANEL = "Teaching"


@app.command(rich_help_panel=_PANEL)
def feedback(
    lesson: Lesson,
    archive: Annotated[
        Path | None, typer.Option("--zip", metavar="FILE", help="Also zip the pages for your LMS.")
    ] = None,
) -> None:
    """Write a page for each student, under feedback/."""
    from rich.console import Console
    from rich.progress import track

    from autograder.teaching.course import open_course
    from autograder.teaching.pages.accounts import tell_feedback
    from autograder.teaching.pages.feedback import feedback_zip, write_feedback

    course, console = open_course(), Console(stderr=True)
    lesson = course.find_lesson(lesson)
    written = write_feedback(
        course,
        lesson,
        track=lambda papers: track(
            papers, "Writing", console=console, transient=True, disable=not console.is_terminal
        ),
    )
    if not written.pages:
        raise UserError(f"No work on {lesson} has been graded. Run `dtree grade {lesson}`.")
    print(*tell_feedback(lesson, written), sep="\n")
    if archive:
        _write(archive, feedback_zip(course, lesson, written.pages))


def _write(path: Path, data: bytes) -> None:
    from autograder.teaching.saving import save

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, data)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Give another name.") from None
    print(f"Wrote {path}.")
