"""Every way of predicting gives the same answer, whatever a column is made of."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import dtree_ref as ref
from dtree_ref.estimators import DecisionTreeClassifier
from dtree_ref.values import encode

LABELS = [0, 1, 2, 1]
COLUMNS = {
    "float32": np.array([0.1, 0.2, 0.3, 0.4], dtype=np.float32),
    "nullable": pd.array([0.1, 0.2, None, 0.4], dtype="Float32"),
    "nanoseconds": [1_700_000_000_000_000_000 + second * 10**9 for second in range(4)],
    "decimals": [Decimal("0.1"), Decimal("0.2"), Decimal("NaN"), Decimal(3)],
    "booleans": pd.array([True, False, None, False], dtype="boolean"),
    "long codes": pd.Categorical([2**53 + 1, 2**53, None, 4]),
    "bins": pd.cut([1, 2, 3, np.nan], 3),
    "mixed": [1, "1", 2.5, None],
    "infinite categories": ["a", np.inf, -np.inf, "b"],
    "days": [date(2020, 1, day) for day in (1, 2, 3, 4)],
    "months": pd.PeriodIndex(["2020-01", "2020-02", None, "2020-04"], freq="M"),
    "bytes": [b"a", b"b", b"c", b"d"],
}


@pytest.mark.parametrize("copies", [1, 60])
@pytest.mark.parametrize("kind", COLUMNS)
def test_every_way_of_predicting_agrees(tmp_path, kind, copies):
    X, y = pd.concat([pd.DataFrame({"x": COLUMNS[kind]})] * copies), LABELS * copies
    tree, rows, code = ref.grow_tree(X, y), X.to_dict("records"), {}
    ref.save_model(tree, tmp_path / "tree.json")
    loaded = ref.load_model(tmp_path / "tree.json")
    exec(ref.to_python(tree), code)
    for model in tree, loaded, ref.prune(tree, X, y):
        assert ref.predict(model, X).tolist() == y
    for model in DecisionTreeClassifier().fit(X, y), ref.Forest.from_trees([loaded]):
        assert model.predict(X).tolist() == y
    assert [code["predict"](row) for row in rows] == y
    assert [ref.explain_decision(tree, row).label for row in rows] == y


@pytest.mark.parametrize("dtype", ["int64", "uint64", "Int64", object])
def test_numbers_that_floats_cannot_tell_apart_get_a_warning(dtype):
    X = pd.DataFrame({"x": pd.Series([2**53, 2**53 + 1], dtype=dtype)})
    with pytest.warns(UserWarning, match="'x' has numbers that differ only past"):
        assert not ref.grow_tree(X, [0, 1]).branches


@pytest.mark.parametrize(("value", "words"), [(10**400, "too large"), (1j, "only a number")])
def test_what_no_float_can_hold_is_refused(value, words):
    model = DecisionTreeClassifier().fit({"x": [1, 2]}, [0, 1])
    X = pd.DataFrame({"x": np.array([value])}, dtype=np.array([value]).dtype)
    for predict in model.predict, lambda X: ref.predict(model.tree_, X):
        with pytest.raises(ValueError, match=f"'x' holds .*{words}"):
            predict(X)


def test_a_masked_cell_is_a_blank():
    X = np.ma.array([[1.0], [1.0]], mask=[[False], [True]])
    assert DecisionTreeClassifier().fit(X, [0, 1]).predict(X).tolist() == [0, 1]
    with pytest.raises(ValueError, match="label in row 1"):
        ref.grow_tree([[1], [2]], X[:, 0])
    with pytest.raises(ValueError, match="label in row 1"):
        DecisionTreeClassifier().fit([[1], [2]], X[:, 0])


def test_a_record_arrays_fields_are_its_features():
    X = np.array([(1, "a"), (1, "b")], dtype=[("size", int), ("kind", "U1")])
    assert ref.grow_tree(X, [0, 1]).feature == "kind"


def test_a_forest_refuses_an_array_of_another_width():
    with pytest.raises(ValueError, match="4 columns, but the trees were grown on 3"):
        ref.grow_forest(np.eye(3), [0, 1, 2], 3).predict(np.eye(4))


@pytest.mark.parametrize("values", [[None, "a", "b"], ["b", None, "a"], ["a", "b", None], [None]])
def test_short_and_long_columns_are_coded_alike(values):
    codes, found = encode(values * 300)
    assert (codes.tolist(), found) == (list(range(len(values))) * 300, values)
