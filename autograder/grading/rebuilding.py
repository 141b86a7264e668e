"""Rebuild a notebook from the master, with a student's answers and own cells put in.

The master's cells keep the master's order, and the student's cells keep the student's.
"""

from dataclasses import dataclass, field
from functools import cached_property

from autograder.grading.master import Master, Slot, names_tested
from autograder.grading.matching import (
    Matched,
    as_code_again,
    in_order,
    match_cells,
    parted,
    rejoined,
    squeezed,
)
from autograder.grading.reading import Notebook
from autograder.grading.statements import Code, parse

_CHANGES = {
    "tests": "Test cells were missing, moved or changed, and the master's were used",
    "copies": "Answer cells were copied or split",
    "types": "Answer cells had been turned into text",
    "found": "Answers were found outside their cells, or in cells without nbgrader's marks",
    "missing": "Answer cells were missing",
    "strays": "Text from elsewhere in the notebook is shown in place of a blank written answer",
    "foreign": "Cells that are not part of this lesson were run as the student's own",
}
_OPENING = 16  # characters by which a reworded cell of the master is still known
_SENTENCE_WORDS = 6


@dataclass(eq=False)
class Placed:
    """A cell of the rebuilt notebook. Each slot of the master is filled by exactly one."""

    is_code: bool
    source: str
    slot: Slot | None = None
    theirs: bool = False
    answers: Slot | None = None  # the answer that this cell of the student's belongs to

    @cached_property
    def code(self) -> Code:
        return parse(self.source) if self.is_code else Code()

    @property
    def is_attempt(self) -> bool:
        released = self.answers.released if self.answers else ""
        if not self.theirs or squeezed(self.source) in ("", squeezed(released)):
            return False
        return not self.is_code or bool(self.code.error or _beyond(self.code, parse(released)))


@dataclass
class Rebuilt:
    cells: list[Placed] = field(default_factory=list)
    changes: dict[str, list[str]] = field(default_factory=dict)
    lost: set[Slot] = field(default_factory=set)  # answers that a damaged file no longer holds

    def note(self, change: str, name: str) -> None:
        self.changes.setdefault(change, []).append(name[:60])

    @property
    def repairs(self) -> list[str]:
        return [f"{_CHANGES[key]}: {_listed(names)}." for key, names in self.changes.items()]

    @property
    def answers(self) -> list[Placed]:
        return [cell for cell in self.cells if cell.slot and cell.slot.role == "answer"]


def rebuild(notebook: Notebook, master: Master) -> Rebuilt:
    rebuilt = Rebuilt()
    as_saved = match_cells(notebook.cells, master)
    matched = parted(rejoined(as_code_again(as_saved)), master)
    _note_changes(as_saved, master, rebuilt)
    _merge(matched, master, rebuilt)
    for slot in (slot for slot in master.slots if slot.role == "answer"):
        _fill(slot, rebuilt, notebook.damaged)
    _offer_stray_text(rebuilt, master)
    _move_tests_below_answers(rebuilt, master)
    return rebuilt


def _beyond(code: Code, stub: Code) -> bool:
    given = {statement.text for statement in stub.statements}
    return any(not (s.is_stub or s.checks or s.text in given) for s in code.statements)


def _listed(names: list[str]) -> str:
    unique = list(dict.fromkeys(names))
    return ", ".join(unique[:4]) + (f" and {len(unique) - 4} more" if len(unique) > 4 else "")


def _note_changes(matched: list[Matched], master: Master, rebuilt: Rebuilt) -> None:
    seen = set()
    for cell, slot in matched:
        if slot is None and cell.grade_id and cell.grade_id not in master.lesson_cells:
            rebuilt.note("foreign", repr(cell.grade_id[:40]))
        elif slot and slot.role == "test":
            if slot in seen or not cell.is_code or squeezed(cell.source) != squeezed(slot.released):
                rebuilt.note("tests", slot.id)
        elif slot and slot.role == "answer":
            if slot in seen:
                rebuilt.note("copies", slot.id)
            if slot.is_code and not cell.is_code:
                rebuilt.note("types", slot.id)
            if not cell.grade_id:
                rebuilt.note("found", slot.id)
        seen.add(slot)


def _merge(matched: list[Matched], master: Master, rebuilt: Rebuilt) -> None:
    anchors = in_order(matched, master)
    between: list[Placed] = []
    reached = 0
    for index, (cell, slot) in enumerate(matched):
        answers = slot if slot and slot.role == "answer" else None
        theirs = Placed(cell.is_code, cell.source, theirs=True, answers=answers)
        is_own = not slot or answers or squeezed(cell.source) != squeezed(slot.released)
        if slot and index in anchors:
            _add_gap(master.slots[reached : anchors[index]], between, rebuilt)
            between, reached = [], anchors[index] + 1
            rebuilt.cells += _in_slot(slot, theirs if is_own else None)
        elif is_own and cell.source.strip():
            between.append(theirs)
    _add_gap(master.slots[reached:], between, rebuilt)


def _from_master(slot: Slot) -> Placed:
    return Placed(slot.is_code, slot.source, slot)


def _in_slot(slot: Slot, theirs: Placed | None) -> list[Placed]:
    """A cell that the student changed runs beside the master's. The later of the two prevails."""
    if theirs is None:
        return [_from_master(slot)]
    if slot.marking.get("locked") or slot.role in ("test", "answer"):
        return [theirs, _from_master(slot)]
    return [_from_master(slot), theirs]


def _add_gap(missing: list[Slot], between: list[Placed], rebuilt: Rebuilt) -> None:
    """The student's cells go where the first missing answer or test stood."""
    cut = next((at for at, s in enumerate(missing) if s.role in ("answer", "test")), len(missing))
    restored = [_from_master(slot) for slot in missing]
    rebuilt.cells += [*restored[:cut], *between, *restored[cut:]]
    for slot in missing:
        if slot.role == "test":
            rebuilt.note("tests", slot.id)


