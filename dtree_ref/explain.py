"""A tree and its decisions, in words."""

from collections.abc import Container
from math import inf
from typing import Any, NamedTuple

from dtree_ref.node import Node, walk
from dtree_ref.values import is_blank, plain
from dtree_ref.walking import Row, branch_key, decision_path


class Rule(NamedTuple):
    """A row that meets all the conditions gets the label."""

    conditions: list[str]
    label: Any


def format_number(number: float) -> str:
    """The shortest text that reads back as the same float, so that no row changes sides.

    >>> format_number(3.0), format_number(4.5), format_number((0.1 + 0.2) / 2)
    ('3', '4.5', '0.15000000000000002')
    """
    return repr(float(number)).removesuffix(".0")


def feature_name(feature: Any) -> str:
    """A feature as a rule names it. The columns of an array have only numbers for names."""
    return f"column {feature}" if isinstance(plain(feature), int) else str(feature)


def category_name(value: Any, keys: Container[Any] = ()) -> str:
    """A category as typed, in quotes only where it could be overlooked or misread.

    >>> category_name("1"), category_name("1", keys=[1, "1"]), category_name("missing")
    ('1', '"1"', '"missing"')
    """
    if is_blank(value):
        return "missing"
    text = str(value)
    is_unclear = text in ("", "missing") or text != text.strip()
    return f'"{text}"' if is_unclear or (isinstance(value, str) and _spells(text, keys)) else text


def _spells(text: str, keys: Container[Any]) -> bool:
    """Whether the text reads as a number or a boolean that is one of the keys."""
    try:
        return (text == "True" if text in ("True", "False") else float(text)) in keys
    except ValueError:
        return False


def describe_branch(node: Node, key: Any) -> str:
    """The condition that sends a row down one of a node's branches.

    >>> describe_branch(Node("no", "outlook"), "sunny")
    'outlook is sunny'
    >>> describe_branch(Node("no", "hours", 4.5), False)
    'hours < 4.5'
    >>> describe_branch(Node("no", "hours", 4.5, blank_branch=True), True)
    'hours >= 4.5 (or is missing)'
    """
    name = feature_name(node.feature)
    if node.threshold is None:
        return f"{name} is {category_name(key, node.branches)}"
    if node.threshold == inf:
        return f"{name} is missing" if key else f"{name} is not missing"
    condition = f"{name} {'>=' if key else '<'} {format_number(node.threshold)}"
    return f"{condition} (or is missing)" if node.blank_branch == key else condition


def tree_rules(tree: Node) -> list[Rule]:
    """One rule for each leaf, with a condition for each question above it.

    >>> tree_rules(Node("no", "hours", 4.5, {False: Node("no"), True: Node("yes")}))
    [Rule(conditions=['hours < 4.5'], label='no'), Rule(conditions=['hours >= 4.5'], label='yes')]
    """
    visits = walk(tree)
    rules, conditions = [], list[str]()
    for node, parent, key, depth in visits:
        if depth:
            conditions[depth - 1 :] = [describe_branch(visits[parent].node, key)]
        if not node.branches:
            rules.append(Rule(conditions.copy(), plain(node.label)))
    return rules


def format_rules(tree: Node) -> str:
    """The rules, one to a line, without the conditions that a later one makes needless.

    >>> print(format_rules(Node("no", "hours", 4.5, {False: Node("no"), True: Node("yes")})))
    if hours < 4.5 then no
    if hours >= 4.5 then yes
    """
    visits = walk(tree)
    lines, last_lines = [], []
    paths: list[list[tuple[Node, Any, str]]] = [[]]  # By depth: (question, key, condition).
    for node, parent, key, depth in visits:
        if depth:
            question = visits[parent].node
            kept = [step for step in paths[depth - 1] if not _implies(question, key, *step[:2])]
            paths[depth:] = [[*kept, (question, key, describe_branch(question, key))]]
        conditions = [condition for _, _, condition in paths[depth]]
        if not node.branches:
            lines.append(_format_rule(conditions, node.label))
        elif node.threshold is None and _rows_without_branch(node):
            last_lines.append(_format_rule([*conditions, _none_of(node)], node.label))
    return "\n".join(lines + last_lines)


