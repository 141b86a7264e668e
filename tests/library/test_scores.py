"""Impurity, gain, thresholds and questions."""

import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import dtree_ref as ref


def test_tennis_has_the_published_figures():
    X, y = ref.load("tennis")
    assert (ref.entropy(y), ref.gini(y)) == pytest.approx((0.940, 0.459), abs=1e-3)
    gains, ratios = [0.247, 0.029, 0.152, 0.048], [0.156, 0.019, 0.152, 0.049]
    assert [ref.information_gain(X[f], y) for f in X] == pytest.approx(gains, abs=1e-3)
    assert [ref.gain_ratio(X[f], y) for f in X] == pytest.approx(ratios, abs=1e-3)
    assert ref.best_feature(X, y) == "outlook"
    assert ref.best_question(X, y) == ("outlook", None)


@pytest.mark.parametrize("labels", [[], ["a"], [3] * 500])
def test_an_empty_or_pure_group_scores_positive_zero(labels):
    assert repr(ref.entropy(labels)) == repr(ref.gini(labels)) == "0.0"
    assert repr(ref.gain_ratio(labels, labels)) == "0.0"


@pytest.mark.parametrize("branches", [3, 6, 7, 49, 300])
def test_a_useless_question_gains_exactly_zero(branches):
    values, labels = np.repeat(np.arange(branches), 3), ["y", "n", "n"] * branches
    assert repr(ref.information_gain(values, labels)) == "0.0"
    assert ref.best_threshold(values, labels) == (0.5, 0.0)


@pytest.mark.parametrize("copies", [1, 200])
@pytest.mark.parametrize(
    "kind", [list, tuple, np.array, pd.Series, pd.Categorical, pd.array, pd.Index]
)
def test_any_container_gives_plain_labels_and_ties_go_to_the_first(kind, copies):
    assert repr(ref.majority(kind([10, 9] * copies))) == "9"
    assert repr(ref.class_shares(kind(["b", "a"] * copies))) == "{'a': 0.5, 'b': 0.5}"


def test_labels_of_mixed_kinds_stay_apart():
    assert ref.class_counts(["1", 1, "1"]) == {1: 1, "1": 2}


@pytest.mark.parametrize("copies", [1, 200])
@pytest.mark.parametrize("blank", [None, math.nan, pd.NA, pd.NaT])
def test_a_blank_is_one_category_and_never_a_label(blank, copies):
    groups = ref.split_labels(["a", blank, None] * copies, [0, 1, 1] * copies)
    assert {key: len(group) for key, group in groups.items()} == {"a": copies, None: 2 * copies}
    with pytest.raises(ValueError, match="row 1 .* blank"):
        ref.entropy(["a", blank] * copies)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="values has 2 rows but labels has 1"):
        ref.information_gain([1, 2], ["a"])
    with pytest.raises(ValueError, match="no labels"):
        ref.majority([])
    with pytest.raises(ValueError, match="'tall'"):
        ref.best_threshold([1, "tall"], [0, 1])
    with pytest.raises(TypeError, match="not str"):
        ref.entropy("yes")


@pytest.mark.parametrize(
    "pair",
    [(1e-9, 3e-9), (1e308, 1.7e308), (1.0, 1 + 2**-52), (0.0, 5e-324), (-np.inf, np.inf)],
)
def test_a_threshold_is_finite_and_separates_its_neighbours(pair):
    threshold, gain = ref.best_threshold(pair, [0, 1])
    assert math.isfinite(threshold) and pair[0] < threshold <= pair[1] and gain == 1.0


def test_blank_numbers():
    assert ref.best_threshold([5, 5, None, None], [0, 0, 1, 1]) == (math.inf, 1.0)
    assert ref.best_threshold([1, 2, 2, None], [0, 1, 1, 0]) == (1.5, 1.0)
    assert ref.best_threshold([None, None], [0, 1]) is None
    rows = ref.split_rows(pd.DataFrame({"x": [5, None]}), "x", math.inf)
    assert {key: list(found) for key, found in rows.items()} == {False: [0], True: [1]}


def test_the_sweep_agrees_with_trying_each_threshold():
    rng = np.random.default_rng(0)
    for _ in range(200):
        n = rng.integers(1, 20)
        values, labels = rng.choice([1, 2, 3, 5, 8, np.nan], n), rng.integers(3, size=n)
        thresholds = list(ref.candidate_thresholds(values))
        if 0 < np.isnan(values).sum() < n:
            thresholds.append(math.inf)
        gains = {t: ref.threshold_gain(values, labels, t) for t in thresholds}
        best = [(t, gain) for t, gain in gains.items() if gain > max(gains.values()) - 1e-9]
        assert ref.best_threshold(values, labels) == (pytest.approx(best[0]) if best else None)


def test_the_best_question_is_the_first_that_gains_most_and_keeps_the_minimum():
    rng = np.random.default_rng(1)
    for _ in range(100):
        n, min_leaf = rng.integers(2, 15), rng.integers(1, 4)
        X = pd.DataFrame({"a": rng.integers(4, size=n), "b": rng.choice(list("uvw"), n)})
        X, y = X.assign(twin=X["a"]).set_axis(range(n, 0, -1)), rng.integers(2, size=n)
        gains = {}
        for feature in X:
            for t in [None] if feature == "b" else ref.candidate_thresholds(X[feature]):
                groups = [y[rows] for rows in ref.split_rows(X, feature, t).values()]
                if len(groups) > 1 and min(map(len, groups)) >= min_leaf:
                    gains[feature, t] = -sum(len(g) / n * ref.entropy(g) for g in groups)
        best = [question for question in gains if gains[question] > max(gains.values()) - 1e-9]
        assert ref.best_question(X, y, min_leaf) == (best[0] if best else None)


def test_running_counts_count_each_prefix():
    labels = list("abcabbac")
    counts = ref.running_counts(labels)
    for i in range(len(labels)):
        assert Counter({label: counts[label][i] for label in counts}) == Counter(labels[: i + 1])


def test_which_columns_are_numbers():
    kinds = ["int8", "float32", "Int64", "object", "bool", "boolean", "category", "str"]
    found = [ref.is_number_column(pd.Series([0, 1]).astype(kind)) for kind in kinds]
    assert found == [True] * 4 + [False] * 4
