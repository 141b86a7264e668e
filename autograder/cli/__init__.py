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


@app.callback()
def _start_quickly(context: typer.Context) -> None:
    # jsonschema would spend a second building this optional parser, which only servers may need.
    if context.invoked_subcommand not in ("learn", "hub"):
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def main() -> None:
    try:
        app(prog_name="dtree")
    except UserError as error:
        sys.exit(f"dtree: {error}")
