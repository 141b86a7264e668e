"""Write arguments and results as a learner would type or sketch them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from autograder.checking.plain import Tupled, Unordered, plain
from dtree_ref import Node

MAX_LINES = 30
MAX_DRAWS = 4
MAX_CHARACTERS = 600


def show_argument(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        numbered_from_zero = list(value.index) == list(range(len(value)))
        return value.to_string(index=not numbered_from_zero, max_rows=MAX_LINES)
    if isinstance(value, np.random.Generator):
        return "rng"
    if callable(value):
        return value.__name__
    return show(plain(value), digits=12)


def show(value: Any, digits: int = 3) -> str:
    """A plain value as text, with floats rounded to `digits` places.

    >>> show(plain({"yes": 2 / 3, "no": (1.0, None)}))
    "{'yes': 0.667, 'no': (1.0, None)}"
    """
    if isinstance(value, Node) and value.branches:
        lines = list(islice(_outline(value, digits, ""), MAX_LINES + 1))
        return "\n".join(lines if len(lines) <= MAX_LINES else [*lines[:-1], "..."])
    if isinstance(value, list) and any(isinstance(v, Node) and v.branches for v in value):
        trees = enumerate(value[:4])
        shown = [f"[{i}] " + show(tree, digits).replace("\n", "\n    ") for i, tree in trees]
        return "\n".join(shown + ["..."] * (len(value) > 4))
    text = _inline(value, digits)
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " ..."


def show_draws(results: Any, digits: int) -> str:
    """The first few results of a repeated call, one below another.

    >>> print(show_draws([[0, 1], [1, 1]], 3))
    [0, 1]
    [1, 1]
    """
    if not isinstance(results, list):
        return show(results, digits)
    shown = [show(result, digits) for result in results[:MAX_DRAWS]]
    return "\n".join(shown + ["..."] * (len(results) > MAX_DRAWS))


def _inline(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return repr(round(value, digits) + 0.0)
    if isinstance(value, list):
        items = ", ".join(_inline(item, digits) for item in value)
        if isinstance(value, Tupled):
            return f"({items}{',' * (len(value) == 1)})"
        return f"{{{items}}}" if isinstance(value, Unordered) else f"[{items}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {_inline(v, digits)}" for k, v in value.items()) + "}"
    if isinstance(value, Node):
        return f"Node({value.label!r}{', ...' if value.branches else ''})"
    return repr(value)


def _outline(node: Any, digits: int, indent: str) -> Iterator[str]:
    if not isinstance(node, Node):
        yield f"{_inline(node, digits)}  (not a Node)"
        return
    if not node.branches:
        yield f"leaf {node.label!r}"
        return
    test = "" if node.threshold is None else f" >= {_inline(node.threshold, max(digits, 6))}"
    yield f"{node.feature}{test}?  (label {node.label!r})"
    for key, child in node.branches.items():
        lines = _outline(child, digits, indent + "    ")
        yield f"{indent}    {key!r}: {next(lines)}"
        yield from lines


def size_of(value: Any) -> int:
    """How much there is to read in a value, for choosing the smallest failing case."""
    if isinstance(value, pd.DataFrame | np.ndarray):
        return int(value.size)
    if isinstance(value, Node):
        return 1 + size_of(value.branches)
    if isinstance(value, dict):
        return size_of(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return 1
