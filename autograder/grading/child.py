"""The student's process: it is sent a job, then batches of steps, and answers each in JSON.

`main` is the whole of an unconfined child on a system that has no template to fork from.
"""

import builtins
import json
import os
import pickle
import random
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from autograder.checking import Exercise, run
from autograder.checking.running import bound
from autograder.exercises import find
from autograder.grading import shell
from autograder.grading.jobs import Job, Step
from autograder.grading.pinning import is_tool
from autograder.grading.trusting import Trusted

_HEARTBEAT_SECONDS = 0.5


def serve(incoming: int, outgoing: int) -> NoReturn:
    """Each reply repeats its step's token, so that stray writing cannot pass for one."""
    requests, load = open(incoming, "rb"), pickle.load  # noqa: PTH123, SIM115
    replies, dumps = open(outgoing, "wb"), json.dumps  # noqa: PTH123, SIM115

    def send(line: str) -> None:
        replies.write(f"{line}\n".encode())
        replies.flush()

    def beat() -> None:
        # The beats stop when compiled code hangs, which is where the check's watchdog cannot act.
        with suppress(OSError):
            while True:
                time.sleep(_HEARTBEAT_SECONDS)
                send("")
        os._exit(1)  # the grader has gone

    session = _Session(load(requests))
    threading.Thread(target=beat, daemon=True).start()
    send("ready")
    with suppress(EOFError):
        while True:
            for position, step, token in load(requests):
                send(dumps({**session.perform(position, step), "token": token}))
    os._exit(0)


class _Session:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.folder = Path.cwd()
        checks = [step for step in job.steps if step.kind == "check"]
        self.items = {s.name: find(s.name, self.folder if s.is_own_item else None) for s in checks}
        self.namespace = shell.new_namespace()
        self.builtins = dict(vars(builtins))
        self.tools: dict[str, Any] = {}  # each name's latest function or module
        self.given: dict[str, Any] = {}  # each name's latest value from the master's cells
        self.kept: dict[int, list[dict[str, Any]]] = {}  # those three, for each hidden step
        self.trusted = job.libraries and Trusted(
            job.libraries, job.answers, self.namespace, self.given
        )
        sys.path.append(str(self.folder))  # last, so that no file there hides a library
        _reset_randomness()

    def perform(self, position: int, step: Step) -> dict[str, Any]:
        names = (self.namespace, self.tools, self.given)
        if step.kind == "keep":
            self.kept[position] = [part.copy() for part in names]
            return {}
        for part, kept in zip(names, self.kept.get(position, ()), strict=False):
            part.clear()
            part.update(kept)
        return self.reply_to(step)

    def reply_to(self, step: Step) -> dict[str, Any]:
        """`spent` says that the process is no longer fit for the next step."""
        threads = threading.active_count()
        reply: dict[str, Any] = {}
        with shell.capturing() as printed:
            try:
                reply["value"] = self.graded(step) if step.is_graded else self.statement(step)
            except MemoryError:
                return {"error": "MemoryError", "spent": True}
            except BaseException as error:
                reply = shell.describe(error, step.cell)
                if step.kind == "check":
                    reply = {"fault": reply["error"]}
        left_running = step.kind != "needed" and threading.active_count() > threads
        out_of_memory = step.kind == "check" and '"MemoryError"' in reply.get("value", "")
        return {**reply, "printed": printed.kept, "spent": left_running or out_of_memory}

    def statement(self, step: Step) -> str:
        if self.trusted and not step.theirs:
            self.trusted.statement(step)
        else:
            shell.run_statement(step.python, step.statement, step.cell, self.namespace)
        for name in step.defines:
            if is_tool(value := self.namespace.get(name)):
                self.tools[name] = value
            if not step.theirs and name in self.namespace:
                self.given[name] = value
        return ""

    def graded(self, step: Step) -> str:
        vars(builtins).update(self.builtins)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
        os.chdir(self.folder)
        _reset_randomness()
        with self.reused_names_restored():
            if step.kind == "check":
                return run(self.items[step.name], pickle.loads(step.cases), self.namespace)
            assert self.trusted
            return self.trusted.test(step)

    def reused_names_restored(self) -> Any:
        """After `sum = 0` or `entropy = entropy(labels)`, the function is what an answer means."""
        known = self.builtins | self.tools
        reused = {
            name: known[name]
            for name in known.keys() & (self.job.called | self.given.keys())
            if not is_tool(self.namespace.get(name, self.builtins.get(name)))
            and is_tool(known[name])
            and name not in self.job.answers
        }
        exercises = {name for name, item in self.items.items() if isinstance(item, Exercise)}
        functions = self.job.answers & (self.job.called | exercises) & self.tools.keys()
        answers = {name: self.tools[name] for name in functions}
        return bound(self.namespace, reused | answers)


def _reset_randomness() -> None:
    random.seed(0)
    np.random.seed(0)


def main() -> None:
    incoming, outgoing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    shell.silence_the_tutor()
    serve(incoming, outgoing)