def _fill(slot: Slot, rebuilt: Rebuilt, damaged: bool) -> None:
    """Hand an answer's slot from the master's stub to the cell that holds the student's answer."""
    cells = rebuilt.cells
    stub = next(cell for cell in cells if cell.slot is slot)
    marked = [cell for cell in cells if cell.answers is slot]
    attempts = [cell for cell in marked if cell.is_attempt]
    if slot.is_code:
        attempts = [cell for cell in attempts if cell.is_code]
        found = [] if any(c.code.defines & slot.names for c in attempts) else _code(stub, cells)
    else:
        found = [] if attempts else _text(stub, cells)
    if found and not (attempts and slot.is_code and found[0] not in _around(stub, cells)):
        rebuilt.note("found", slot.id)
        attempts = found
    if not (attempts or marked):
        is_merged = any(cell.theirs and cell.code.defines & slot.names for cell in cells)
        rebuilt.note("found" if is_merged else "missing", slot.id)
        rebuilt.lost |= {slot} if damaged else set()
        return
    defining = [cell for cell in attempts if cell.code.defines & slot.names]
    holder = (defining or attempts or marked)[-1]
    if not slot.is_code or slot.points is not None:
        _gather(attempts, holder, cells)
    holder.slot, holder.answers, holder.is_code = slot, slot, slot.is_code
    vars(holder).pop("code", None)  # its text or type may have changed
    cells.remove(stub)


def _gather(parts: list[Placed], holder: Placed, cells: list[Placed]) -> None:
    """Whoever marks an answer sees the whole of it in one cell."""
    if len(parts) > 1:
        holder.source = "\n\n".join(dict.fromkeys(part.source for part in parts))
        cells[:] = [cell for cell in cells if cell is holder or cell not in parts]


def _around(stub: Placed, cells: list[Placed]) -> list[Placed]:
    """The student's own cells between the master's cells on each side of this one."""
    start = end = cells.index(stub)
    while start > 0 and not cells[start - 1].slot:
        start -= 1
    while end + 1 < len(cells) and not cells[end + 1].slot:
        end += 1
    return [cell for cell in cells[start : end + 1] if cell.theirs and not cell.answers]


def _code(stub: Placed, cells: list[Placed]) -> list[Placed]:
    """Own cells that define the answer: those in its place, or else those anywhere."""
    assert stub.slot
    names = stub.slot.names
    near = [cell for cell in _around(stub, cells) if cell.is_code]
    if not names:
        return near if stub.slot.points is not None else []
    anywhere = [cell for cell in cells if cell.theirs and not cell.answers]
    broken = [c for c in near if c.code.error and any(name in c.source for name in names)]
    return (
        [cell for cell in near if cell.code.defines & names]
        or [cell for cell in anywhere if cell.code.defines & names]
        or broken
    )


def _text(stub: Placed, cells: list[Placed]) -> list[Placed]:
    """Words in the answer's place, even in a code cell, but not an older wording of the task."""
    before = [cell for cell in cells[: cells.index(stub)] if cell.slot]
    task = squeezed(before[-1].source) if before else ""
    found = []
    for cell in _around(stub, cells):
        text = squeezed(cell.source)
        is_reworded_task = text[:_OPENING] == task[:_OPENING] and not text.startswith(task)
        if text and not cell.code.statements and not is_reworded_task:
            found.append(cell)
    return found


def _offer_stray_text(rebuilt: Rebuilt, master: Master) -> None:
    """A blank written answer may be elsewhere, so a person sees the student's other sentences.

    If its cell is still there, only those close to it count. The rest are notes.
    """
    for blank in rebuilt.answers:
        if blank.is_code or blank.is_attempt or not (blank.slot and blank.slot.points):
            continue
        cells = _close_to(blank, rebuilt.cells) if blank.theirs else rebuilt.cells
        if strays := [cell.source for cell in cells if _has_own_sentence(cell, master)]:
            blank.source, blank.theirs = "\n\n".join(strays), True
            rebuilt.note("strays", blank.slot.id)


def _close_to(answer: Placed, cells: list[Placed]) -> list[Placed]:
    """From the graded cell above it to the second of the master's cells below it."""
    here = cells.index(answer)
    graded = [at for at, cell in enumerate(cells[:here]) if cell.slot and cell.slot.points]
    below = [at for at, cell in enumerate(cells) if at > here and cell.slot]
    return cells[max(graded, default=0) : min(below[1:], default=None)]


def _has_own_sentence(cell: Placed, master: Master) -> bool:
    """Words in text, a comment or a string, that are not an older wording of the master's."""
    if not cell.theirs or cell.answers or cell.slot:
        return False
    if any(statement.reads - {"print"} or statement.binds for statement in cell.code.statements):
        return False
    opening = squeezed(cell.source)[:_OPENING]
    alike = [s.released for s in master.slots if squeezed(s.released)[:_OPENING] == opening]
    added = cell.source.removeprefix(alike[0]) if alike else cell.source
    return len(added.split()) >= _SENTENCE_WORDS and not (alike and added == cell.source)


def _move_tests_below_answers(rebuilt: Rebuilt, master: Master) -> None:
    cells = rebuilt.cells
    for position, slot in enumerate(master.slots):
        if slot.role == "test":
            names = names_tested(slot.source)
            earlier = {other for other in master.slots[:position] if other.names & names}
            test = next(cell for cell in cells if cell.slot is slot)
            last = max((at for at, c in enumerate(cells) if c.answers in earlier), default=-1)
            if last > cells.index(test):
                cells.remove(test)
                cells.insert(last, test)
