"""A learner's progress, as a terminal shows it."""

from rich.console import Console
from rich.table import Table

from autograder.study.progress import LessonProgress, next_step


def print_progress(lessons: list[LessonProgress]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    table = Table("Lesson", "Exercises", "Quick checks", "Written", "Not right yet", box=None)
    for lesson in lessons:
        tallies = map(lesson.tally, ("exercise", "question", "written"))
        table.add_row(lesson.lesson, *tallies, lesson.problem or ", ".join(lesson.names("tried")))
    console.print(table)
    step = next_step(lessons)
    console.print(f"\nNext: {step[1]}, in {step[0].notebook}." if step else "\nAll is solved.")
    for lesson in lessons:
        if lesson.notes:
            console.print(f"\nMy notes on {lesson.title}", style="bold")
            console.print(lesson.notes, soft_wrap=True)
