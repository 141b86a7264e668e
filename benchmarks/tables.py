"""The tables that the benchmarks use. Each is made from a fixed seed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.datasets import load_digits, make_classification
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

from dtree_ref import load

Data = tuple[Any, np.ndarray]


@dataclass(frozen=True)
class Shape:
    about: str
    make: Callable[[], Data]
    n_trees: int  # Fewer on the large tables, so that a whole run takes minutes.


def floats(
    n_rows: int, n_features: int, n_classes: int = 2, shares: list[float] | None = None
) -> Data:
    return make_classification(
        n_rows,
        n_features,
        n_informative=min(n_features // 2, 30),
        n_classes=n_classes,
        weights=shares,
        flip_y=0.05 * min(shares or [1]),
        random_state=0,
    )


def small_integers(n_rows: int, n_features: int, n_classes: int, n_values: int) -> Data:
    X, y = floats(n_rows, n_features, n_classes)
    edges = np.quantile(X[:1000], np.linspace(0, 1, n_values + 1)[1:-1])
    return np.digitize(X, edges).astype(float), y


def sparse(n_rows: int, n_features: int, share: float, *, flags: bool = False) -> Data:
    """Zeros but for this share of the cells, and labels that depend a little on every feature."""
    rng = np.random.default_rng(0)
    filled = rng.random((n_rows, n_features)) < share
    X = filled * (1.0 if flags else rng.random(filled.shape))
    signal = X @ rng.normal(size=n_features)
    return X, signal + rng.normal(0, 0.3 * signal.std(), n_rows) > np.median(signal)


def word_counts(n_rows: int, n_words: int, n_classes: int) -> Data:
    """A few words are common and most are rare, at rates that differ by class."""
    rng = np.random.default_rng(0)
    rates = 0.5 / np.arange(1, n_words + 1) ** 0.7 * rng.lognormal(0, 0.7, (n_classes, n_words))
    y = rng.integers(n_classes, size=n_rows)
    return rng.poisson(rates[y]).astype(float), y


def with_blanks(n_rows: int, n_features: int) -> Data:
    X, y = floats(n_rows, n_features)
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    return X, y


def shifted_digits() -> Data:
    """scikit-learn's 1,797 digits, and copies moved by one pixel in each direction."""
    images, y = (digits := load_digits()).images, digits.target
    moves = [(0, 1), (1, 1), (-1, 1), (1, 2), (-1, 2)]
    X = np.concatenate([np.roll(images, step, axis) for step, axis in moves])
    return X.reshape(len(X), -1), np.tile(y, len(moves))


def census_as_numbers(encoder: Any) -> Data:
    X, y = load("census")
    return encode_text(encoder).fit_transform(X).astype(float), y


def encode_text(encoder: Any) -> ColumnTransformer:
    text = make_column_selector(dtype_exclude="number")
    return ColumnTransformer([("text", encoder, text)], remainder="passthrough", sparse_threshold=0)


SHAPES = {
    "small": Shape("5,000 × 20 floats", partial(floats, 5_000, 20), 50),
    "medium": Shape("50,000 × 20 floats", partial(floats, 50_000, 20), 10),
    "tall": Shape("500,000 × 8 floats", partial(floats, 500_000, 8), 2),
    "wide": Shape("5,000 × 400 floats", partial(floats, 5_000, 400), 20),
    "classes": Shape("20,000 × 20 floats, 20 classes", partial(floats, 20_000, 20, 20), 10),
    "letters": Shape(
        "20,000 × 16, 16 values, 26 classes", partial(small_integers, 20_000, 16, 26, 16), 20
    ),
    "ratings": Shape("200,000 × 20, 5 values", partial(small_integers, 200_000, 20, 2, 5), 6),
    "survey": Shape("5,000 × 20, 5 values", partial(small_integers, 5_000, 20, 2, 5), 100),
    "narrow": Shape("5,000 × 8, 4 values", partial(small_integers, 5_000, 8, 2, 4), 50),
    "fifty": Shape(
        "10,000 × 16, 3 values, 50 classes", partial(small_integers, 10_000, 16, 50, 3), 20
    ),
    "uneven": Shape(
        "50,000 × 20 floats, 1% in one class", partial(floats, 50_000, 20, 2, [0.99, 0.01]), 10
    ),
    "sparse": Shape("20,000 × 100 floats, 95% zeros", partial(sparse, 20_000, 100, 0.05), 10),
    "baskets": Shape(
        "20,000 × 200 flags, 98% zeros", partial(sparse, 20_000, 200, 0.02, flags=True), 10
    ),
    "words": Shape("6,000 × 1,000 counts, 4 classes", partial(word_counts, 6_000, 1_000, 4), 10),
    "flags": Shape("50,000 × 100, 2 values", partial(small_integers, 50_000, 100, 2, 2), 10),
    "digits": Shape("8,985 × 64 pixels, 10 classes", shifted_digits, 30),
    "blanks": Shape("30,000 × 20 floats, 10% blank", partial(with_blanks, 30_000, 20), 10),
    "census": Shape("48,842 × 14 text and numbers", partial(load, "census"), 20),
    "coded": Shape("census, text as integers", partial(census_as_numbers, OrdinalEncoder()), 20),
    "one-hot": Shape("census, 108 columns", partial(census_as_numbers, OneHotEncoder()), 10),
}
