"""Put a notebook's statements in an order that works, as its student did by running cells."""

import builtins
from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile

from autograder.grading.master import names_tested
from autograder.grading.rebuilding import Placed
from autograder.grading.statements import UNSEEN, Names, Statement, parse

BUILTINS = frozenset(vars(builtins))
_MAX_DEPTH = 50  # of names that need other names


@dataclass(frozen=True, eq=False)
class Line:
    """A statement, and where it stands."""

    at: int
    cell: Placed
    index: int
    statement: Statement

    @property
    def role(self) -> str:
        return self.cell.slot.role if self.cell.slot else "own"


def lines_of(cells: list[Placed]) -> list[Line]:
    """From top to bottom. A line that is needed above its place is there as well."""
    lines = _without_late_stubs(cells)
    order = _Order(lines)
    for line in lines:
        if line.role == "test":
            order.supply(names_tested(line.cell.source).intersection(order.bound))
        elif line.cell.theirs and line.statement.binds:
            order.supply(line.statement.reads_now - line.statement.binds)
        order.add(line)
    return order.lines


def _without_late_stubs(cells: list[Placed]) -> list[Line]:
    """An untouched stub never replaces a definition."""
    lines, bound = [], set[str]()
    for at, cell in enumerate(cells):
        is_test = cell.slot is not None and cell.slot.role == "test"
        released = parse(cell.answers.released).statements if cell.answers else ()
        unwritten = {s.text for s in released if "NotImplementedError" in s.reads}
        for index, statement in enumerate(cell.code.statements):
            is_stub = statement.is_stub or statement.text in unwritten
            if is_test or not (statement.checks or is_stub and statement.binds & bound):
                lines.append(Line(at, cell, index, statement))
                bound |= statement.binds
    return lines


class _Order:
    def __init__(self, lines: list[Line]) -> None:
        self.lines: list[Line] = []
        self.bound: dict[str, Statement] = {}
        self.supplied = set(BUILTINS)
        self.touching: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            if line.role != "test" and not line.statement.is_stub:
                for name in line.statement.binds | line.statement.alters:
                    self.touching[name].append(line)

    def add(self, line: Line) -> None:
        self.lines.append(line)
        if not line.statement.is_stub:
            self.bound.update(dict.fromkeys(line.statement.binds, line.statement))
            self.supplied -= line.statement.binds

    def supply(self, names: Names, depth: int = 0) -> None:
        """Add the definitions that these names, and the functions among them, still lack."""
        if depth == _MAX_DEPTH or UNSEEN in self.bound:  # then no name is known to be lacking
            return
        for name in sorted(names):
            if name in self.supplied:
                continue
            self.supplied.add(name)
            if name in self.bound:
                self.supply(self.bound[name].reads_later, depth + 1)
                continue
            for line in self.first_definition(name):
                self.supply(line.statement.reads - line.statement.binds, depth + 1)
                self.add(line)

    def first_definition(self, name: str) -> list[Line]:
        """The line that gives the name its first value, and those that go on to build it."""
        lines = self.touching.get(name, [])
        for at, line in enumerate(lines):
            if name in line.statement.binds:
                return [
                    line,
                    *takewhile(lambda ln: name in ln.statement.reads_now, lines[at + 1 :]),
                ]
        return []
