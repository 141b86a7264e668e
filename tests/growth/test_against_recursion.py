"""The grower must give the plain recursion's tree, whichever way it cuts up the work."""

import numpy as np
import pandas as pd
import pytest

from dtree_ref import Forest, forest_predict, grow_forest, grow_tree, oob_accuracy, predict
from dtree_ref import forest as forest_module
from dtree_ref.estimators import DecisionTreeClassifier
from dtree_ref.growth import (
    cells,
    choosing,
    counting,
    kinds,
    model,
    planning,
    prediction,
    ranking,
    routes,
    runs,
    sweeping,
    table,
    trunks,
    variation,
)
from dtree_ref.growth.nodes import from_nodes
from tests.growth.plain import outline, plain_tree, random_limits, random_table

# Small tables would take only one path, so each of these forces some others.
PATHS = {
    "as_shipped": [],
    "sorted": [
        (planning, "MOST_COUNTED", 0),
        (planning, "SMALL_JOB", 0),
        (planning, "FILL", 1),
        (table, "PATTERNS_PER_ROW", 1e-9),
    ],
    "sorted_in_pieces": [
        (planning, "MOST_COUNTED", 0),
        (planning, "KEYS", 30),
        (planning, "SORTED_ROWS", 20),
        (sweeping, "FEW_CLASSES", 0),
        (prediction, "POOL", 7),
        (prediction, "GROUP", 50),
        (forest_module, "CHUNK_BYTES", 100),
        (routes, "SPARE_SLOTS", -(10**9)),
    ],
    "counted": [(planning, "PAIR_COST", 10**9), (planning, "FILL", 0), (table, "LOPSIDED", 2)],
    "counted_in_pieces": [
        (planning, "PAIR_COST", 10**9),
        (planning, "SMALL_JOB", 0),
        (planning, "CELLS", 400),
        (cells, "KEYS", 10),
        (kinds, "TURNED_ROWS", 7),
        (runs, "LONG_RUN", 2),
        (variation, "WORDS", 9),
        (table, "LOPSIDED", 0),
        (counting, "LARGE_LAYER", 0),
        (kinds, "WIDE", 10),
        (kinds, "MANY", 1),
        (ranking, "CHUNK", 1),
    ],
    "sparse_and_counted": [
        (planning, "PAIR_COST", 10**9),
        (planning, "SMALL_JOB", 0),
        (kinds, "MOSTLY", 0),
        (kinds, "MANY", 1),
        (table, "PATTERNS_PER_ROW", 1e30),
    ],
    "sparse_and_sorted_in_pieces": [
        (planning, "MOST_COUNTED", 0),
        (planning, "SMALL_JOB", 0),
        (planning, "SEARCHED", 150),
        (kinds, "MOSTLY", 0),
        (kinds, "MANY", 1),
        (sweeping, "FEW_CLASSES", 2),
        (table, "LOPSIDED", 0),
        (choosing, "SMALL_NODE", 5),
    ],
}


def force(monkeypatch, path):
    for module, name, value in PATHS[path]:
        monkeypatch.setattr(module, name, value)


def cases(path, n):
    for seed in range(n):
        rng = np.random.default_rng([list(PATHS).index(path), seed])
        yield seed, rng, *random_table(rng), random_limits(rng)


@pytest.mark.parametrize("path", PATHS)
def test_a_tree_is_the_recursions_tree(monkeypatch, path):
    force(monkeypatch, path)
    for seed, _, X, y, limits in cases(path, 50):
        assert outline(grow_tree(X, y, **limits)) == outline(plain_tree(X, y, **limits)), seed


@pytest.mark.parametrize("path", PATHS)
def test_a_forests_tree_is_the_recursions_tree_on_its_sample(monkeypatch, path):
    force(monkeypatch, path)
    for seed, _, X, y, limits in cases(path, 20):
        forest = grow_forest(X, y, 3, max_features=None, random_state=seed, **limits)
        for tree, rows in zip(forest.trees, forest.samples, strict=True):
            assert outline(tree) == outline(plain_tree(X.iloc[rows], y[rows], **limits)), seed


