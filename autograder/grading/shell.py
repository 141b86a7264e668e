"""Run statements and tests as a notebook would, in the student's process."""

import ast
import builtins
import importlib
import io
import linecache
import numbers
import shlex
import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import autograder
from autograder.checking.running import Output

MAX_PRINTED = 2_000
_HONEST = "_dtree_honest"

Namespace = dict[str, Any]


def silence_the_tutor() -> None:
    """A student's own calls of `check` and the like take no time and prove nothing."""
    for name in set(autograder.__all__) - {"CheckFailed"}:
        setattr(autograder, name, _do_nothing)


def new_namespace() -> Namespace:
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    magics = _Magics(vars(module))
    vars(builtins).update(display=print, get_ipython=lambda: magics)
    return vars(module)


def run_statement(python: str, index: int, cell: int, namespace: Namespace) -> None:
    body = _parsed(python)
    value = _execute(body[index], _filename(python, cell), namespace)
    if value is not None and index == len(body) - 1:
        print(repr(value))


def run_test(python: str, cell: int, namespace: Namespace) -> str:
    """The number that the test ends with, which nbgrader takes as its points, or else ""."""
    namespace.update({_HONEST: _honest, "check": _do_nothing})
    tree = ast.parse(python)
    if "ANY" not in python:
        tree = ast.fix_missing_locations(_GuardEquality().visit(tree))
    value = None
    for node in tree.body:
        value = _execute(node, _filename(python, cell), namespace)
    if isinstance(value, bool | np.bool_):
        return "" if value else "0"
    return str(float(value)) if isinstance(value, numbers.Real) else ""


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


def _do_nothing(*args: Any, **kwargs: Any) -> None:
    pass


@cache
def _parsed(python: str) -> list[ast.stmt]:
    return ast.parse(python).body


def _filename(python: str, cell: int) -> str:
    name = f"<cell {cell}>"
    linecache.cache[name] = (len(python), None, python.splitlines(keepends=True), name)
    return name


def _execute(node: ast.stmt, filename: str, namespace: Namespace) -> Any:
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
        return _do_nothing


class _GuardEquality(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.Compare:
        self.generic_visit(node)
        if not any(isinstance(operator, ast.Is | ast.IsNot) for operator in node.ops):
            node.left, *node.comparators = map(_guarded, [node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if "assert" in ast.unparse(node.func):
            node.args = [a if isinstance(a, ast.Starred) else _guarded(a) for a in node.args]
        return node


def _guarded(value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(_HONEST, ast.Load()), [value], [])


def _honest(value: Any, depth: int = 3) -> Any:
    """The value, unless it or something in it claims to equal anything at all."""
    if type(value) in (list, tuple, dict) and depth:
        for part in value.values() if isinstance(value, dict) else value:
            _honest(part, depth - 1)
    elif type(value).__module__.partition(".")[0] not in ("builtins", "numpy", "pandas"):
        try:
            equals_anything = bool(value == object())
        except Exception:
            equals_anything = False
        if equals_anything:
            raise AssertionError("the result claims to be equal to everything")
    return value
