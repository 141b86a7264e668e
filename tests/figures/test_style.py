import io
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from PIL import Image

from dtree_ref.figures import class_colours, class_markers, literal, new_figure

COURSE_CLASSES = [
    ["no", "yes"],
    ["fail", "pass"],
    [0, 1],
    [False, True],
    ["bad", "good"],
    ["edible", "poisonous"],
    ["Adelie", "Chinstrap", "Gentoo"],
    ["apple", "orange"],
    ["high risk", "low risk"],
    ["<=50K", ">50K"],
    list(range(11)),
]


@pytest.mark.parametrize("classes", COURSE_CLASSES)
@pytest.mark.parametrize("cue", [class_colours, class_markers])
def test_a_class_looks_the_same_whatever_is_drawn_with_it(classes, cue):
    together = cue(np.array(classes[::-1]))
    assert list(together) == classes
    assert len(set(together.values())) == len(classes)
    for label in classes:
        assert cue([label]) == {label: together[label]}
        assert cue([str(label), "a stranger"])[str(label)] == together[label]


def test_any_eleven_classes_differ_and_more_differ_by_shape():
    rng = np.random.default_rng(0)
    for _ in range(50):
        names = [f"class {n}" for n in rng.choice(1000, 30, replace=False)]
        assert len(set(class_colours(names[:11]).values())) == 11
        assert class_colours(names[:11]) == class_colours(names[10::-1])
        looks = zip(class_colours(names).values(), class_markers(names).values(), strict=True)
        assert len(set(looks)) == 30


def test_labels_of_mixed_kinds_and_none_at_all():
    assert len(set(class_colours([None, 1, "a", -1, 2.5]).values())) == 5
    assert class_colours([]) == {}


def test_a_png_is_opaque_sharp_and_small_under_any_global_style():
    with matplotlib.rc_context({"figure.facecolor": "black", "axes.facecolor": "none"}):
        before = dict(matplotlib.rcParams)
        figure, ax = new_figure(size=(6, 4))
        ax.plot([0, 1])
        png = figure.png()
        assert dict(matplotlib.rcParams) == before
    image = Image.open(io.BytesIO(png)).convert("RGBA")
    assert image.width == 2 * figure.page_width
    assert image.getpixel((0, 0)) == (255, 255, 255, 255)
    assert image.getchannel("A").getextrema() == (255, 255)
    assert len(png) < 20_000


def test_a_pale_fill_keeps_its_exact_colour():
    figure, ax = new_figure(size=(3, 3))
    ax.set_facecolor("#f8f9fa")
    assert Image.open(io.BytesIO(figure.png())).convert("RGB").getpixel((300, 250)) == (
        248,
        249,
        250,
    )


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (1, 3), (2, 2)])
def test_the_margins_hold_titles_and_labels(shape):
    figure, _ = new_figure(*shape)
    for ax in figure.axes:
        ax.set(title="title", xlabel="across", ylabel="up", ylim=(0, 6000))
    boxes = [ax.get_tightbbox() for ax in figure.axes]
    for box in boxes:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max)
        assert box.count_overlaps(boxes) == 1


@pytest.mark.parametrize("text", ["$$", "$5 to $9", r"\$", r"$\oops$", "<=50K", "R&D", r"C:\new"])
def test_literal_text_is_drawn_as_typed(text):
    (escaped, first), (plain, second) = new_figure(size=(2, 1)), new_figure(size=(2, 1))
    first.text(0, 0.5, literal(text))
    second.text(0, 0.5, text, parse_math=False)
    assert escaped.png() == plain.png()


def test_pyplot_is_never_imported():
    code = (
        "import sys; from dtree_ref import Node; from dtree_ref.figures import draw_tree;"
        "draw_tree(Node('yes')).png(); print('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
