import math

import numpy as np
import pandas as pd
import pytest

import dtree_ref as ref
from dtree_ref import Node
from tests.library.trees import random_table, random_tree, tennis_tree


def test_accuracy_pairs_rows_by_position_and_labels_by_value():
    assert ref.accuracy(pd.Series(["a", "b"], index=[1, 0]), pd.Series(["a", "b"])) == 1.0
    assert ref.accuracy([1, 2], ["1", 2.0]) == 0.5
    with pytest.raises(ValueError, match="no rows"):
        ref.accuracy([], [])
    with pytest.raises(ValueError, match="truth has 1 rows but predicted has 2"):
        ref.confusion_counts([1], [1, 1])


def test_splits_use_each_row_once():
    rng = np.random.default_rng(0)
    training, held_out = ref.holdout_split(11, 0.25, rng)
    assert len(held_out) == 3 and sorted([*training, *held_out]) == list(range(11))
    folds = ref.k_folds(11, 4, rng)
    assert all(sorted([*rest, *fold]) == list(range(11)) for rest, fold in folds)
    assert sorted(row for _, fold in folds for row in fold) == list(range(11))
    with pytest.raises(ValueError, match="from 0 to 1"):
        ref.holdout_split(10, 25, rng)
    with pytest.raises(ValueError, match="at most the number of rows"):
        ref.k_folds(3, 4, rng)


def test_only_a_feature_that_is_asked_about_is_important():
    X, y = ref.load("tennis")
    X.index = [7] * len(X)
    before, rng = X.copy(), np.random.default_rng(0)
    drops = ref.permutation_importance(lambda X: ref.predict(tennis_tree(), X), X, y, rng)
    assert drops["temperature"] == 0 and drops["outlook"] > 0
    pd.testing.assert_frame_equal(X, before)


def test_random_draws():
    rng = np.random.default_rng(0)
    sample = ref.bootstrap_rows(10_000, rng)
    left_out = ref.out_of_bag_rows(10_000, sample)
    assert set(left_out) == set(range(10_000)) - set(sample)
    assert len(left_out) / 10_000 == pytest.approx(1 / math.e, abs=0.02)
    draws = {"".join(ref.sample_features(list("cba"), 2, rng)) for _ in range(40)}
    assert draws == {"cb", "ca", "ba"}


@pytest.mark.parametrize("n", [6, 300])
def test_votes_agree_with_counting_row_by_row(n):
    rng = np.random.default_rng(n)
    (X, y), trees = random_table(rng, n), [random_tree(rng) for _ in range(4)]
    samples = [ref.bootstrap_rows(n, rng) for _ in trees]
    ballots = np.array([ref.predict(tree, X) for tree in trees])
    expected = [ref.majority(ballots[:, row]) for row in range(n)]
    assert list(ref.vote(ballots)) == list(ref.forest_predict(trees, X)) == expected
    voters = {row: [row not in sample for sample in samples] for row in range(n)}
    right = [ref.majority(ballots[v, row]) == y[row] for row, v in voters.items() if any(v)]
    assert ref.oob_accuracy(trees, samples, X, y) == pytest.approx(np.mean(right))


def test_votes_that_cannot_be_counted():
    X = pd.DataFrame({"x": [1]})
    assert math.isnan(ref.oob_accuracy([Node(0)], [[0]], X, [0]))
    with pytest.raises(ValueError, match="lengths differ"):
        ref.vote([[1], [1, 2]])
    with pytest.raises(ValueError, match="no trees"):
        ref.forest_predict([], X)
