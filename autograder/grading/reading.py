"""Get the cells out of whatever was saved as a notebook."""

import json
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from autograder.grading.files import printable

MAX_CELLS = 2_000
MAX_CODE_CHARACTERS = 500_000
_MAX_DAMAGED_PLACES = 20
_CELLS_START = re.compile(r'"cells"\s*:\s*\[\s*')
_CELL_START = re.compile(r'\{\s*(?:"id"\s*:\s*"[\w-]*",\s*)?"(?:cell_type|attachments)"\s*:')
_COMMA = re.compile(r"\s*,?\s*")
_CONFLICT_MARKER = re.compile(r"^([<|=>])\1{6}(?: .*)?\r?$", re.MULTILINE)
_DECODER = json.JSONDecoder(strict=False)


class Unreadable(Exception):
    """Its text completes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class Cell:
    """All that is kept of a student's cell. Outputs and other metadata count for nothing."""

    is_code: bool
    source: str
    id: str = ""
    grade_id: str = ""


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    damaged: bool
    repairs: list[str]


def looks_like_notebook(name: str, data: bytes) -> bool:
    has_cells = b'"cell_type"' in data and bool(re.search(b'"cells"|"nbformat"', data[:2000]))
    return ".ipynb" in name.lower() or (has_cells and not data.startswith(b"PK"))  # a zip


def read_notebook(data: bytes) -> Notebook:
    encoding = json.detect_encoding(data)
    text = data.decode(encoding, errors="replace")
    if not text.strip():
        raise Unreadable("is empty")
    sides = [_cells_in(side) for side in _sides(text)]
    cells, damaged = _merged(sides[0][0], sides[-1][0]), any(damaged for _, damaged in sides)
    if not cells:
        raise Unreadable("is not a notebook" if damaged else "has no cells")
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE_CHARACTERS:
        raise Unreadable(f"has more than {MAX_CODE_CHARACTERS:,} characters of code")
    repairs = []
    if encoding != "utf-8":
        repairs.append("The file was saved with a byte-order mark, or not as UTF-8.")
    if len(sides) > 1:
        repairs.append(
            "The file has unresolved merge conflicts, and both sides were read. Where both "
            "answer an exercise, the first side counts."
        )
    if damaged:
        repairs.append(f"The file is cut off or damaged: {len(cells)} whole cells were read.")
    return Notebook(cells, damaged, repairs)


def _sides(text: str) -> list[str]:
    """The two versions of a file that holds git's conflict markers, or else the file alone."""
    if "\n<<<<<<<" not in text:
        return [text]
    start, *rest = _CONFLICT_MARKER.split(text)
    parts = list(zip(rest[::2], rest[1::2], strict=True))
    if not any(marker == ">" for marker, _ in parts):
        return [text]
    return [start + "".join(p for marker, p in parts if marker in (side, ">")) for side in "<="]


def _merged(first: list[Cell], second: list[Cell]) -> list[Cell]:
    """Where they differ, the first side's cells come last, so that its answers prevail."""
    if first == second:
        return first
    return [
        cell
        for change, a, a_end, b, b_end in SequenceMatcher(None, first, second).get_opcodes()
        for cell in ([] if change == "equal" else second[b:b_end]) + first[a:a_end]
    ]


def _cells_in(text: str) -> tuple[list[Cell], bool]:
    """The cells, and whether the text is damaged."""
    try:
        notebook = _DECODER.decode(text)
        sheets = notebook.get("worksheets", [notebook])  # format 3 has these
        found, damaged = [cell for sheet in sheets for cell in sheet["cells"]], False
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        found, damaged = _salvage(text), True
    if len(found) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS:,} cells")
    return [_cell(cell) for cell in found if isinstance(cell, dict)], damaged


def _salvage(text: str) -> list[Any]:
    """Each cell that is whole, going on after a damaged one where another can be found."""
    start = _CELLS_START.search(text)
    cells: list[Any] = []
    failures = 0
    while start and failures < _MAX_DAMAGED_PLACES and len(cells) <= MAX_CELLS:
        position = start.start() if start.re is _CELL_START else start.end()
        try:
            cell, end = _DECODER.raw_decode(text, position)
            cells.append(cell)
            start = _COMMA.match(text, end)
        except (ValueError, RecursionError):
            failures += 1
            start = _CELL_START.search(text, position + 1)
            if not start:
                cells += _closed(text[position:])
    return cells


def _closed(last_cell: str) -> list[Any]:
    """A cell that lacks only its closing brace."""
    try:
        cell = _DECODER.decode(last_cell + "}")
    except (ValueError, RecursionError):
        return []
    return [cell] if "source" in cell else []


def _cell(cell: dict[str, Any]) -> Cell:
    lines = cell.get("source", cell.get("input"))  # the older format says "input"
    lines = lines if isinstance(lines, list) else [lines]
    source = "".join(line for line in lines if isinstance(line, str))
    return Cell(
        is_code=cell.get("cell_type") not in ("markdown", "raw", "heading"),
        source=printable(source).replace("\r\n", "\n"),
        id=_text_at(cell, "id"),
        grade_id=_text_at(cell, "metadata", "nbgrader", "grade_id"),
    )


def _text_at(value: Any, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""
