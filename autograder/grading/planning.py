"""Decide what of a rebuilt notebook is run, in what order, and with how much patience."""

import hashlib
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import Literal

import cloudpickle

from autograder.checking import Exercise, Question, cases_of
from autograder.exercises import OWN_EXERCISES_FILE
from autograder.grading.jobs import Job, Sandbox, Step, installed_version
from autograder.grading.master import Master, names_tested
from autograder.grading.ordering import BUILTINS, Line, lines_of
from autograder.grading.pinning import Libraries, libraries_in
from autograder.grading.rebuilding import Placed
from autograder.grading.sealing import for_sandbox
from autograder.grading.statements import UNSEEN, Names, parse

MAX_SCRATCH_STATEMENTS = 1_000


class Plan:
    """The statements to run, and which of them each test depends on."""

    def __init__(self, cells: list[Placed], master: Master) -> None:
        self.cells, self.master = cells, master
        self.answers = frozenset(name for slot in master.slots for name in slot.names)
        lines = lines_of(cells)
        self.imported = {n for ln in lines if ln.statement.is_import for n in ln.statement.binds}
        self.effects = _effects_of_helpers(lines, self.answers)
        self.lines = self._without_idle_illustrations(lines)
        self.touching = defaultdict(list)
        for line in self.lines:
            for name in self._touched(line) if line.role != "test" else ():
                self.touching[name].append(line)
        self.needs = {
            at: self._needed_by(names_tested(cell.source))
            for at, cell in enumerate(cells)
            if cell.slot and cell.slot.role == "test"
        }
        self.has_hidden_code = any(slot.source != slot.released for slot in master.slots)

    def job(self, files: dict[str, bytes], seed: int | None, sandbox: Sandbox) -> Job:
        statements = [line.statement for line in self.lines]
        steps = self._steps(seed)
        has_plain_tests = any(step.kind == "test" for step in steps)
        return Job(
            steps,
            _files(files, self.master),
            self.answers,
            called=frozenset(name for s in statements for name in s.calls),
            modules=frozenset(module for s in statements for module in s.imports),
            sandbox=sandbox,
            version=installed_version(),
            hidden_can_wait=not (self.has_hidden_code or any(map(self._altered_after, self.needs))),
            libraries=_libraries(self.master) if has_plain_tests else None,
        )

    def answer_to(self, test: int) -> str:
        """The student's cells that hold what the test at this position judges, with its helpers."""
        names = names_tested(self.cells[test].source)
        used = {ln.cell for ln in self.needs[test] if not ln.statement.is_import}
        return "\n\n".join(
            cell.source
            for cell in self.cells
            if cell.theirs and cell.is_code and _belongs(cell, names, used)
        )

    def _touched(self, line: Line) -> Names:
        statement, altered = line.statement, line.statement.alters
        for helper in statement.calls & statement.reads_now & self.effects.keys():
            altered |= self.effects[helper] | statement.passes - self.answers
        return statement.binds | (altered - self.imported)

    def _without_idle_illustrations(self, lines: list[Line]) -> list[Line]:
        """Going backwards, keep an illustration's statement if later code reads what it sets."""
        others = [line.statement for line in lines if line.role != "illustration"]
        bound = {name for statement in others for name in statement.binds}
        any_time = {name for statement in others for name in statement.reads_later} - bound
        wanted: set[str] = set()
        kept = []
        for line in reversed(lines):
            touched = self._touched(line) - self.answers
            if line.role != "illustration" or touched & wanted or touched & any_time:
                kept.append(line)
                wanted -= line.statement.binds
                wanted |= line.statement.reads
        return kept[::-1]

    def _needed_by(self, names: Names) -> set[Line]:
        needed: set[Line] = set()
        seen, pending = set(names), list(names)
        while pending:
            name = pending.pop()
            is_known = name in self.touching or name in BUILTINS
            for line in self.touching.get(name if is_known else UNSEEN, ()):
                needed.add(line)
                pending += line.statement.reads - seen
                seen |= line.statement.reads
        return needed

    def _steps(self, seed: int | None) -> list[Step]:
        needed = set().union(*self.needs.values())
        steps, scratch, theirs_ran = [], 0, False
        for line in self.lines:
            theirs_ran |= line.cell.theirs
            kind = _kind(line, line in needed, theirs_ran)
            scratch += kind == "scratch"
            if line.role == "test":
                steps += self._test_steps(line.at, seed) if line.index == 0 else []
            elif kind != "scratch" or scratch <= MAX_SCRATCH_STATEMENTS:
                steps.append(self._statement_step(line, kind))
        again = [test for test in self.needs if self._changes_after(test)]
        return steps + [step for test in again for step in self._test_steps(test, seed)]

    def _statement_step(self, line: Line, kind: Literal["setup", "needed", "scratch"]) -> Step:
        statement = line.statement
        # Importing the library's version to compare with does not replace an answer.
        defines = statement.binds - self.answers if statement.is_import else statement.binds
        defines = frozenset() if statement.is_stub else defines
        return Step(kind, line.at, line.cell.code.python, line.index, defines, line.cell.theirs)

    def _test_steps(self, at: int, seed: int | None) -> list[Step]:
        cell = self.cells[at]
        names = [statement.checks for statement in cell.code.statements if statement.checks]
        steps = [step for name in names for step in self._check_steps(at, name, seed)]
        if len(names) == len(cell.code.statements):
            return steps
        whole = Step("test", at, cell.code.python)
        if not (self.has_hidden_code and cell.slot):
            return [*steps, whole]
        # Even a test with no hidden part may use a name that an earlier one's hidden part set.
        visible = Step("test", at, parse(cell.slot.released).python)
        return [*steps, visible, replace(whole, hidden=True)]

    def _check_steps(self, at: int, name: str, seed: int | None) -> list[Step]:
        item, is_own = self.master.items[name], name in self.master.own_items
        visible = Step("check", at, name=name, is_own_item=is_own, cases=_visible_cases(item))
        if not (hidden := _hidden_cases(item, seed_for(name, seed))):
            return [visible]
        ordinary = sum(not case.edge for case in cases_of(item))
        return [visible, replace(visible, cases=hidden, hidden=True, ordinary=ordinary)]

    def _altered_after(self, test: int) -> bool:
        """Whether later code may change an object that the test uses. Saved names miss that."""
        return any(
            (line.cell.theirs and line.statement.alters & self.imported)
            or (
                line in self.needs[test]
                and (line.statement.alters or self._touched(line) - line.statement.binds)
            )
            for line in self.lines
            if line.at > test
        )

    def _changes_after(self, test: int) -> bool:
        """Whether something that the test needs is written below it, so that it earns a retry."""
        above = [line.statement for line in self.needs[test] if line.at < test]
        before = {statement.text for statement in above}
        # A later answer's helper of the same name belongs to that answer, and mends nothing here.
        taken = {name for statement in above for name in statement.binds}
        return any(
            line.at > test
            and line.statement.text not in before
            and not (line.cell.answers and line.statement.binds & (line.cell.answers.names | taken))
            and (line.cell.theirs or line.role == "illustration")
            for line in self.needs[test]
        )