def _format_rule(conditions: list[str], label: Any) -> str:
    return f"if {' and '.join(conditions)} then {label}" if conditions else f"always {label}"


def _implies(node: Node, key: Any, earlier: Node, earlier_key: Any) -> bool:
    """Whether every row that meets one condition meets an earlier one too."""
    if node.feature != earlier.feature or node.threshold is None or earlier.threshold is None:
        return False
    if key != earlier_key or inf in (node.threshold, earlier.threshold):
        return False
    if (node.blank_branch == key) != (earlier.blank_branch == key):
        return False
    return node.threshold >= earlier.threshold if key else node.threshold <= earlier.threshold


def _rows_without_branch(node: Node) -> bool:
    """Whether some training rows stopped here, their categories being too rare for a branch."""
    below = sum(sum(child.counts.values()) for child in node.branches.values())
    return 0 < below < sum(node.counts.values())


def _none_of(node: Node) -> str:
    names = [category_name(key, node.branches) for key in node.branches]
    return f"{feature_name(node.feature)} is none of {', '.join(names)}"


def explain_decision(tree: Node, row: Row) -> Rule:
    """The rule that decides one row: a condition for each branch that it takes, and its label.

    >>> tree = Node("no", "hours", 4.5, {False: Node("no"), True: Node("yes")})
    >>> explain_decision(tree, {"hours": 6})
    Rule(conditions=['hours >= 4.5'], label='yes')
    """
    path = decision_path(tree, row)
    return Rule(
        [_condition_met(node, row) for node in path if node.branches], plain(path[-1].label)
    )


def _condition_met(node: Node, row: Row) -> str:
    key = branch_key(node, row)
    if is_blank(row[node.feature]):
        condition = f"{feature_name(node.feature)} is missing"
    else:
        condition = describe_branch(node, key)
    return condition if key in node.branches else f"{condition}, which has no branch"


def explain(tree: Node, row: Row) -> str:
    """Why a row gets its label, in plain sentences, one to a line.

    >>> tree = Node("no", "hours", 4.5, {False: Node("no"), True: Node("yes")})
    >>> print(explain(tree, {"hours": 6}))
    The tree predicts yes, because:
    - hours is 6, which is at least 4.5.
    """
    path = decision_path(tree, row)
    end = path[-1]
    reasons = [f"- {_reason(node, row)}." for node in path if node.branches]
    opening = ", because:" if reasons else " for every row: it asks no questions."
    lines = [f"The tree predicts {end.label}{opening}", *reasons]
    if total := sum(end.counts.values()):
        agreeing = end.counts.get(end.label, 0)
        rows = f"Of the {total:,} training rows that came this way, {agreeing:,}"
        if total == agreeing == 1:
            rows = "The only training row that came this way"
        lines.append(f"{rows} had the label {end.label}.")
    return "\n".join(lines)


def _reason(node: Node, row: Row) -> str:
    name, value, key = feature_name(node.feature), row[node.feature], branch_key(node, row)
    is_number = node.threshold is not None and not is_blank(value)
    fact = f"{name} is {format_number(value) if is_number else category_name(value, node.branches)}"
    if key not in node.branches:
        return f"{fact}, for which there is no branch, so the commonest label at that node decides"
    if node.threshold is None or node.threshold == inf:
        return f"{fact}, so it is not missing" if is_number else fact
    side = f"{'at least' if key else 'below'} {format_number(node.threshold)}"
    if is_number:
        return f"{fact}, which is {side}"
    if node.blank_branch is None:
        return f"{fact}, so it takes the larger branch, where {name} is {side}"
    return f"{fact}, and such rows go with those where {name} is {side}"
