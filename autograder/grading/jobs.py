"""What a worker is sent, and what it sends back. Neither holds the seed or a right answer."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from autograder.grading.files import digest_of
from autograder.grading.pinning import Libraries


@dataclass(frozen=True)
class Sandbox:
    """How a submission is held. With a `user`, root becomes that user, and Landlock is optional."""

    confined: bool = True
    user: str | None = None
    seconds: float = 10.0  # of processor time, for a plain test or a statement that a test needs
    memory_mb: int = 1024


@dataclass(frozen=True)
class Step:
    """One statement, one call of `check`, or the rest of one test cell.

    "scratch" is a statement that no test needs, and "setup" an import of the master's that runs
    before any code of the student's, so that its failure is not theirs. "keep" stands in for a
    hidden step that is sent later, and saves the namespace for it.
    """

    kind: Literal["setup", "needed", "scratch", "check", "test", "keep"]
    cell: int  # its position in the rebuilt notebook
    python: str = ""  # the whole cell
    statement: int = 0
    defines: frozenset[str] = frozenset()
    theirs: bool = False
    name: str = ""  # of the exercise or question
    is_own_item: bool = False
    cases: bytes = b""  # pickled by the coordinator
    hidden: bool = False  # it follows the step that runs the visible part of the same test
    ordinary: int = 0  # how many of that step's cases are not edge cases

    @property
    def is_graded(self) -> bool:
        return self.kind in ("check", "test")


@dataclass(frozen=True)
class Job:
    steps: list[Step]
    files: dict[str, bytes]
    answers: frozenset[str]  # the names that tests judge
    called: frozenset[str]  # the names that are used as functions or modules
    modules: frozenset[str]  # those that the code imports
    sandbox: Sandbox
    version: str
    hidden_can_wait: bool  # until the end; if not, hidden steps run in place in a second process
    libraries: Libraries | None = None  # only if the master has plain tests


@dataclass(frozen=True)
class Reply:
    """What a step did. All but `stopped` comes from the student's process, and is not trusted."""

    printed: str = ""
    error: str = ""
    line: str = ""  # of the cell, at the error
    value: str = ""  # a check's report, or the number that a test ended with
    fault: str = ""  # an error in our own code
    stopped: Literal["", "time", "memory", "disk", "threads", "exit"] = ""


@dataclass(frozen=True)
class Replies:
    by_step: dict[int, Reply] = field(default_factory=dict)
    failure: str = ""


@cache
def installed_version() -> str:
    """A digest of the code that decides marks."""
    package = Path(__file__).parents[1]
    parts = ("checking", "exercises", "grading")
    paths = [path for part in parts for path in (package / part).rglob("*.py")]
    return digest_of(
        {p.relative_to(package).as_posix(): p.read_text("utf-8").encode() for p in paths}
    )
