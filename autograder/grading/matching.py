"""Find which cell of the master each of a student's cells came from."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from autograder.grading.master import Master, Slot
from autograder.grading.reading import Cell
from autograder.grading.statements import parse

Matched = tuple[Cell, Slot | None]
_DEFINITION = re.compile(r"^(?:@.*\n){0,9}(?:def +(\w+)|(\w+) *=)", re.MULTILINE)


def squeezed(text: str) -> str:
    """Editors change white space without being asked."""
    return "".join(text.split())


def match_cells(cells: list[Cell], master: Master) -> list[Matched]:
    """By nbgrader's id, or else the cell's own id, or else its text."""
    by_grade_id = {slot.id: slot for slot in master.slots if slot.id}
    by_id = {slot.cell["id"]: slot for slot in master.slots if slot.cell.get("id")}
    by_text = defaultdict(list)
    for position, slot in enumerate(master.slots):
        by_text[squeezed(slot.released)].append(position)
    by_text.pop("", None)

    matched: list[Matched] = []
    reached = -1
    for cell in cells:
        found = by_grade_id.get(cell.grade_id) or by_id.get(cell.id)
        if not found and (alike := by_text.get(squeezed(cell.source))):
            found = master.slots[next((p for p in alike if p > reached), alike[0])]
        if found:
            reached = master.slots.index(found)
        matched.append((cell, found))
    return matched


def as_code_again(matched: list[Matched]) -> list[Matched]:
    """An answer that was turned into Markdown is code, unless the student kept one that is."""
    kept = {slot for cell, slot in matched if slot and cell.is_code and parse(cell.source).defines}
    return [
        (replace(cell, is_code=True, source=_unfenced(cell)), slot)
        if slot and slot.role == "answer" and slot.is_code and slot not in kept
        else (cell, slot)
        for cell, slot in matched
    ]


def _unfenced(cell: Cell) -> str:
    return cell.source if cell.is_code else re.sub(r"(?m)^```.*", "", cell.source)


def rejoined(matched: list[Matched]) -> list[Matched]:
    """Put together the parts of a cell that was split in the middle of a statement."""
    joined: list[Matched] = []
    for cell, slot in matched:
        if joined and _continues(*joined[-1], cell, slot):
            before, first_slot = joined.pop()
            cell, slot = (
                replace(before, source=f"{before.source}\n{cell.source}"),
                first_slot or slot,
            )
        joined.append((cell, slot))
    return joined


def _continues(before: Cell, before_slot: Slot | None, cell: Cell, slot: Slot | None) -> bool:
    slots = {before_slot, slot} - {None}
    if not (before.is_code and cell.is_code) or [s.role for s in slots if s] != ["answer"]:
        return False
    is_indented = cell.source.lstrip("\n")[:1] in (" ", "\t")
    is_part = before_slot is slot or "return" in cell.source.split() or parse(before.source).error
    if not (is_part and (is_indented or parse(before.source).error)):
        return False
    return len(before.source) < 5_000 and not parse(f"{before.source}\n{cell.source}").error


def parted(matched: list[Matched], master: Master) -> list[Matched]:
    """Take apart merged answers that do not parse, so that a slip in one spares the others."""
    slots = {name: slot for slot in master.slots for name in slot.names}
    parts: list[Matched] = []
    for cell, slot in matched:
        is_broken = cell.is_code and parse(cell.source).error
        starts: dict[Slot, int] = {}
        for found in _DEFINITION.finditer(cell.source) if is_broken else ():
            if owner := slots.get(found[1] or found[2]):
                starts.setdefault(owner, found.start())
        if len(starts) < 2:
            parts.append((cell, slot))
            continue
        cuts = [0, *starts.values(), len(cell.source)]
        for owner, (start, end) in zip([None, *starts], pairwise(cuts), strict=True):
            parts.append((replace(cell, source=cell.source[start:end]), owner))
    return parts


def in_order(matched: list[Matched], master: Master) -> dict[int, int]:
    """The most cells that are still in the master's order: their positions there, by their own."""
    positions = {slot: position for position, slot in enumerate(master.slots)}
    tails: list[int] = []
    chains: list[tuple] = []  # for each length, the best chain so far, as a linked list
    for index, (_, slot) in enumerate(matched):
        if slot:
            length = bisect_right(tails, positions[slot])
            if length and tails[length - 1] == positions[slot]:
                continue  # a copy
            tails[length : length + 1] = [positions[slot]]
            rest = chains[length - 1] if length else ()
            chains[length : length + 1] = [(index, positions[slot], rest)]
    anchors, chain = {}, chains[-1] if chains else ()
    while chain:
        index, anchors[index], chain = chain
    return anchors
