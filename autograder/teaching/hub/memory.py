"""Hold each student's processes, together, to the memory limit. Argument: the hub's folder.

A resource limit already holds any single process. This service is for many of them: several
kernels, or a cell that starts workers. It needs neither systemd nor control groups.
"""

import contextlib
import pwd
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.teaching.hub.accounts import is_ours
from autograder.teaching.hub.state import load

_SECONDS_BETWEEN_LOOKS = 1


@dataclass(frozen=True)
class Usage:
    pid: int
    size: int
    is_server: bool = False


def to_end(usages: list[Usage], limit: int) -> list[int]:
    """The largest processes, until the rest fit. The server goes last: it saves notebooks."""
    excess, chosen = sum(usage.size for usage in usages) - limit, []
    for usage in sorted(usages, key=lambda usage: (usage.is_server, -usage.size)):
        if excess <= 0:
            break
        chosen.append(usage.pid)
        excess -= usage.size
    return chosen


def measure(processes: list[psutil.Process]) -> list[Usage]:
    """Proportional sizes, in which a page that several processes share counts once."""
    usages: list[Usage] = []
    for process in processes:
        with contextlib.suppress(psutil.Error):
            is_server = any(word.endswith("jupyterhub-singleuser") for word in process.cmdline())
            memory = process.memory_full_info()
            usages.append(Usage(process.pid, memory.pss + memory.swap, is_server))
    return usages


def enforce(names: dict[int, str], limit: int) -> None:
    """`names` holds the students' ids by uid. Nobody else's process is touched."""
    by_uid = defaultdict(list)
    for process in psutil.process_iter(["uids", "memory_info"]):
        if all(process.info.values()) and process.info["uids"].real in names:
            by_uid[process.info["uids"].real].append(process)
    for uid, processes in by_uid.items():
        if sum(process.info["memory_info"].rss for process in processes) <= limit:
            continue  # resident sizes are quick to read, and never less than proportional ones
        chosen = to_end(measure(processes), limit)
        for process in (process for process in processes if process.pid in chosen):
            with contextlib.suppress(psutil.Error):
                process.kill()
                print(f"{names[uid]} is out of memory: ended process {process.pid}.", flush=True)


def watch(folder: Path) -> None:
    hub, names = None, {}
    while True:
        if (latest := load(folder)) != hub:
            hub = latest
            present = [student for student in hub.students if is_ours(hub, student.account)]
            names = {pwd.getpwnam(student.account).pw_uid: student.id for student in present}
        enforce(names, latest.settings.memory_mb * 2**20)
        time.sleep(_SECONDS_BETWEEN_LOOKS)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        watch(Path(sys.argv[1]))
