"""Small trees, written by hand, to practise reading. The risk and loan trees are invented."""

from dtree_ref.node import Node


def tennis_tree() -> Node:
    """The tree that the tennis table gives.

    >>> tennis_tree().branches["overcast"].label
    'yes'
    """
    sunny = Node("no", "humidity", None, {"high": Node("no"), "normal": Node("yes")})
    rain = Node("yes", "wind", None, {"strong": Node("no"), "weak": Node("yes")})
    return Node("yes", "outlook", None, {"sunny": sunny, "overcast": Node("yes"), "rain": rain})


def risk_tree() -> Node:
    """A health risk from age, weight in kilograms, and whether someone smokes."""
    younger = Node("low risk", "weight", 80, {False: Node("low risk"), True: Node("high risk")})
    older = Node("low risk", "smoker", None, {"no": Node("low risk"), "yes": Node("high risk")})
    return Node("low risk", "age", 30, {False: younger, True: older})


def loan_tree() -> Node:
    """A lender's decision from yearly income and the number of missed payments."""
    record = Node("approve", "missed payments", 2, {False: Node("approve"), True: Node("refuse")})
    return Node("approve", "income", 20_000, {False: Node("refuse"), True: record})
