"""Choose the file to grade from all that a student handed in."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from autograder.grading.files import SECRET_FILE, TIMESTAMP_FILE, Submission
from autograder.grading.master import Master
from autograder.grading.reading import Notebook, Unreadable, looks_like_notebook, read_notebook
from autograder.grading.rebuilding import Rebuilt, rebuild
from autograder.grading.statements import parse

MAX_NOTEBOOKS = 12


class NothingToGrade(Exception):
    """Its text is the cause, for the instructor."""


@dataclass(frozen=True)
class _Candidate:
    name: str
    notebook: Notebook
    rebuilt: Rebuilt

    @property
    def attempts(self) -> int:
        return sum(cell.is_attempt for cell in self.rebuilt.answers)


def choose(submission: Submission, master: Master) -> tuple[Rebuilt, dict[str, bytes], list[str]]:
    """The notebook with the most answers, rebuilt; the files for it to use; and the repairs."""
    expected = f"{master.name}.ipynb"
    candidates, unreadable, foreign = _candidates(submission, master)
    left_out = [f"{name} {why}." for name, why in submission.left_out.items()]
    unreadable += [note for note in left_out if ".ipynb" in note.lower()]
    best = max(candidates, key=lambda candidate: candidate.attempts, default=None)
    # A blank notebook beside an unreadable one is not the student's work.
    if best is None or (unreadable and not best.attempts):
        causes = [*unreadable, *foreign] or left_out or [_no_notebook(submission, master)]
        raise NothingToGrade(" ".join(causes[:5]))
    repairs = [*dict.fromkeys([*unreadable, *left_out])][:5]
    if best.name != expected or len(candidates) > 1:
        others = [candidate.name for candidate in candidates if candidate is not best]
        passed_over = f", and not {', '.join(others)}" if others else ""
        repairs.insert(0, f"Graded the file {best.name}{passed_over}.")
    if not best.attempts and (others := _other_files(submission, master)):
        repairs.append(f"The notebook is blank. Is the work in {', '.join(others[:3])}?")
    repairs = [*submission.notes, *repairs, *best.notebook.repairs, *best.rebuilt.repairs]
    return best.rebuilt, _working_files(submission, best), repairs


def _working_files(submission: Submission, chosen: _Candidate) -> dict[str, bytes]:
    """Its neighbours stay beside the notebook, and a notebook that it names becomes a script."""
    folder = "".join(chosen.name.rpartition("/")[:2])
    code = "\n".join(cell.source for cell in chosen.notebook.cells if cell.is_code)
    files: dict[str, bytes] = {}
    scripts: dict[str, bytes] = {}
    for name, data in submission.files.items():
        path = PurePosixPath(name)
        if not looks_like_notebook(name, data):
            files[name] = data
        elif name != chosen.name and path.stem in code and len(scripts) < MAX_NOTEBOOKS:
            scripts[str(path.with_suffix(".py"))] = _script(data)
    files = scripts | files
    return files | {n.removeprefix(folder): d for n, d in files.items() if n.startswith(folder)}


def _script(notebook: bytes) -> bytes:
    with suppress(Unreadable):
        cells = read_notebook(notebook).cells
        return "\n".join(parse(cell.source).python for cell in cells if cell.is_code).encode()
    return b""


def share_out(submission: Submission, masters: list[Master]) -> dict[Master, Submission]:
    """The files to grade against each of a lesson's notebooks.

    One that was not handed in is graded as blank, unless some file might have been meant for it.
    """
    if len(masters) == 1:
        return {masters[0]: submission}
    usable = {m: {c.name for c in _candidates(submission, m)[0]} for m in masters}
    unused = submission.files.keys() - set().union(*usable.values())
    is_doubtful = bool(submission.left_out) or not any(usable.values())
    is_doubtful |= any(looks_like_notebook(name, submission.files[name]) for name in unused)
    parts = {}
    for master in masters:
        others = {f"{other.name}.ipynb" for other in masters if other is not master}
        if usable[master] - others or not usable[master] or f"{master.name}.ipynb" in unused:
            files = {name: data for name, data in submission.files.items() if name not in others}
            parts[master] = replace(submission, files=files)
        else:  # the lesson was split after they began
            parts[master] = submission
        if not (usable[master] or is_doubtful or any(master.name in name for name in unused)):
            parts[master] = _blank(master)
    return parts


def _blank(master: Master) -> Submission:
    name, notebook = f"{master.name}.ipynb", {"cells": [slot.cell for slot in master.slots]}
    note = f"{name} was not handed in, and counts as blank."
    return Submission({name: json.dumps(notebook).encode()}, notes=(note,))


def _candidates(
    submission: Submission, master: Master
) -> tuple[list[_Candidate], list[str], list[str]]:
    """Of equally full notebooks the first is graded, so the expected name comes first."""
    names = [name for name, data in submission.files.items() if looks_like_notebook(name, data)]
    names.sort(
        key=lambda n: (PurePosixPath(n).name != f"{master.name}.ipynb", master.name not in n)
    )
    if len(names) > MAX_NOTEBOOKS:  # those that name none of the answers are the ones to cut
        answers = [name.encode() for slot in master.slots for name in slot.names]
        names.sort(key=lambda n: not any(answer in submission.files[n] for answer in answers))
    candidates, foreign = [], []
    unreadable = [
        f"{n} is past the limit of {MAX_NOTEBOOKS} notebooks." for n in names[MAX_NOTEBOOKS:]
    ]
    for name in names[:MAX_NOTEBOOKS]:
        try:
            notebook = read_notebook(submission.files[name])
        except Unreadable as fault:
            unreadable.append(f"{name} {fault}.")
            continue
        rebuilt = rebuild(notebook, master)
        if _holds_answers(rebuilt):
            candidates.append(_Candidate(name, notebook, rebuilt))
        elif notebook.damaged:
            unreadable.append(f"{name} is cut off or damaged, and its answers are lost.")
        else:
            foreign.append(f"{name} has none of this lesson's answer cells or functions.")
    return candidates, unreadable, foreign


def _holds_answers(rebuilt: Rebuilt) -> bool:
    """Any notebook may have stray text where a written answer belongs, so code decides."""
    answers = [cell for cell in rebuilt.answers if cell.is_code] or rebuilt.answers
    return not answers or any(cell.theirs for cell in answers)


def _other_files(submission: Submission, master: Master) -> list[str]:
    ours = {TIMESTAMP_FILE, SECRET_FILE, *master.files}
    return [n for n, d in submission.files.items() if not (n in ours or looks_like_notebook(n, d))]


def _no_notebook(submission: Submission, master: Master) -> str:
    others = _other_files(submission, master)[:3]
    cause = "No notebook was handed in" + (f", only {', '.join(others)}." if others else ".")
    is_zipped = any(name.lower().endswith(".zip") for name in others)
    return f"{cause} Unpack the zip there, and grade again." if is_zipped else cause
