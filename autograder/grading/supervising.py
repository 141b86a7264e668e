"""Run a job's steps within their limits. When one has to be stopped, start again without it."""

import json
import os
import pickle
import secrets
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil

from autograder.checking import watchdog
from autograder.errors import UserError
from autograder.grading.confinement import MAX_THREADS, what_is_missing
from autograder.grading.jobs import Job, Replies, Reply, Sandbox, Step, installed_version
from autograder.grading.launching import Child, launch
from autograder.grading.progress import ALL_SCRATCH_SECONDS, Batch, Progress
from autograder.grading.shell import MAX_PRINTED

SCRATCH_SECONDS = 1.0
HUNG_SECONDS = 4.0  # in compiled code, where a check's own watchdog cannot act
TOTAL_IN_STEPS = 30  # a notebook's whole allowance, in multiples of one step's
MAX_RESTARTS = 60
MAX_WRITTEN_MB = 50
MAX_NEW_FILES = 200
MAX_REPLY_BYTES = 1_000_000
_POLL_SECONDS = 0.05
_BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


def require_confinement(sandbox: Sandbox) -> None:
    if missing := what_is_missing(sandbox):
        raise UserError(
            f"Students' code cannot be confined here: {missing}. Grade on a system that can, or, "
            "if you trust the work, use `dtree grade --unconfined` to run it with all your rights."
        )


def run_job(job: Job) -> Replies:
    """The one function that an executor runs, on this machine or another."""
    require_confinement(job.sandbox)
    if job.version != installed_version():
        raise UserError("A worker has another version of the course. Install the same one on all.")
    progress = Progress(job, job.hidden_can_wait)
    for _ in range(MAX_RESTARTS):
        with launch(job) as child:
            if _run_steps(child, progress):
                return Replies(progress.replies)
        if progress.seconds > TOTAL_IN_STEPS * job.sandbox.seconds:
            break
    return Replies(failure="Its code had to be stopped too often, or ran for too long in all.")


def _run_steps(child: Child, progress: Progress) -> bool:
    """Whether every step now has its reply."""
    job = progress.job
    visible = replace(job, steps=[step for step in job.steps if not step.hidden])
    _send(child, visible)
    if (first := child.replies.readline(MAX_PRINTED)) != b"ready\n":
        cause = first.decode(errors="replace").strip() or "it stopped without a word"
        raise UserError(f"The process for students' code could not be started: {cause}")
    with _Guard(child, progress) as guard:
        if _run_batch(child, progress.first_batch(), guard) and not progress.sealed:
            progress.seal()
            if progress.hidden_can_wait:
                _run_batch(child, progress.hidden_left(), guard)
    return progress.sealed and not progress.hidden_left()


def _run_batch(child: Child, batch: Batch, guard: "_Guard") -> bool:
    """Whether the last step was reached."""
    requests = [(position, step, secrets.token_hex(8)) for position, step in batch]
    _send(child, requests)
    for position, step, token in requests:
        guard.begin(step)
        reply, is_spent = _next_reply(child, token, guard)
        if reply.stopped and guard.innocent:
            return False
        guard.progress.note(position, step, reply, is_spent)
        if is_spent:
            return False
    return True


def _send(child: Child, message: object) -> None:
    try:
        child.requests.write(pickle.dumps(message))
        child.requests.flush()
    except (OSError, ValueError):  # the child has gone, which its next line will show
        with suppress(OSError):
            child.requests.close()


def _next_reply(child: Child, token: str, guard: "_Guard") -> tuple[Reply, bool]:
    while (line := child.replies.readline(MAX_REPLY_BYTES)) == b"\n":
        guard.silent = 0.0
    try:
        sent = json.loads(line)
        if sent["token"] != token:
            raise ValueError
        texts: dict[str, Any] = {
            name: str(sent.get(name, ""))[:MAX_PRINTED]
            for name in ("printed", "error", "line", "fault")
        }
        value = str(sent.get("value", "")) if guard.step and guard.step.is_graded else ""
        reply = Reply(**texts, value=value)
    except (ValueError, KeyError, TypeError, RecursionError):
        return Reply(stopped=guard.reason or "exit"), True
    if sent.get("spent") and reply.error == "MemoryError":
        reply = replace(reply, stopped="memory")
    return reply, bool(sent.get("spent") or reply.fault)


