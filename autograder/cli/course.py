"""Commands that make a course and grade it."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()
_PANEL = "Teaching"


@app.command(rich_help_panel=_PANEL)
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make the course.")],
    solutions: Annotated[
        Path | None, typer.Option(help="The solutions folder of a clone of the course.")
    ] = None,
) -> None:
    """Make an nbgrader course folder, with the lessons ready to hand out."""
    from autograder.teaching.creating import create_course

    course = create_course(folder, solutions)
    print(f"The course is in {course.root}, with these lessons: {', '.join(course.lessons())}.")
    print("Hand out the notebooks in release/. Keep the rest private: it holds the solutions.")
    print("Put work in submitted/STUDENT/LESSON/, and run `dtree grade LESSON` in the course.")
