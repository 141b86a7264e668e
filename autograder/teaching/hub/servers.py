"""Start one person's JupyterLab, in the right account and within its limits."""

import os
import pwd
import resource
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jupyterhub.spawner import LocalProcessSpawner, set_user_setuid
from traitlets import Unicode

from autograder.teaching.hub.accounts import is_ours
from autograder.teaching.hub.state import Hub, Role, load, search_path

# One process gets MemoryError before the student's total is reached and something is killed.
PROCESS_SHARE = 0.75
MAX_THREADS = 512


class ClassSpawner(LocalProcessSpawner):
    folder = Unicode(help="The hub's folder.").tag(config=True)

    def _seat(self) -> tuple[Hub, Role, str]:
        """The hub, this person's role, and the account that their server runs as."""
        hub = load(Path(self.folder))
        person = hub.find(self.user.name)
        if person is None or not is_ours(hub, person.account):
            raise PermissionError(f"{self.user.name} has no account on this hub.")
        return hub, person.role, person.account if person.role == "student" else hub.staff_account

    async def start(self) -> Any:
        hub, role, account = self._seat()
        self.cmd = [str(Path(sys.executable).with_name("jupyterhub-singleuser"))]
        self.popen_kwargs = {"stdin": subprocess.DEVNULL}
        self.notebook_dir = str(hub.home(account) if role == "student" else hub.course)
        self.default_url = "/lab" if role == "student" else "/lab?formgrader=true"
        return await super().start()

    def user_env(self, env: dict[str, str]) -> dict[str, str]:
        hub, role, account = self._seat()
        env.pop("PYTHONPATH", None)
        env.setdefault("LANG", "C.UTF-8")
        env.update(
            USER=account,
            HOME=pwd.getpwnam(account).pw_dir,
            SHELL="/bin/bash",
            PATH=search_path(),
            JUPYTER_CONFIG_PATH=str(hub.config(role)),
            JUPYTER_PREFER_ENV_PATH="1",
        )
        if role == "student":
            # Each thread of NumPy's would reserve memory, and the cores are the whole class's.
            env.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", LOKY_MAX_CPU_COUNT="2")
        else:  # instructors share a home, but each has their own tabs
            env["JUPYTERLAB_WORKSPACES_DIR"] = str(hub.staff / ".workspaces" / self.user.name)
        return env

    def make_preexec_fn(self, name: str) -> Callable[[], None]:
        hub, role, account = self._seat()
        become_account = set_user_setuid(account, chdir=False)

        def prepare() -> None:
            if role == "student":
                _limit_student(hub.settings.memory_mb)
            become_account()
            # A student's files stay private even in /tmp. Staff write for students to read.
            os.umask(0o077 if role == "student" else 0o022)
            os.chdir(self.notebook_dir)

        return prepare


def _limit_student(memory_mb: int) -> None:
    limits = {
        resource.RLIMIT_DATA: int(memory_mb * 2**20 * PROCESS_SHARE),
        resource.RLIMIT_NPROC: MAX_THREADS,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        resource.setrlimit(kind, (limit, limit))
    # If the whole machine runs short, Linux ends a student's process before the hub's.
    Path("/proc/self/oom_score_adj").write_text("500")