class _Guard(threading.Thread):
    """Kills the child when it passes a limit. Time spent waiting for a processor is not counted."""

    def __init__(self, child: Child, progress: Progress) -> None:
        super().__init__(daemon=True)
        self.child, self.progress = child, progress
        self.sandbox = progress.job.sandbox
        self.done = threading.Event()
        self.step: Step | None = None
        self.blamed: Step | None = None
        self.used = self.silent = 0.0
        self.reason: Any = ""

    def __enter__(self) -> "_Guard":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.done.set()

    def begin(self, step: Step) -> None:
        self.used, self.silent, self.step = 0.0, 0.0, step

    @property
    def innocent(self) -> bool:
        """The step that overran ended just as it was stopped, and this one has not had its turn."""
        return self.blamed is not None and self.blamed is not self.step

    def run(self) -> None:
        with suppress(psutil.Error):
            worked, clock = 0.0, time.monotonic()
            while not self.done.wait(_POLL_SECONDS):
                processes = self.processes()
                times = [process.cpu_times() for process in processes]
                now, before = sum(t.user + t.system for t in times), worked
                worked, waited, clock = now, time.monotonic() - clock, time.monotonic()
                idle = now <= before and not _is_waiting_to_run(processes[0])
                step = self.step
                self.count(min(waited, 1.0) if idle else now - before, idle, first=not before)
                if reason := self.overrun(processes):
                    self.blamed, self.reason = step, reason
                    self.child.kill()
                    return

    def processes(self) -> list[psutil.Process]:
        """On Windows, a virtual environment's python.exe only starts the real one."""
        process = self.child.process
        return [process, *(process.children() if sys.platform == "win32" else ())]

    def count(self, seconds: float, idle: bool, first: bool) -> None:
        seconds = min(seconds, _POLL_SECONDS) if first else seconds  # starting up is not a step
        self.used += seconds
        self.silent += 0.0 if idle else seconds
        self.progress.seconds += seconds
        if self.step and self.step.kind == "scratch":
            self.progress.scratch_seconds += seconds

    def overrun(self, processes: list[psutil.Process]) -> str:
        if self.is_out_of_time():
            return "time"
        # Where there is no resource limit, this is the only check. Libraries take some room too.
        if sum(p.memory_info().rss for p in processes) > (self.sandbox.memory_mb + 512) * 2**20:
            return "memory"
        if processes[-1].num_threads() > MAX_THREADS:
            return "threads"
        return "disk" if _is_overfull(self.child.folder, self.progress.job) else ""

    def is_out_of_time(self) -> bool:
        kind = self.step.kind if self.step else ""
        if self.progress.seconds > TOTAL_IN_STEPS * self.sandbox.seconds:
            return True
        if kind == "scratch":
            return (
                self.used > SCRATCH_SECONDS or self.progress.scratch_seconds > ALL_SCRATCH_SECONDS
            )
        if kind == "check":
            is_hung = self.silent > HUNG_SECONDS
            return is_hung or self.used > watchdog.TOTAL_SECONDS + 2 * watchdog.IDLE_SECONDS
        return self.used > self.sandbox.seconds


def _is_waiting_to_run(process: psutil.Process) -> bool:
    """Any thread counts: a check runs the answer in one, while the main thread sleeps."""
    for thread in process.threads() if sys.platform == "linux" else ():
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(thread.id).status() in _BUSY:
                return True
    return False


def _is_overfull(folder: Path, job: Job) -> bool:
    files_left = len(job.files) + MAX_NEW_FILES
    room = sum(map(len, job.files.values())) + MAX_WRITTEN_MB * 10**6
    for parent, _, names in os.walk(folder):
        files_left -= len(names)
        for name in names if files_left >= 0 else ():
            with suppress(OSError):
                room -= Path(parent, name).lstat().st_size
    return files_left < 0 or room < 0
