"""Make the learners' notebooks from the masters."""

from pathlib import Path

import nbformat
from nbgrader import preprocessors

from autograder.errors import UserError
from autograder.grading.stubs import ClearAnswers

_STEPS = (
    preprocessors.LockCells,
    ClearAnswers,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
    preprocessors.CheckCellMetadata,
)


def student_version(master: Path) -> bytes:
    notebook = nbformat.read(master, as_version=4)
    for step in _STEPS:
        notebook, _ = step().preprocess(notebook, {})
    notebook.metadata = {"kernelspec": notebook.metadata.kernelspec}
    return (nbformat.writes(notebook) + "\n").encode()


def build(project: Path, write: bool) -> list[Path]:
    """The notebooks that did not match their masters. With `write`, they do now."""
    solutions, notebooks = project / "solutions", project / "notebooks"
    masters = sorted(solutions.glob("*/*.ipynb"))
    if not masters:
        raise UserError(f"There are no masters in {solutions}. Run this in a clone of the course.")
    wanted = {notebooks / m.relative_to(solutions): student_version(m) for m in masters}
    outdated = [p for p, text in wanted.items() if not p.exists() or p.read_bytes() != text]
    if write:
        for path in outdated:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wanted[path])
    return outdated
