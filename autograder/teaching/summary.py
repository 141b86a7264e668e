"""Say how grading went, and who needs attention."""

from collections import Counter

from autograder.teaching.coordinator import Run
from autograder.teaching.marks import Standing

_MAX_LISTED = 20
_STATUSES = {
    "graded": "graded",
    "needs_marking": "need marking",
    "failed": "failed",
    "missing": "missing",
}


def summarise(lesson: str, run: Run, standings: list[Standing]) -> list[str]:
    if not (run.graded or run.unchanged):
        return [
            f"Nothing to grade: put work in submitted/STUDENT/{lesson}/, or use `dtree import`."
        ]
    counts = Counter[str](standing.status for standing in standings)
    unchanged = f", and {len(run.unchanged)} had not changed" if run.unchanged else ""
    totals = ", ".join(f"{counts[key]} {words}" for key, words in _STATUSES.items() if counts[key])
    failed = [f"{s.student}: {s.notes[0]}" for s in standings if s.status == "failed"]
    repaired = [
        f"{s.student}: {' '.join(s.record.repairs)}"
        for s in standings
        if s.record and s.record.repairs and s.status != "failed"
    ]
    lines = [
        f"{lesson}: {len(run.graded)} marked in this run{unchanged}. In all: {totals}.",
        *_section("Could not be graded, so there is no score:", failed, len(failed)),
        *_section("Graded after repairs:", repaired, _MAX_LISTED),
        *_names("Waiting for you to mark in Formgrader:", standings, "needs_marking"),
        *_names("Nothing handed in:", standings, "missing"),
        "",
        f"`dtree export {lesson}` lists every mark and note.",
    ]
    # A file's name could hold codes that a terminal obeys.
    return ["".join(c if c.isprintable() else "?" for c in line) for line in lines]


def _section(heading: str, entries: list[str], limit: int) -> list[str]:
    more = [f"and {len(entries) - limit} more"] if len(entries) > limit else []
    return ["", heading, *(f"  {entry}" for entry in [*entries[:limit], *more])] if entries else []


def _names(heading: str, standings: list[Standing], status: str) -> list[str]:
    names = [standing.student for standing in standings if standing.status == status]
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return _section(heading, [", ".join(names[:_MAX_LISTED]) + more] if names else [], 1)
