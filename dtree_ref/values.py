"""Lists, arrays and Series, read as plain values, as numbers or as codes."""

from collections.abc import Iterable, Mapping, Sized
from typing import Any

import numpy as np
import pandas as pd

# Any one-dimensional run of values: a list, a tuple, an array or a Series.
Values = Any

# Up to this many values, a Python loop beats a call into pandas.
FEW_VALUES = 200


def is_blank(value: Any) -> bool:
    """Whether a value is missing: None, NaN, or pandas' NA or NaT."""
    return value is None or value is pd.NA or bool(value != value)


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python value that it equals; anything else as it is."""
    if not isinstance(value, np.generic):
        return value
    if isinstance(value, np.datetime64):
        return pd.Timestamp(value)
    return pd.Timedelta(value) if isinstance(value, np.timedelta64) else value.item()


def in_order(values: Iterable[Any]) -> list[Any]:
    """Sorted values. Kinds that cannot be compared are kept apart, and None comes last."""
    values = list(values)
    try:
        return sorted(values)
    except TypeError:
        return sorted(values, key=_kind_then_value)


def _kind_then_value(value: Any) -> tuple[int, Any]:
    if isinstance(value, int | float):
        return 0, value
    return (2, "") if value is None else (1, str(value))


def as_array(values: Values) -> np.ndarray:
    """A one-dimensional array in which every value keeps its type."""
    if isinstance(values, pd.Series | pd.Index):
        # pandas would turn whole numbers into floats to make room for a blank.
        has_numpy_type = isinstance(values.dtype, np.dtype)
        array = values.to_numpy() if has_numpy_type else np.asarray(values.array, dtype=object)
    elif isinstance(values, np.ndarray | pd.DataFrame):
        array = np.asarray(values)
    elif isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"Expected a list or an array of values, not {type(values).__name__}.")
    else:
        array = np.fromiter(values, dtype=object)
    if array.ndim != 1:
        raise ValueError(f"Expected one column of values, not an array of shape {array.shape}.")
    return array


def encode(values: Values) -> tuple[np.ndarray, list[Any]]:
    """Each value's code, and the distinct values in order of appearance. A blank is None.

    >>> encode(["red", "blue", float("nan"), "red"])
    (array([0, 1, 2, 0]), ['red', 'blue', None])
    """
    array = as_array(values)
    if len(array) > FEW_VALUES or array.dtype.kind in "mM":
        codes, found = pd.factorize(array, use_na_sentinel=False)
        return codes, [None if is_blank(value) else plain(value) for value in found]
    code_of: dict[Any, int] = {}
    items = [None if v is pd.NA or v != v else v for v in array.tolist()]
    codes = np.array([code_of.setdefault(item, len(code_of)) for item in items], dtype=np.intp)
    return codes, [plain(value) for value in code_of]


def encode_labels(labels: Values) -> tuple[np.ndarray, list[Any]]:
    """Each label's code, and the classes in order of appearance. A blank label is refused."""
    codes, classes = encode(labels)
    if None in classes:
        row = int(np.argmax(codes == classes.index(None)))
        raise ValueError(
            f"The label in row {row} (counting from 0) is blank. Fill it in, or leave the row out."
        )
    return codes, classes


def label_array(labels: list[Any]) -> np.ndarray:
    """Labels as an array: of numbers or booleans if they all are, and otherwise of objects."""
    labels = [plain(label) for label in labels]
    if {type(label) for label in labels} in ({int}, {float}, {bool}):
        array = np.array(labels)
        if array.tolist() == labels:
            return array
    return np.fromiter(labels, dtype=object)


def as_numbers(values: Values, feature: Any = None) -> np.ndarray:
    """Values as float64, with NaN for a blank."""
    array = as_array(values)
    if array.dtype.kind in "biuf":
        return array.astype(np.float64, copy=False)
    try:
        return np.where(pd.isna(array), np.nan, array.astype(object)).astype(np.float64)
    except (TypeError, ValueError):
        return np.array([as_number(value, feature) for value in array])


def as_number(value: Any, feature: Any = None) -> float:
    """One value as a float, with NaN for a blank."""
    try:
        return float("nan") if is_blank(value) else float(value)
    except (TypeError, ValueError):
        column = "The column" if feature is None else f"Column {plain(feature)!r}"
        raise ValueError(
            f"{column} holds {plain(value)!r}, but only a number can be compared with a "
            "threshold. Put a number there, or leave it blank."
        ) from None


def group_positions(codes: np.ndarray) -> dict[int, np.ndarray]:
    """The positions at which each code occurs, ascending."""
    order = codes.argsort(kind="stable")
    sizes = np.bincount(codes)
    present = sizes.nonzero()[0]
    ends = sizes[present].cumsum().tolist()
    spans = zip(present.tolist(), [0, *ends], ends, strict=False)
    return {code: order[start:end] for code, start, end in spans}


def require_same_length(**named: Sized) -> None:
    """Refuse two things that should have one item for each row, and do not."""
    (first, a), (second, b) = named.items()
    if len(a) != len(b):
        raise ValueError(
            f"{first} has {len(a)} rows but {second} has {len(b)}. They must match row for row."
        )