def seed_for(name: str, seed: int | None) -> int | None:
    """A case may hold a generator, which knows its seed. That must not be the course's."""
    if seed is None:
        return None
    return int.from_bytes(hashlib.sha256(f"{seed} {name}".encode()).digest()[:16])


@lru_cache(maxsize=256)
def _visible_cases(item: Exercise | Question) -> bytes:
    return bytes(cloudpickle.dumps(cases_of(item)))


@lru_cache(maxsize=256)
def _hidden_cases(item: Exercise | Question, seed: int | None) -> bytes:
    hidden = [case for case in cases_of(item, seed) if case.hidden]
    return bytes(cloudpickle.dumps(hidden)) if hidden else b""


def _libraries(master: Master) -> Libraries:
    code = tuple(parse(s.source).python for s in master.slots if s.role in ("given", "test"))
    stubs = [
        s for slot in master.slots if slot.role == "answer" for s in parse(slot.released).statements
    ]
    return libraries_in(code, frozenset(n for s in stubs if not s.is_import for n in s.binds))


def _belongs(cell: Placed, names: Names, used: set[Placed]) -> bool:
    if cell.answers:
        is_shown = cell.slot is not None or cell.is_attempt
        return bool(cell.answers.names & names and is_shown or cell.code.defines & names)
    return cell in used


def _effects_of_helpers(lines: list[Line], answers: Names) -> dict[str, Names]:
    """The global names that a call of each of the student's own functions may set or fill."""
    return {
        name: line.statement.alters_later | line.statement.binds - {name}
        for line in lines
        if line.cell.theirs and line.statement.is_definition
        for name in line.statement.binds - answers
    }


def _kind(line: Line, is_needed: bool, theirs_ran: bool) -> Literal["setup", "needed", "scratch"]:
    if line.role == "given" and line.statement.is_import and not theirs_ran:
        return "setup"
    may_define = line.statement.is_import or UNSEEN in line.statement.binds
    return "needed" if is_needed or may_define or line.role == "given" else "scratch"


def _files(theirs: dict[str, bytes], master: Master) -> dict[str, bytes]:
    """The master's files come first, and the first of two that clash is the one written."""
    ours = {n: d for n, d in master.files.items() if n not in master.replaceable & theirs.keys()}
    if OWN_EXERCISES_FILE in master.files:
        ours[OWN_EXERCISES_FILE] = _own_exercises(master)
    return ours | {name: data for name, data in theirs.items() if name not in ours}


@lru_cache(maxsize=16)
def _own_exercises(master: Master) -> bytes:
    return for_sandbox(item for name, item in master.items.items() if name in master.own_items)
