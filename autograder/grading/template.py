"""A process that holds warm imports and nothing else, and forks a child for each notebook.

A job goes straight to the child through a pipe, so no child inherits another's work.
"""

import gc
import json
import os
import shutil
import signal
import socket
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from autograder.checking import cases_of, run
from autograder.exercises import find
from autograder.grading import child, confinement, shell
from autograder.grading.jobs import Sandbox

# What is imported here runs unconfined, so a notebook can only choose from this list.
_SLOW_TO_IMPORT = {
    "matplotlib": ("matplotlib.pyplot",),
    "dtree_ref.figures": ("matplotlib.pyplot", "ipywidgets", "dtree_ref.figures"),
    "dtree_ref.estimators": ("dtree_ref.estimators",),
    "scipy": ("scipy.stats",),
    "sklearn": ("sklearn.ensemble",),
}


def main() -> None:
    """Each request starts a child, and the next message ends it. So does the grader's death."""
    control, home = socket.socket(fileno=int(sys.argv[1])), Path.cwd()
    try:
        shell.silence_the_tutor()
        confinement.prepare()
        with suppress(ConnectionError):
            while _serve_one(control):
                pass
    finally:
        shutil.rmtree(home, ignore_errors=True)
    os._exit(0)


def _serve_one(control: socket.socket) -> bool:
    message, pipes, _, _ = socket.recv_fds(control, 2**16, 2)
    if not message:
        return False
    request = json.loads(message)
    for name in request["modules"]:
        _import(name)
    for name in request["items"]:
        _rehearse(name)
    gc.freeze()  # or each child's first collection would copy every page
    pid = os.fork()
    if pid == 0:
        _be_child(request, *pipes)
    try:
        for pipe in pipes:
            os.close(pipe)
        control.send(str(pid).encode())
        control.recv(1)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    control.send(b".")
    return True


def slow_modules(imported: frozenset[str]) -> list[str]:
    return [slow for slow in _SLOW_TO_IMPORT if any(name.startswith(slow) for name in imported)]


@cache
def _import(name: str) -> None:
    with suppress(ImportError):
        for module in _SLOW_TO_IMPORT[name]:
            import_module(module)


@cache
def _rehearse(name: str) -> None:
    """One run on the public cases loads what NumPy and pandas put off until first use."""
    item = find(name)
    run(item, cases_of(item)[:2], {name: item.right})


def _be_child(request: dict[str, Any], incoming: int, outgoing: int) -> NoReturn:
    try:
        os.setsid()
        low, high = sorted((incoming, outgoing))
        for first, last in ((3, low), (low + 1, high), (high + 1, 1024)):
            os.closerange(first, last)
        os.dup2(0, 2)  # which is the null device
        folder = Path(request["folder"])
        os.chdir(folder)
        os.environ.update(HOME=str(folder), TMPDIR=str(folder), IPYTHONDIR=str(folder))
        confinement.confine(folder, Sandbox(**request["sandbox"]))
        child.serve(incoming, outgoing)
    except BaseException as error:
        os.write(outgoing, f"{error!r}\n".encode())
    finally:
        os._exit(1)
