"""The `dtree` command. These modules hold arguments only, and import their work when run."""

import sys

import typer

from autograder.cli import course, hub, lms, reports, study
from autograder.errors import UserError

app = typer.Typer(
    help="Learn, teach and grade the decision tree course.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (study, course, lms, reports):
    app.add_typer(commands.app)
app.add_typer(hub.app, name="hub")


def main() -> None:
    try:
        app(prog_name="dtree")
    except UserError as error:
        sys.exit(f"dtree: {error}")
