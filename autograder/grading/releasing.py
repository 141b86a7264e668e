"""Turn a master into the students' version, by nbgrader's own steps."""

import copy
import logging
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from traitlets.config import Config

from autograder.grading.stubs import ClearAnswers

_LOG = logging.getLogger(__name__)  # or Formgrader would show a line for each cell
_STEPS = (
    preprocessors.LockCells,
    ClearAnswers,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
    preprocessors.CheckCellMetadata,
)


def released_form(master: Path, config: Config | None = None) -> tuple[NotebookNode, NotebookNode]:
    """The master with the course's header and footer, and the same cells as students get them."""
    config = config or Config()
    original = nbformat.read(master, as_version=4)
    original, _ = preprocessors.IncludeHeaderFooter(config=config, log=_LOG).preprocess(
        original, {}
    )
    released = copy.deepcopy(original)
    for step in _STEPS:
        released, _ = step(config=config, log=_LOG).preprocess(released, {})
    return original, released
