"""The tree that learners build and read."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Node:
    """A leaf, or a question with a branch for each answer.

    A number is asked `row[feature] >= threshold`, and its branches are keyed False and True.
    A category has no threshold, and one branch for each value. Every node holds the majority
    label of its rows, which is the answer for a category that it never saw.

    >>> Node("no", "hours", 4.5, {False: Node("no"), True: Node("yes")}).branches[True].label
    'yes'
    """

    label: Any
    feature: Any = None
    threshold: float | None = None
    branches: dict[Any, "Node"] = field(default_factory=dict)
    # Training rows of each class. Empty in a tree that was built by hand.
    counts: dict[Any, int] = field(default_factory=dict, compare=False, repr=False)
    # The branch that a blank number takes. A blank category is the branch keyed None.
    blank_branch: bool | None = field(default=None, compare=False, repr=False)