@pytest.mark.parametrize("path", list(PATHS)[1:])
def test_drawn_features_give_the_same_forest_on_every_path(monkeypatch, path):
    for seed, _, X, y, limits in cases(path, 20):
        options = {"max_features": 1 + seed % 3, "random_state": seed, **limits}
        expected = [outline(tree) for tree in grow_forest(X, y, 3, **options).trees]
        with monkeypatch.context() as patch:
            force(patch, path)
            assert [outline(tree) for tree in grow_forest(X, y, 3, **options).trees] == expected


@pytest.mark.parametrize("path", ["as_shipped", "sorted_in_pieces"])
def test_arrays_predict_as_nodes_do(monkeypatch, path):
    force(monkeypatch, path)
    for seed, rng, X, y, limits in cases(path, 30):
        forest = grow_forest(X, y, 4, random_state=seed, **limits)
        new = X.apply(lambda column, rng=rng: column.iloc[rng.permutation(len(column))].values)
        for name in X.select_dtypes("number"):
            new[name] = new[name].astype(float).mask(rng.random(len(X)) < 0.1, np.inf)
        new = new.mask(rng.random(X.shape) < 0.15)
        labels = forest_predict(forest.trees, new).tolist()
        assert forest.predict(new).tolist() == labels, seed
        assert from_nodes(forest.trees) is not None
        assert Forest.from_trees(forest.trees).predict(new).tolist() == labels, seed
        expected = oob_accuracy(forest.trees, forest.samples, X, y)
        assert forest.oob_accuracy == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("n_classes", [2, 3, 6])
