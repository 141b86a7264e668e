"""Replace the traceback of a cell that is only waiting for an unfinished exercise."""

import ast
import linecache
import traceback
from types import TracebackType
from typing import Any

from autograder.checking.wording import paragraphs
from autograder.exercises import LESSONS, names_in
from autograder.study.guarding import RanAway
from autograder.study.message import Message


class Unfinished(Message):
    pass


def start_lesson() -> None:
    """From now on, a cell that needs an unfinished exercise says which one."""
    from IPython import get_ipython

    shell = get_ipython()
    if shell is None:
        return
    waiting_for: dict[str, str] = {}  # a name that a halted cell would have set, and its exercise

    def show_error(
        shell: Any, kind: type, error: Exception, trace: TracebackType, tb_offset: Any = None
    ) -> None:
        message = _explanation(error, trace, waiting_for)
        if message:
            shell.showtraceback((Unfinished, Unfinished(paragraphs(message)), trace))
        else:
            shell.showtraceback((kind, error, trace), running_compiled_code=True)

    shell.set_custom_exc((NotImplementedError, NameError, RanAway), show_error)


def _explanation(error: Exception, trace: TracebackType, waiting_for: dict[str, str]) -> str | None:
    frames = [frame for frame, _ in traceback.walk_tb(trace)]
    cell = next((f.f_code.co_filename for f in frames if f.f_code.co_name == "<module>"), "")
    assigned = _assigned_names("".join(linecache.getlines(cell)))
    missing = getattr(error, "name", None) or ""
    if len(missing) == 1 and any(name.startswith("q_") for name in assigned):
        return f'Put the letter in quotes: "{missing}".'

    name = missing if isinstance(error, NameError | RanAway) else frames[-1].f_code.co_name
    is_exercise = any(name in names_in(lesson) for lesson in LESSONS)
    exercise = waiting_for.get(name, name if is_exercise else None)
    if exercise is None:
        return None
    waiting_for.update(dict.fromkeys(assigned, exercise))
    if isinstance(error, RanAway):
        return None  # it explains itself
    if exercise != name:
        return (
            f"This cell needs `{name}`, from an earlier cell that was waiting for your "
            f"`{exercise}`. Once that passes its check, run the cells from there to here again."
        )
    if isinstance(error, NameError):
        return f"This cell needs `{name}`. Run the cell above that defines or imports it first."
    return (
        f"This cell needs your `{name}`, which is not written yet. Finish it, then run this again."
    )


def _assigned_names(source: str) -> set[str]:
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # the cell has a magic in it
        return set()
    nodes = [node for statement in statements for node in ast.walk(statement)]
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {s.name for s in statements if isinstance(s, ast.FunctionDef)}
