"""When two plain values count as the same result."""

import math
from typing import Any, TypeGuard

from autograder.checking.plain import Indexed, Unordered
from dtree_ref import Node

TOLERANCE = 1e-6


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float)


def same(returned: Any, expected: Any) -> bool:
    """Numbers agree within 1e-6; a dict's order is free, and a list's is not.

    >>> same({"b": 0.3333333, "a": [1.0]}, {"a": [1], "b": 1 / 3})
    True
    """
    returned = in_form_of(returned, expected)
    if kind_of(returned) != kind_of(expected):
        return False
    if is_number(expected):
        both_nan = math.isnan(returned) and math.isnan(expected)
        return both_nan or math.isclose(returned, expected, rel_tol=0, abs_tol=TOLERANCE)
    if isinstance(expected, dict):
        return returned.keys() == expected.keys() and all(
            same(returned[key], value) for key, value in expected.items()
        )
    if isinstance(expected, list):
        if isinstance(returned, Unordered) != isinstance(expected, Unordered):
            return False
        return len(returned) == len(expected) and all(map(same, returned, expected))
    if isinstance(expected, Node):
        parts = ("label", "feature", "threshold", "branches")
        return all(same(getattr(returned, part), getattr(expected, part)) for part in parts)
    return bool(returned == expected)


def in_form_of(returned: Any, expected: Any) -> Any:
    """A Series is a dict where a dict is expected, and otherwise a list."""
    if isinstance(returned, Indexed) and isinstance(expected, dict):
        return returned.by_index
    return returned


def side_by_side(returned: Any, expected: Any) -> list[tuple[Any, Any]]:
    """The parts of two results, paired off for as far as their shapes agree."""
    returned = in_form_of(returned, expected)
    parts: list[tuple[Any, Any]]
    match returned, expected:
        case dict(), dict() if returned.keys() == expected.keys():
            parts = [(returned[key], expected[key]) for key in expected]
        case list(), list() if len(returned) == len(expected):
            parts = list(zip(returned, expected, strict=True))
        case _:
            return [(returned, expected)]
    return [pair for part in parts for pair in side_by_side(*part)]


def kind_of(value: Any) -> str:
    if value is None:
        return "None"
    if is_number(value):
        return "a number"
    for kind, words in ((str, "text"), (dict, "a dict"), (list, "a sequence"), (Node, "a Node")):
        if isinstance(value, kind):
            return words
    return "something else"