@pytest.mark.parametrize(("share", "n_values"), [(0.5, 1), (0.08, 1), (0.92, 1), (0.1, 4)])
def test_flags_and_sparse_columns_are_counted_as_they_are_sorted(
    monkeypatch, n_classes, share, n_values
):
    rng = np.random.default_rng(n_classes)
    numbers = (rng.random((150, 70)) < share) * rng.integers(1, n_values + 1, (150, 70))
    X, y = (
        pd.DataFrame(numbers).astype(dict.fromkeys(range(10), bool)),
        rng.integers(n_classes, size=150),
    )
    if n_classes == 3:
        X[70] = np.where(rng.random(150) < 0.1, np.nan, rng.random(150))

    def grown(*changes):
        with monkeypatch.context() as patch:
            for change in changes:
                patch.setattr(*change)
            forest = grow_forest(X, y, 2, random_state=0, min_samples_leaf=1 + n_classes // 6)
            return [outline(tree) for tree in (*forest.trees, grow_tree(X, y))]

    expected = grown((planning, "MOST_COUNTED", 0), (table, "LOPSIDED", 2), (kinds, "MANY", 100))
    assert grown() == grown((planning, "SMALL_JOB", 0)) == expected
    assert grown(*PATHS["counted_in_pieces"], (cells, "KEYS", 300)) == expected
    assert grown(*PATHS["sparse_and_sorted_in_pieces"], (planning, "SEARCHED", 2000)) == expected


@pytest.mark.parametrize("dtype", ["float64", "float32", "uint8", "bool"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_shortcut_along_trunks_changes_no_prediction(monkeypatch, dtype, order):
    monkeypatch.setattr(model, "FEWEST_ROWS", 1)
    monkeypatch.setattr(prediction, "TRUNK_ROWS", 70)
    monkeypatch.setattr(trunks, "LONGEST", 9)
    rng = np.random.default_rng(0)
    X, new = ((rng.random((2, 300, 40)) < 0.04) * rng.uniform(1, 255, (2, 300, 40))).astype(dtype)
    if "float" in dtype:
        X[::7, ::2] = new[::5, ::3] = np.nan
        X[:, ::4], new[:, ::4] = -X[:, ::4], -new[:, ::4]
    new, y = np.array(new, order=order), rng.integers(3, size=300)
    forest = grow_forest(X, y, 5, random_state=0)
    assert forest.model.trunks is not None
    assert forest.predict(new).tolist() == forest_predict(forest.trees, new).tolist()
    tree = DecisionTreeClassifier().fit(X, y)
    assert tree._model.trunks is not None
    assert tree.predict(new).tolist() == predict(tree.tree_, new).tolist()


def test_a_blank_among_booleans_gets_the_label_of_its_node():
    X = pd.DataFrame({"lit": [False, True, True, True, True], "size": [1, 1, 1, 2, 3]})
    tree = DecisionTreeClassifier().fit(X, list("abbca"))
    for lit in [True, False, True], [True, None, False], [1, 0, 2]:
        new = pd.DataFrame({"lit": lit, "size": [1, 1, 2]})
        assert tree.predict(new).tolist() == predict(tree.tree_, new).tolist()


@pytest.mark.parametrize("edge", [0.1, 1 / 3, 255.0, 1e-46, 1e39, -1e39])
def test_float32_rows_meet_the_float64_threshold(edge):
    tree = DecisionTreeClassifier().fit([[np.nextafter(edge, -np.inf)], [edge]], [0, 1])
    with np.errstate(all="ignore"):
        near = np.float32(edge)
        new = np.array([np.nextafter(near, -np.inf), near, np.nextafter(near, np.inf)])
    assert new.dtype == np.float32
    assert tree.predict(new[:, None]).tolist() == (new.astype(float) >= edge).tolist()


@pytest.mark.parametrize("odd", [0, 3, 255, 256, -1, 0.5, 1e6, np.nan])
def test_ranks_keep_the_order_of_any_column_among_bytes(odd):
    X = np.random.default_rng(0).integers(256, size=(3000, 4)).astype(float)
    X[:, 1] = X[:, 1] // 100 * 2 + 1
    X[:, 2] *= X[:, 2] < 30
    X[1, 1:3] = odd  # Where the first, quick look does not fall.
    expected = pd.DataFrame(X).rank(method="dense").fillna(0)
    np.testing.assert_array_equal(table.encode(X, X[:, 0] > 9).ranks[:, :4], expected)


def test_equal_rows_are_merged_without_changing_the_forest(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(70_000, 3)) * (rng.random((70_000, 3)) < 0.1), rng.random(70_000)
    y = y < 0.2 + X[:, 0] / 4

    def grown():
        forest = grow_forest(X, y, 2, criterion="gini", min_samples_leaf=20, random_state=0)
        return [outline(tree) for tree in (*forest.trees, grow_tree(X, y))]

    assert len(set(table.encode(X, y).stand_ins)) <= 3**3 * 2
    merged = grown()
    monkeypatch.setattr(table, "PATTERNS_PER_ROW", 1e-9)
    assert table.encode(X, y).stand_ins is None
    assert grown() == merged


def test_drawing_one_feature_still_grows_until_nothing_varies():
    for seed, _, X, y, _ in cases("as_shipped", 25):
        drawn = grow_tree(X, y, max_features=1, random_state=seed)
        assert predict(drawn, X).tolist() == predict(plain_tree(X, y), X).tolist(), seed


def test_a_skipped_cut_that_ties_with_the_best_still_wins():
    # One rare row in a large node makes Gini so flat that a long run of thresholds tie.
    n, rare = 6000, 2500
    X, y = np.arange(n, dtype=float)[:, None], np.arange(n) == rare
    left = np.arange(rare + 1, n)
    above = 2 * ((n - 1) / n - (left - 1) / left) / n
    left = np.arange(1, rare + 1)
    below = 2 * ((n - 1) / n - (n - left - 1) / (n - left)) / n
    gains = np.concatenate([below, above])
    assert grow_tree(X, y, criterion="gini", max_depth=1).threshold == first_tie(gains) + 0.5
    # Mirrored, the best cut ends a stretch of one class, and the ties lie inside that stretch.
    assert first_tie(gains[::-1]) < gains[::-1].argmax()
    mirrored = grow_tree(X, y[::-1], criterion="gini", max_depth=1)
    assert mirrored.threshold == first_tie(gains[::-1]) + 0.5


def first_tie(gains):
    return int(np.argmax(gains >= gains.max() - 1e-9))
