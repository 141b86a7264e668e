from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from autograder.checking import Case, Exercise, Mistake, case, gives
from dtree_ref import accuracy, grow_tree, k_folds, predict

Folds = list[tuple[np.ndarray, np.ndarray]]
TRAINING, VALIDATION, EVERY_ROW = range(3)


def _fold_scores(
    X: pd.DataFrame, y: np.ndarray, folds: Folds, depth: int | None, grown_on: int, scored_on: int
) -> list[float]:
    scores = []
    for fold in folds:
        parts = (*fold, np.arange(len(y)))
        tree = grow_tree(X.iloc[parts[grown_on]], y[parts[grown_on]], max_depth=depth)
        scores.append(accuracy(y[parts[scored_on]], predict(tree, X.iloc[parts[scored_on]])))
    return scores


def cross_validate(X: pd.DataFrame, y: np.ndarray, folds: Folds, max_depth: int | None) -> float:
    return _version(X, y, folds, max_depth)


def _version(
    X: pd.DataFrame,
    y: np.ndarray,
    folds: Folds,
    max_depth: int | None,
    grown_on: int = TRAINING,
    scored_on: int = VALIDATION,
    combine: Callable[[list[float]], Any] = np.mean,
) -> Any:
    return combine(_fold_scores(X, y, folds, max_depth, grown_on, scored_on))


def _pooled(X: pd.DataFrame, y: np.ndarray, folds: Folds, max_depth: int | None) -> float:
    sizes = [len(validation) for _, validation in folds]
    return _version(X, y, folds, max_depth, combine=partial(np.average, weights=sizes))


def _by_index(X: pd.DataFrame, y: np.ndarray, folds: Folds, max_depth: int | None) -> float:
    return cross_validate(X.sort_index(), y, folds, max_depth)


def _at_depth(fixed: int | None) -> Callable[..., float]:
    return lambda X, y, folds, max_depth: cross_validate(X, y, folds, fixed)


def _example(labels: list[Any], k: int, depth: int | None, index: list[int] | None = None) -> Case:
    X, rows = pd.DataFrame({"study": range(1, len(labels) + 1)}, index), np.arange(len(labels))
    folds = [(rows[rows % k != turn], rows[turn::k]) for turn in range(k)]
    return case(X, np.array(labels), folds, depth)


def _rooms() -> Case:
    """Only the second column, of text, matters. Rows repeat, and the folds are lists."""
    X = pd.DataFrame({"study": 5, "room": ["hall"] * 6 + ["lab"] * 4})
    turns = [[0, 1, 2], [3, 4, 6], [5, 7], [8, 9]]
    folds = [([row for row in range(10) if row not in turn], turn) for turn in turns]
    return case(X, np.array([1, 1, 0, 1, 1, 0, 0, 0, 0, 0]), folds, 1)


def _generate(rng: np.random.Generator) -> Case:
    n = int(rng.choice([10, 11, 13]))
    X = pd.DataFrame({"study": rng.permutation(n)}, index=rng.permutation(n))
    passed = (X["study"].to_numpy() >= n / 2) != (rng.random(n) < 0.25)
    return case(X, np.where(passed, "pass", "fail"), k_folds(n, 3, rng), int(rng.integers(1, 3)))


EXERCISE = Exercise(
    name="cross_validate",
    right=cross_validate,
    examples=[
        _example(["fail", "fail", "fail", "pass", "pass"], 2, 1),
        _example(["fail", "pass", "fail", "fail", "pass", "pass", "pass"], 3, 0),
        _example([0, 0, 0, 1, 1, 1, 0, 0], 3, 2),
        _example([0, 0, 1, 1] * 4, 2, None),
        _example([3, 3, 3, 7, 7, 12, 12], 3, 1, index=[4, 0, 6, 2, 5, 1, 3]),
        _rooms(),
    ],
    generate=_generate,
    generated=2,
    mistakes=[
        Mistake(
            "scored_on_training",
            "You score each tree on the rows that it grew from, which rewards memory. Each pair "
            "has a second part for the scoring.",
            like=partial(_version, scored_on=TRAINING),
        ),
        Mistake(
            "grown_on_everything",
            "Your tree grows from the whole table, so it has already seen the rows that it is "
            "scored on. Each fold needs a new tree, from that fold's training rows alone.",
            like=partial(_version, grown_on=EVERY_ROW),
        ),
        Mistake(
            "scored_on_everything",
            "You score each tree on the whole table, most of which it has seen. Only the fold's "
            "validation rows are new to it.",
            like=partial(_version, scored_on=EVERY_ROW),
        ),
        Mistake(
            "grown_on_validation",
            "You grow each tree from the very rows that you score it on. It should grow from the "
            "first part of the pair.",
            like=partial(_version, grown_on=VALIDATION),
        ),
        Mistake(
            "swapped",
            "You grow from the validation rows and score on the training rows. In each pair the "
            "training rows come first.",
            like=partial(_version, grown_on=VALIDATION, scored_on=TRAINING),
        ),
        Mistake(
            "first_fold_only",
            "You return the first fold's score. Is the `return` inside the loop?",
            like=partial(_version, combine=lambda scores: scores[0]),
        ),
        Mistake(
            "last_fold_only",
            "You return the last fold's score. Each pass of the loop seems to replace what the "
            "earlier ones found.",
            like=partial(_version, combine=lambda scores: scores[-1]),
        ),
        Mistake(
            "best_fold",
            "You return the best fold's score, which is the luckiest. The mean is the fair one.",
            like=partial(_version, combine=max),
        ),
        Mistake(
            "summed",
            "You add up the folds' scores, and stop one step short of their mean.",
            like=partial(_version, combine=sum),
        ),
        Mistake(
            "scores_returned",
            "You return every fold's score. They are right: now make one number of them.",
            like=partial(_version, combine=list),
        ),
        Mistake(
            "pooled",
            "You count the right rows over all the folds together. That is a fair measure too, "
            "but the task asks for the plain mean of the folds' accuracies.",
            like=_pooled,
        ),
        Mistake(
            "depth_ignored",
            "Your trees grow alike whatever `max_depth` is. Pass it on to the grower.",
            when=gives(*map(_at_depth, (None, 1, 2, 3))),
        ),
        Mistake(
            "index_not_position",
            "Yours goes wrong when the table's index is not 0, 1, 2 and so on. The folds hold "
            "positions: `.loc` looks up index labels, and `.iloc` positions.",
            like=_by_index,
        ),
        Mistake(
            "wrong_divisor",
            "Your scores are right, but you divide their sum by the wrong number. There is one "
            "score for each fold, and there can be any number of folds.",
            when=gives(
                lambda X, y, folds, depth: _version(X, y, folds, depth, combine=sum) / len(y),
                partial(_version, combine=lambda scores: sum(scores) / 5),
                partial(_version, combine=lambda scores: sum(scores) / (len(scores) - 1)),
            ),
        ),
    ],
    hints=[
        "Each pair in `folds` is an experiment: grow on its first part, score on its second.",
        "For each pair, grow a tree from the training rows, predict the validation rows, and keep "
        "the accuracy. After the loop, take the mean.",
        "Pick the same positions from the table and from the labels: `.iloc[rows]` for the table, "
        "and plain `[rows]` for the array.",
    ],
)
