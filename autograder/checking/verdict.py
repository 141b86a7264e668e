"""What the judge decides about one answer."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

# In place of a mistake's id: this copy of the exercise cannot tell whether the result is right.
UNDECIDED = "judged_after_hand_in"


class Status(StrEnum):
    NOT_ATTEMPTED = "not_attempted"
    CRASHED = "crashed"
    WRONG = "wrong"
    TOO_SLOW = "too_slow"
    DELEGATED = "delegated"
    RIGHT = "right"


@dataclass(frozen=True)
class Verdict:
    """`message` is whole and safe to show: it holds no hidden case, and no key unless earned."""

    status: Status
    message: str
    credit: float = 0.0  # the share of the points: 0, 0.5 or 1
    mistake: str | None = None
    advice: str = ""  # the part of the message that explains the mistake
    chosen: str = ""  # a question's answer
    picture: Callable[[], Any] | None = None
