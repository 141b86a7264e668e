"""Run statements as a notebook would, in the student's process."""

import ast
import builtins
import importlib
import io
import linecache
import shlex
import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import autograder
from autograder.checking.running import Output

MAX_PRINTED = 2_000

Namespace = dict[str, Any]


def silence_the_tutor() -> None:
    """A student's own calls of `check` and the like take no time and prove nothing."""
    for name in set(autograder.__all__) - {"CheckFailed"}:
        setattr(autograder, name, do_nothing)


def new_namespace() -> Namespace:
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    magics = _Magics(vars(module))
    vars(builtins).update(display=print, get_ipython=lambda: magics)
    return vars(module)


def run_statement(python: str, index: int, cell: int, namespace: Namespace) -> None:
    body = _parsed(python)
    if isinstance(node := body[index], ast.Import) and len(node.names) > 1:
        # A package that is missing here spares the others. Its error is raised below.
        for alias in node.names:
            with suppress(ImportError):
                execute(ast.copy_location(ast.Import([alias]), node), python, cell, namespace)
    value = execute(node, python, cell, namespace)
    if value is not None and index == len(body) - 1:
        print(repr(value))


def describe(error: BaseException, cell: int) -> dict[str, str]:
    """The error's last line, and the line of this cell that led to it."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == f"<cell {cell}>"]
    text = "".join(traceback.format_exception_only(error)).strip()
    return {"error": text[:MAX_PRINTED], "line": str(lines[0]) if lines else ""}


@contextmanager
def capturing() -> Iterator[Output]:
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), Output(MAX_PRINTED), Output(0)
    yield sys.stdout


def do_nothing(*args: Any, **kwargs: Any) -> None:
    pass


@cache
def _parsed(python: str) -> list[ast.stmt]:
    return ast.parse(python).body


def _filename(python: str, cell: int) -> str:
    name = f"<cell {cell}>"
    linecache.cache[name] = (len(python), None, python.splitlines(keepends=True), name)
    return name


def execute(node: ast.stmt, python: str, cell: int, namespace: Namespace) -> Any:
    """Run one statement of the cell, and return its value."""
    filename = _filename(python, cell)
    if isinstance(node, ast.Expr):
        return eval(compile(ast.Expression(node.value), filename, "eval"), namespace)
    # A statement is compiled alone, so an earlier `from __future__` is known only by its name.
    flags = getattr(namespace.get("annotations"), "compiler_flag", 0)
    exec(compile(ast.Module([node], []), filename, "exec", flags), namespace)
    return None


class _Magics:
    """Stands for IPython. Only the magics that can define an answer do anything."""

    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "run":
            script = next(word for word in shlex.split(line) if not word.startswith("-"))
            path = Path(script).with_suffix(".py")
            exec(compile(path.read_bytes(), path.name, "exec"), self.namespace)

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("writefile", "file"):
            *options, path = shlex.split(line)
            with Path(path).open("a" if options else "w") as file:
                file.write(cell)
            importlib.invalidate_caches()

    def __getattr__(self, name: str) -> Any:
        return do_nothing
