"""Replace a file in one step, so that a command killed halfway leaves the old one whole."""

import shutil
from pathlib import Path


def save(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():  # a device or a pipe must stay one
        path.write_bytes(data)
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    if path.exists():
        shutil.copymode(path, partial)
    partial.replace(path)
