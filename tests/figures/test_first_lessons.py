"""The figures of lessons 00 to 02 show the numbers that they claim to."""

import numpy as np
import pytest
from matplotlib.text import Text

from dtree_ref import entropy, gini, grow_tree, information_gain, load
from dtree_ref.examples import tennis_tree
from dtree_ref.figures.gain import (
    compare_measures,
    draw_groups,
    draw_question,
    draw_ranking,
    draw_remaining,
)
from dtree_ref.figures.impurity import bag, draw_bags, draw_mix, draw_surprise
from dtree_ref.figures.reading import draw_person

X, y = load("tennis")


def words_in(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def test_the_drawn_tennis_tree_is_the_one_that_the_table_gives():
    assert tennis_tree() == grow_tree(X, y)


@pytest.mark.parametrize(
    ("person", "rule"),
    [
        ((34, 70, "no"), "age >= 30 and smoker is no: low risk"),
        ((30, 70, "yes"), "age >= 30 and smoker is yes: high risk"),
        ((29, 80, "no"), "age < 30 and weight >= 80: high risk"),
    ],
)
def test_a_person_is_shown_with_their_rule(person, rule):
    assert rule in " ".join(" ".join(words_in(draw_person(*person))).split())


def test_a_bag_has_a_mark_for_each_fruit():
    figure = draw_bags({"E": bag(4, 2, 1)})
    assert [len(marks.get_offsets()) for marks in figure.axes[0].collections] == [4, 2, 1]
    assert "4 apples, 2 oranges, 1 pear" in words_in(figure)


def test_surprise_rises_by_a_bit_with_each_halving():
    shares, bits = draw_surprise().axes[0].lines[0].get_data()
    assert 0.5**bits == pytest.approx(shares)


def test_the_mix_is_scored_by_the_functions_given():
    assert "entropy (bits): 1.585" in words_in(draw_mix(entropy, gini, apples=5, pears=5))
    words = words_in(draw_mix(lambda labels: -0.0, len, apples=0, pears=2))
    assert {"entropy (bits): 0.000", "Gini impurity: 12.000"} <= set(words)


def test_groups_are_counted():
    words = words_in(draw_groups(X, y, "outlook"))
    assert {"9 yes, 5 no", "2 yes, 3 no", "4 yes", "3 yes, 2 no"} <= set(words)


@pytest.mark.parametrize("feature", X.columns)
def test_the_shaded_area_is_the_remaining_entropy(feature):
    blocks = draw_remaining(X[feature], y).axes[0].patches
    area = sum(block.get_width() * block.get_height() for block in blocks)
    assert area == pytest.approx(entropy(y) - information_gain(X[feature], y))


@pytest.mark.parametrize(("gain", "shown"), [(0.5, "0.500"), (-1e-16, "0.000"), (-0.5, "-0.500")])
def test_a_question_is_titled_with_the_gain_given(gain, shown):
    figure = draw_question(lambda values, labels: np.float64(gain), X, y, "wind")
    assert f"wind gains {shown} bits" in words_in(figure)


def test_the_ranking_rises_to_the_best():
    bars = draw_ranking({"a": 0.2, "b": 0.7, "c": 0.1}).axes[0].patches
    assert [bar.get_width() for bar in bars] == [0.1, 0.2, 0.7]


def test_both_measures_of_outlook_have_their_published_values():
    best = compare_measures(X, y).iloc[0]
    assert (best.name, *best.round(3)) == ("outlook", 0.247, 0.116)
