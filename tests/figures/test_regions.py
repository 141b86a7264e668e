import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from dtree_ref import Node, grow_forest, grow_tree, load, predict
from dtree_ref.figures import class_colours, draw_points, draw_regions, new_figure
from dtree_ref.figures.style import tint

X = pd.DataFrame({"a": [0.0, 1, 2, 3, 6, 7, 8, 9], "b": [1, 2, 1, 2, 1, 2, 1, 2]})
y = np.array(["no"] * 4 + ["yes"] * 4)
STUMP = Node("no", "a", 4.5, {False: Node("no"), True: Node("yes")})


def shade_at(figure, a, b):
    mesh = figure.axes[0].collections[0]
    corners = mesh.get_coordinates()
    row, column = np.searchsorted(corners[:, 0, 1], b), np.searchsorted(corners[0, :, 0], a)
    return to_hex(np.asarray(mesh.get_array()[row - 1, column - 1]))


def legend_of(figure):
    return [text.get_text() for text in figure.axes[0].get_legend().get_texts()]


@pytest.mark.parametrize(
    "make",
    [
        lambda: STUMP,
        lambda: [STUMP, Node("no"), STUMP],
        lambda: grow_forest(X, y, 9, max_features=None, random_state=0),
        lambda: lambda table: ["yes" if a > 4.5 else "no" for a in table["a"]],
    ],
    ids=["tree", "list", "forest", "function"],
)
def test_each_kind_of_model_is_shaded(make):
    figure = draw_regions(make(), X, y, title="Regions", resolution=30)
    assert shade_at(figure, 0, 1.5) == tint(class_colours(y)["no"])
    assert shade_at(figure, 9, 1.5) == tint(class_colours(y)["yes"])
    assert (figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()) == ("a", "b")
    assert legend_of(figure) == ["no", "yes"]


def test_a_tree_is_shaded_exactly():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((80, 2)), columns=["a", "b"])
    labels = rng.integers(3, size=80)
    tree = grow_tree(table, labels)
    figure, colours = draw_regions(tree, table, labels), class_colours(labels)
    probes = pd.DataFrame(rng.random((300, 2)), columns=["a", "b"])
    for (a, b), label in zip(probes.to_numpy(), predict(tree, probes), strict=True):
        assert shade_at(figure, a, b) == tint(colours[label])


def test_rows_with_a_blank_are_left_out_and_classes_differ_in_shape():
    table, species = load("penguins")
    lines = draw_points(table[["bill_length_mm", "bill_depth_mm"]], species).axes[0].lines
    assert sum(len(line.get_xdata()) for line in lines) == 342
    assert len({line.get_marker() for line in lines}) == 3


def test_a_class_that_is_only_predicted_is_in_the_legend():
    assert legend_of(draw_regions(STUMP, X[:1], ["yes"])) == ["no", "yes"]


@pytest.mark.parametrize("classes", [2, 11, 20])
def test_the_legend_hides_no_point(classes):
    table = pd.DataFrame({"a": range(classes), "b": range(classes)})
    figure = draw_points(table, [f"kind {n}" for n in range(classes)], title="Kinds")
    legend = figure.axes[0].get_legend().get_window_extent()
    assert not legend.overlaps(figure.axes[0].bbox)
    assert figure.bbox.contains(*legend.min) and figure.bbox.contains(*legend.max)


def test_it_draws_into_given_axes_with_names_as_typed():
    figure, axes = new_figure(1, 2)
    table = X.set_axis([r"$\oops$", "$$"], axis=1)
    assert draw_points(table, ["_x", r"$\no$"] * 4, axes[0], title="$^$") is figure
    assert figure.png()
    assert legend_of(figure) == [r"\$\no\$", "_x"]


@pytest.mark.parametrize(
    ("model", "table", "labels", "message"),
    [
        (STUMP, X[["a"]], y, "got 1 columns"),
        (STUMP, X.to_numpy(), y, "got ndarray"),
        (STUMP, X.assign(b="text"), y, "'b' is not numbers"),
        (STUMP, X, y[:3], "8 rows but y has 3"),
        (STUMP, X, [*y[:7], None], "Row 7 has no label"),
        (STUMP, X[:0], y[:0], "nothing to draw"),
        (lambda table: None, X, y, "gave None"),
        (lambda table: table["a"], X, y, "not measurements"),
        ("tree", X, y, "regions of a str"),
    ],
)
def test_bad_input_names_the_cause(model, table, labels, message):
    with pytest.raises((ValueError, TypeError), match=message):
        draw_regions(model, table, labels)
