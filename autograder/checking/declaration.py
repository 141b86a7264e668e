"""What an exercise or a question is. Checks, hints, progress and grading all read this."""

import inspect
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from autograder.checking.report import Outcome

VISIBLE_SEED = 0


@dataclass(frozen=True, eq=False)
class Case:
    """One call of an answer. Each call gets its own copy of the arguments.

    With `repeats` above one, the calls share that copy (so a generator moves on), and the
    result is the list of what they returned. `note` names what is special about the case.
    """

    args: tuple[Any, ...]
    note: str = ""
    repeats: int = 1
    edge: bool = False
    hidden: bool = False


def case(*args: Any, note: str = "", repeats: int = 1) -> Case:
    return Case(args, note, repeats)


@dataclass(frozen=True)
class Fault:
    """Why one result is not accepted.

    `expected` describes a right result in words, where showing one would mislead.
    `causes` holds the id of each mistake that would account for this result.
    `picture` makes a figure to show with the message.
    """

    why: str = ""
    expected: str | None = None
    causes: frozenset[str] = frozenset()
    picture: Callable[[], Any] | None = None


@dataclass(frozen=True)
class Trial:
    """A case, what the answer did with it, and the fault in that, if any."""

    case: Case
    outcome: Outcome
    expected: Any
    fault: Fault | None

    @property
    def args(self) -> tuple[Any, ...]:
        return self.case.args

    @property
    def returned(self) -> Any:
        return self.outcome.returned


Trials = Sequence[Trial]
Symptom = Callable[[Trials], bool]


@dataclass(frozen=True, eq=False)
class Mistake:
    """A known way to go wrong, and what to tell someone who did. It is recognised by one of:

    - `like`, a wrong version that gives the same results and errors as the answer;
    - `when`, a test on the trials, the right ones included (see `symptoms`);
    - neither: its id is among the `causes` of every fault.
    """

    id: str
    advice: str
    like: Callable[..., Any] | None = None
    when: Symptom | None = None


@dataclass(frozen=True, eq=False)
class Exercise:
    """A function for the learner to write.

    `examples` are small enough to check by hand. They and the `generated` cases that `generate`
    draws are ordinary; an answer that fails only `edge_cases` earns half marks, so `generate`
    must not draw an edge case.

    A result is right if it is the `same` as that of `right`. Where several results are right,
    `accept(args, returned, expected)` decides: it is given plain values of the expected kind,
    and returns a Fault or None.

    `uses` holds the functions that an answer may call. While it is checked, those names are
    bound to these right versions. Calling any other part of the library is refused.
    """

    name: str
    right: Callable[..., Any]
    examples: Sequence[Case]
    edge_cases: Sequence[Case] = ()
    generate: Callable[[np.random.Generator], Case] | None = None
    generated: int = 8
    accept: Callable[[tuple[Any, ...], Any, Any], Fault | None] | None = None
    uses: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.right).parameters)


@dataclass(frozen=True, eq=False)
class Question:
    """A variable that is given a letter or a number.

    `wrong` explains each wrong letter, or each tempting wrong number, without giving the key.
    `why` is shown with a right answer, and `nudge` for any other number and as the hint.
    """

    name: str
    right: str | float
    why: str
    wrong: Mapping[Any, str]
    nudge: str
    tolerance: float = 1e-6

    @property
    def hints(self) -> Sequence[str]:
        return (self.nudge,)


@cache
def cases_of(item: Exercise | Question, seed: int | None = None) -> tuple[Case, ...]:
    """The cases in the order that they run, edge cases last. A seed adds hidden cases."""
    if isinstance(item, Question):
        return ()
    hidden = [] if seed is None else [replace(c, hidden=True) for c in _generated(item, seed, 1)]
    edges = [replace(c, edge=True) for c in item.edge_cases]
    return (*item.examples, *_generated(item, VISIBLE_SEED, 0), *hidden, *edges)


def _generated(exercise: Exercise, seed: int, stream: int) -> list[Case]:
    if exercise.generate is None:
        return []
    rng = np.random.default_rng([seed, stream, zlib.crc32(exercise.name.encode())])
    return [exercise.generate(rng) for _ in range(exercise.generated)]
