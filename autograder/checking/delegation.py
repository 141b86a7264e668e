"""Notice an answer that hands its job to a library, under whatever name it imported it."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from autograder.checking.declaration import Case, Exercise
from autograder.checking.watchdog import is_importing

_LIBRARIES = ("dtree_ref.", "sklearn.", "scipy.stats.")
_NODE_MODULE = "dtree_ref.node"


@contextmanager
def library_calls(exercise: Exercise, case: Case) -> Iterator[list[str]]:
    """Yields a list that gets the name of the first forbidden function to be called."""
    found: list[str] = []
    helpers = [*exercise.uses.values(), *filter(callable, case.args)]
    allowed = {getattr(helper, "__code__", None) for helper in helpers}
    model = getattr(exercise.right, "__code__", None)

    def is_allowed(frame: FrameType) -> bool:
        return frame.f_code in allowed or _module(frame) == _NODE_MODULE or is_importing(frame)

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        if found or not (_module(frame).startswith(_LIBRARIES) or frame.f_code is model):
            return
        if not any(is_allowed(caller) for caller, _ in traceback.walk_stack(frame)):
            found.append(_library(frame))

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield found
    finally:
        sys.settrace(previous)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _library(frame: FrameType) -> str:
    package = _module(frame).partition(".")[0]
    outside = {"sklearn": "scikit-learn", "scipy": "scipy.stats"}
    return outside.get(package, f"{package}.{frame.f_code.co_qualname}")
