"""Commands for a learner, and for an author of lessons."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.errors import UserError

app = typer.Typer()


@app.command(rich_help_panel="Writing lessons")
def build(
    check: Annotated[bool, typer.Option("--check", help="Only say if they are current.")] = False,
) -> None:
    """Regenerate notebooks/ from solutions/."""
    from autograder.study import building

    outdated = ", ".join(map(str, building.build(Path(), write=not check)))
    if check and outdated:
        raise UserError(f"These differ from their masters: {outdated}. Run `dtree build`.")
    print(f"Wrote {outdated}." if outdated else "notebooks/ matches solutions/.")
