"""Open JupyterLab on a learner's folder."""

import os
import sys
from pathlib import Path

from autograder.kernels import kernels_can_encrypt

# Hides the instructors' tools, and numbers the lines of cells, since checks quote them.
JUPYTER_CONFIG = Path(__file__).parent / "jupyter_config"
FIRST_LESSON = "00_start/start.ipynb"
ENCRYPT = "--MappingKernelManager.transport_encryption=auto"


def open_lab(folder: Path, browser: bool, port: int | None) -> None:
    _put_first("JUPYTER_CONFIG_PATH", JUPYTER_CONFIG)
    _put_first("PATH", Path(sys.executable).parent)
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # the kernel must be this Python, with the course
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            "--ip=127.0.0.1",
            "--allow-root",
            f"--ServerApp.root_dir={folder.absolute()}",
            f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
            *([ENCRYPT] if kernels_can_encrypt() else []),
            *([] if browser else ["--no-browser"]),
            *([] if port is None else [f"--port={port}"]),
        ]
    )


def _put_first(variable: str, folder: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))
