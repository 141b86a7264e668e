"""Run the master's own code with the names that it means, whatever a student has rebound."""

import ast
import builtins
import numbers
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from autograder.grading import shell
from autograder.grading.guarding import GUARD, guarded, honest
from autograder.grading.jobs import Step
from autograder.grading.pinning import Libraries, Pins, is_tool
from autograder.grading.shell import Namespace
from autograder.grading.statements import UNSEEN, Names, parse


class Trusted:
    """For a master with plain tests. Make it before any of the student's code runs."""

    def __init__(
        self, libraries: Libraries, answers: Names, namespace: Namespace, given: Namespace
    ) -> None:
        self.pins, self.answers = Pins(libraries), answers | libraries.asked
        self.namespace, self.given = namespace, given
        self.builtins = {
            n: value
            for n, value in vars(builtins).items()
            if not n.startswith("_") and n not in libraries.spared
        }
        self.declared = libraries.declared
        self.files: set[str] = set()  # of the master's cells

    def statement(self, step: Step) -> None:
        """A given statement. If its cell asserts something, it may be a helper for the tests."""
        self.restore(step)
        before = dict(self.namespace)
        if "assert" in step.python.lower():
            node = guarded(ast.parse(step.python).body[step.statement], self.answers)
            shell.execute(node, step.python, step.cell, self.namespace)
        else:
            shell.run_statement(step.python, step.statement, step.cell, self.namespace)
        self.note(step.defines, before, self.namespace)

    def test(self, step: Step) -> str:
        """The number that the test ends with, which nbgrader takes as its points, or else ""."""
        value, self.namespace["check"] = None, shell.do_nothing
        self.given["check"] = shell.do_nothing
        statements = parse(step.python).statements
        reads = frozenset(name for statement in statements for name in statement.reads)
        for node, statement in zip(ast.parse(step.python).body, statements, strict=True):
            self.restore(step)  # the answer ran in the last statement, and may have changed things
            with self.names(reads, statement.binds) as names:
                value = shell.execute(guarded(node, self.answers), step.python, step.cell, names)
        if isinstance(value, bool | np.bool_):
            return "" if value else "0"
        return str(float(value)) if isinstance(value, numbers.Real) else ""

    def restore(self, step: Step) -> None:
        self.files.add(f"<cell {step.cell}>")
        self.pins.restore()
        sys.settrace(None)
        vars(builtins).update(self.builtins)
        uses_any = "ANY" in step.python or "ANY" in self.given
        wildcard = getattr(sys.modules.get("unittest.mock"), "ANY", None) if uses_any else None
        self.namespace.update({GUARD: partial(self.guard, wildcard), "__builtins__": builtins})

    def guard(self, wildcard: Any, value: Any) -> Any:
        vars(builtins).update(self.builtins)  # an answer has just run, and a helper is about to
        return honest(value, wildcard)

    @contextmanager
    def names(self, reads: Names, binds: Names) -> Iterator[Namespace]:
        """A copy, if the student reused a name: their own functions may need their meaning."""
        namespace = self.namespace
        meant = {name: self.builtins[name] for name in self.builtins.keys() & namespace.keys()}
        # Other data is left to the student, who may have been asked to set it for a helper.
        meant |= {n: value for n, value in self.given.items() if n in reads or is_tool(value)}
        meant = {name: value for name, value in meant.items() if name not in self.answers}
        names = namespace
        if any(namespace.get(name) is not value for name, value in meant.items()):
            names = dict(namespace)
            names.update({name: self.rehomed(value, names) for name, value in meant.items()})
        before = dict(names)
        try:
            yield names
        finally:
            self.note(binds, before, names)

    def rehomed(self, value: Any, names: Namespace) -> Any:
        """A helper of the master's looks its globals up among the trusted names too."""
        if not (isinstance(value, FunctionType) and value.__code__.co_filename in self.files):
            return value
        copy = FunctionType(value.__code__, names, None, value.__defaults__, value.__closure__)
        copy.__kwdefaults__, copy.__dict__ = value.__kwdefaults__, value.__dict__
        return copy

    def note(self, binds: Names, before: Namespace, after: Namespace) -> None:
        """Trust what the master's statement bound, but not what an answer did when it called it."""
        changed = {name for name, value in after.items() if before.get(name, self) is not value}
        for name in (
            changed if UNSEEN in binds else (binds | changed & self.declared) & after.keys()
        ):
            self.given[name] = self.namespace[name] = after[name]
            self.pins.add(after[name])
        for name in before.keys() - after.keys():
            self.given.pop(name, None)
            self.namespace.pop(name, None)
