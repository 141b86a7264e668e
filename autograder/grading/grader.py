"""Grade one notebook, or many through an executor. Only jobs and replies cross to a worker."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from autograder.checking import Status
from autograder.errors import UserError
from autograder.grading.choosing import NothingToGrade, choose
from autograder.grading.files import Submission, printable, read_submission
from autograder.grading.jobs import Job, Replies, Sandbox
from autograder.grading.marking import STOPPED, Done, marks_of
from autograder.grading.master import Master, Slot
from autograder.grading.planning import Plan
from autograder.grading.rendering import graded_notebook, ungraded_notebook
from autograder.grading.results import OUR_FAULT, Result
from autograder.grading.statements import parse
from autograder.grading.supervising import run_job
from autograder.grading.workers import Workers

Key = TypeVar("Key")
_MAX_NOTES = 8
_UNRUN = (Status.CRASHED, Status.NOT_ATTEMPTED)
_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]{1,60})'")


@dataclass(frozen=True)
class _Started:
    plan: Plan
    job: Job
    repairs: list[str]
    lost: set[Slot]
    seed: int | None


def grade_notebook(
    work: bytes | Path | Submission,
    master: Master,
    seed: int | None = None,
    sandbox: Sandbox | None = None,
) -> Result:
    """Whatever is handed in gets a Result. UserError means that this system cannot grade at all."""
    if isinstance(work, bytes):
        work = Submission({f"{master.name}.ipynb": work})
    elif isinstance(work, Path):
        work = read_submission(work)
    started = _start(work, master, seed, sandbox or Sandbox())
    if isinstance(started, Result):
        return started
    return _finish(started, lambda: run_job(started.job))


def grade_many(
    work: Iterable[tuple[Key, Submission, Master]],
    seed: int | None,
    sandbox: Sandbox,
    workers: Workers,
) -> Iterator[tuple[Key, Result]]:
    """Results as they come. Only a few submissions for each worker are held in memory."""
    running: dict[Future[Replies], tuple[Key, _Started]] = {}

    def collect() -> Iterator[tuple[Key, Result]]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            key, started = running.pop(future)
            yield key, _finish(started, future.result)

    try:
        for key, submission, master in work:
            started = _start(submission, master, seed, sandbox)
            if isinstance(started, Result):
                yield key, started
                continue
            running[workers.executor.submit(run_job, started.job)] = key, started
            if len(running) >= 3 * workers.count:
                yield from collect()
        while running:
            yield from collect()
    finally:
        for future in running:
            future.cancel()


def _start(
    submission: Submission, master: Master, seed: int | None, sandbox: Sandbox
) -> _Started | Result:
    try:
        rebuilt, files, repairs = choose(submission, master)
        plan = Plan(rebuilt.cells, master)
        return _Started(plan, plan.job(files, seed, sandbox), repairs, rebuilt.lost, seed)
    except NothingToGrade as cause:
        return _failed(master, str(cause), [])
    except Exception as fault:
        return _failed(master, _ours(fault), [])


def _finish(started: _Started, get_replies: Callable[[], Replies]) -> Result:
    plan, steps = started.plan, started.job.steps
    try:
        replies = get_replies()
        done = [(steps[position], reply) for position, reply in sorted(replies.by_step.items())]
        if failure := replies.failure or _setup_failure(done):
            return _failed(plan.master, failure, started.repairs)
        marks = marks_of(plan, done, started.lost, started.seed)
    except (UserError, CancelledError):  # these are about the system, not this notebook
        raise
    except Exception as fault:
        return _failed(plan.master, _ours(fault), started.repairs)
    has_errors = any(m.kind != "written" and m.status in _UNRUN for m in marks)
    repairs = [*started.repairs, *_interruptions(done, has_errors)]
    return Result(
        marks, repairs, "", graded_notebook(plan.cells, plan.master, done, marks, repairs)
    )


def _setup_failure(done: Done) -> str:
    for step, reply in done:
        if step.kind == "setup" and (cause := reply.error or reply.stopped):
            return f"One of the master's imports failed, {OUR_FAULT}: {cause}"
    return ""


def _interruptions(done: Done, has_errors: bool) -> list[str]:
    notes = []
    for step, reply in done:
        if reply.stopped and not step.is_graded:
            line = parse(step.python).statements[step.statement].text.partition("\n")[0][:60]
            notes.append(f"The line {line!r} {STOPPED[reply.stopped]}. The rest ran without it.")
        if has_errors and (missing := _NO_MODULE.match(reply.error)):
            notes.append(f"It imports {missing[1]}, which is not installed here or handed in.")
        if reply.fault:
            notes.append(f"The check of {step.name} failed to run: {printable(reply.fault)[:200]}")
    return list(dict.fromkeys(notes))[:_MAX_NOTES]


def _ours(fault: Exception) -> str:
    cause = "".join(traceback.format_exception_only(fault)).strip()
    return f"The grader or one of its checks failed, {OUR_FAULT}: {cause}"


def _failed(master: Master, cause: str, repairs: list[str]) -> Result:
    cause = printable(cause)[:1000]
    return Result([], repairs, cause, ungraded_notebook(master, cause))
