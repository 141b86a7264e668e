"""The graded notebook, for Formgrader. All that came from the student is shown as plain text."""

import html
from collections import defaultdict
from typing import Any

from autograder.grading.files import printable
from autograder.grading.marking import STOPPED, Done
from autograder.grading.master import Master
from autograder.grading.rebuilding import Placed
from autograder.grading.results import Mark

MAX_OUTPUTS_PER_CELL = 10

Json = dict[str, Any]


def graded_notebook(
    cells: list[Placed], master: Master, done: Done, marks: list[Mark], notes: list[str]
) -> Json:
    outputs = _outputs(done)
    by_id = {mark.cell: mark for mark in marks}
    rendered = [_note(notes)] if notes else []
    for at, cell in enumerate(cells):
        if cell.slot and cell.slot.role == "test":
            shown = _verdict(by_id.get(cell.slot.id))
        elif cell.theirs and cell.code.error:
            shown = [_error(cell.code.error)]
        else:
            shown = outputs[at][:MAX_OUTPUTS_PER_CELL]
        rendered.append(_cell(cell, shown))
    for number, made in enumerate(rendered):
        made["id"] = f"cell-{number}"
    return {"cells": rendered, "metadata": master.metadata, "nbformat": 4, "nbformat_minor": 5}


def ungraded_notebook(master: Master, failure: str) -> Json:
    """The master's own cells, so that a person can still enter marks in Formgrader."""
    cells = [Placed(slot.is_code, slot.source, slot) for slot in master.slots]
    return graded_notebook(cells, master, [], [], [f"This work could not be graded. {failure}"])


def _outputs(done: Done) -> dict[int, list[Json]]:
    outputs = defaultdict(list)
    for step, reply in done:
        if reply.printed:
            outputs[step.cell].append(_stream(reply.printed))
        if reply.stopped or reply.error:
            text = f"A statement {STOPPED[reply.stopped]}." if reply.stopped else reply.error
            outputs[step.cell].append(_error(text))
    return outputs


def _verdict(mark: Mark | None) -> list[Json]:
    """Outputs from which nbgrader would work out the same score."""
    if mark is None or not mark.credit:
        return [_error(mark.message if mark else "Not run.")]
    if mark.credit == 1:
        return [_stream(mark.message)]
    data = {"text/plain": str(mark.score)}
    score = {"output_type": "execute_result", "execution_count": None, "data": data, "metadata": {}}
    return [_stream(mark.message), score]


def _cell(cell: Placed, outputs: list[Json]) -> Json:
    made: Json = {"metadata": {}, **(cell.slot.cell if cell.slot else {})}
    if cell.is_code:
        code = {"cell_type": "code", "execution_count": None}
        return made | code | {"source": cell.source, "outputs": outputs}
    if cell.theirs and not (cell.slot and cell.source == cell.slot.released):
        return made | {"cell_type": "markdown", "source": _literal(cell.source)}
    return made


def _note(notes: list[str]) -> Json:
    text = _literal("\n".join(notes), "alert alert-warning")
    return {"cell_type": "markdown", "metadata": {"tags": ["grading-notes"]}, "source": text}


def _literal(text: str, style: str = "") -> str:
    """One line of HTML, which neither Markdown nor MathJax looks into."""
    escaped = html.escape("\n".join(text.splitlines())).replace("\n", "&#10;")
    return f'<div class="tex2jax_ignore {style}" style="white-space: pre-wrap">{escaped}</div>'


def _stream(text: str) -> Json:
    return {"output_type": "stream", "name": "stdout", "text": printable(text)}


def _error(text: str) -> Json:
    lines = printable(text).split("\n")
    return {"output_type": "error", "ename": "Error", "evalue": lines[0], "traceback": lines}
