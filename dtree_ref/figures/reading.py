"""Follow a row down a tree."""

from matplotlib.figure import Figure

from dtree_ref.examples import risk_tree
from dtree_ref.explain import explain_decision
from dtree_ref.figures.controls import Choice, Slider
from dtree_ref.figures.explorer import explore
from dtree_ref.figures.style import new_figure
from dtree_ref.figures.trees import draw_tree


def draw_person(age: int, weight: int, smoker: str) -> Figure:
    """One person's path down the risk tree, under the rule that it spells out."""
    tree, row = risk_tree(), {"age": age, "weight": weight, "smoker": smoker}
    rule = explain_decision(tree, row)
    _, ax = new_figure(size=(5.5, 3.1))
    return draw_tree(tree, ax=ax, row=row, title=f"{' and '.join(rule.conditions)}: {rule.label}")


def explore_risk() -> None:
    """Change a person, and watch their path."""
    explore(
        draw_person,
        age=Slider(range(18, 61), start=34),
        weight=Slider(range(50, 111), start=70, label="weight (kg)"),
        smoker=Choice(["no", "yes"]),
    )
