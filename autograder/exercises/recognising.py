"""Ways to recognise a mistake that several exercises share."""

from collections.abc import Callable, Sequence

from autograder.checking import Mistake, Trial, every_failure, same
from autograder.checking.plain import plain

When = Callable[[Sequence[Trial]], bool]


def ordinarily(test: When) -> When:
    """The test holds on the ordinary cases, and some of those fail.

    Edge cases are left out, since they often fail for a second reason.
    """

    def when(trials: Sequence[Trial]) -> bool:
        ordinary = [trial for trial in trials if not trial.case.edge]
        return any(trial.fault for trial in ordinary) and test(ordinary)

    return when


def always(holds: Callable[[Trial], object]) -> When:
    """Every ordinary trial shows it, the right ones too."""
    return ordinarily(lambda trials: all(map(holds, trials)))


def any_of(*tests: When) -> When:
    """One of several forms of a mistake accounts for all the trials."""
    return lambda trials: any(test(trials) for test in tests)


def gives(*versions: Callable[..., object]) -> When:
    """One of these wrong versions gives the same result as the answer on every ordinary trial."""

    def matches(version: Callable[..., object]) -> When:
        return always(lambda trial: same(trial.returned, plain(version(*trial.args))))

    return any_of(*map(matches, versions))


def raises(error: str, *phrases: str) -> When:
    """Every failure is this error, with one of the phrases in its text if any are given."""
    return every_failure(
        lambda trial: (
            trial.outcome.error == error
            and any(phrase in trial.outcome.error_text for phrase in phrases or [""])
        )
    )


PAST_THE_END = Mistake(
    "past_the_end",
    "Your code asks for an item beyond the end. The last value has no neighbour after it, so "
    "there is one gap fewer than there are distinct values.",
    when=raises("IndexError", "out of bounds", "out of range"),
)
WHOLE_COLUMN_IN_IF = Mistake(
    "whole_column_compared",
    "Comparing a whole array gives an answer for every row, but `if`, `and` and `not` need just "
    "one. Take the rows one at a time, or use the array of answers to pick rows out.",
    when=raises("ValueError", "truth value of an array"),
)
SORT_RETURNS_NONE = Mistake(
    "sort_returns_none",
    "Something that should hold values is None. Methods such as `.sort()` and `.append()` change "
    "their object and return None, so their result is no use to keep.",
    when=raises("TypeError", "'NoneType' has no len", "'NoneType' object is not"),
)
NO_SUCH_FIELD = Mistake(
    "no_such_field",
    "A Node has the fields `label`, `feature`, `threshold` and `branches`, each read with a dot. "
    "Everything below a node is in its `branches`, and a leaf's is empty.",
    when=any_of(raises("AttributeError", "'Node' object"), raises("TypeError", "'Node'")),
)
METHOD_NOT_CALLED = Mistake(
    "method_not_called",
    "You use a method itself, where you want what it returns. Methods such as `.values()`, "
    "`.items()` and `.copy()` do nothing without their round brackets.",
    when=raises("TypeError", "'builtin_function_or_method' object", "'method' object"),
)
