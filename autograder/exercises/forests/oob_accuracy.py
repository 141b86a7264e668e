from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from autograder.checking import (
    Case,
    Exercise,
    Mistake,
    Trials,
    case,
    every_failure,
    gives,
    raises,
    same,
)
from autograder.exercises.forests.ballots import (
    TIE,
    TIE_BROKEN_OTHERWISE,
    saying,
    scattered_votes,
    students,
    stump,
)
from dtree_ref import Node, majority, oob_accuracy, predict

Samples = list[np.ndarray]
Voters = Callable[[Samples, int], np.ndarray]  # to a (trees, rows) array of numbers of votes
_UNVOTED = "a row that every tree has seen"
_FULL_BAG = "a tree that has seen every row"


def _out_of_bag(samples: Samples, n: int) -> np.ndarray:
    return np.array([~np.isin(np.arange(n), sample) for sample in samples])


def _version(
    trees: list[Node],
    samples: Samples,
    X: pd.DataFrame,
    y: np.ndarray,
    voters: Voters = _out_of_bag,
    winner: Callable[[np.ndarray], Any] = majority,
    unvoted: list[bool] | None = None,
    combine: Callable[[list[bool]], Any] = np.mean,
) -> float:
    said, votes = np.array([predict(tree, X) for tree in trees]), voters(samples, len(y))
    marks: list[bool] = []
    for row, label in enumerate(y):
        labels = np.repeat(said[:, row], votes[:, row])
        marks += [winner(labels) == label] if len(labels) else unvoted or []
    return combine(marks)


def _mean_share_of_votes(
    trees: list[Node], samples: Samples, X: pd.DataFrame, y: np.ndarray
) -> float:
    votes = _out_of_bag(samples, len(y))
    right = votes & (np.array([predict(tree, X) for tree in trees]) == y)
    return float(np.nanmean(right.sum(axis=0) / votes.sum(axis=0)))


def _tree_marks(trees: list[Node], samples: Samples, X: pd.DataFrame, y: np.ndarray) -> Samples:
    left_out = zip(trees, _out_of_bag(samples, len(y)), strict=True)
    return [(predict(tree, X) == y)[rows] for tree, rows in left_out if rows.any()]


def _by_place_left_out(
    trees: list[Node], samples: Samples, X: pd.DataFrame, y: np.ndarray, when_stored: bool
) -> float:
    """A row's place among those left out is taken for its position, to read or to store a vote."""
    votes = defaultdict(list)
    for tree, left_out in zip(trees, _out_of_bag(samples, len(y)), strict=True):
        said = predict(tree, X)
        for place, row in enumerate(np.flatnonzero(left_out)):
            votes[place if when_stored else row].append(said[row if when_stored else place])
    return float(np.mean([majority(labels) == y[row] for row, labels in votes.items()]))


def _mirrored(samples: Samples, n: int) -> np.ndarray:
    return np.array([np.bincount(~sample % n, minlength=n) for sample in samples])


def _nothing_scored(trials: Trials) -> bool:
    return all(
        trial.outcome.error == "ZeroDivisionError"
        or "There are no rows" in trial.outcome.error_text
        or same(trial.returned, float("nan"))
        or same(trial.returned, 0)
        for trial in trials
    )


def _trips_on_unvoted(trials: Trials) -> bool:
    notes = {trial.case.note for trial in trials if trial.fault}
    return _UNVOTED in notes and notes <= {_UNVOTED, TIE}


def _forest(trees: list[Node], samples: list[list[int]], labels: list[Any], note: str = "") -> Case:
    rows = [np.array(sample) for sample in samples]
    return case(trees, rows, students(len(labels)), np.array(labels), note=note)


def _scattered() -> Case:
    trees, X = scattered_votes()
    samples = [np.full(3, 1) for _ in trees]
    return case([*trees, Node(3)], [*samples, np.array([0, 2, 2])], X, np.array([12, 7, 12]))


def _generate(rng: np.random.Generator) -> Case:
    """Each row is left out by one tree or by three, so every row has a vote and none is tied."""
    n, classes = 6, np.array([("fail", "pass"), (0, 1), (5, 7)][rng.integers(3)])
    left_out = np.zeros((5, n), dtype=bool)
    while not (left_out.any(axis=1) & ~left_out.all(axis=1)).all():
        left_out = np.array([rng.permutation(5) < rng.choice([1, 3]) for _ in range(n)]).T
    samples = [rng.permutation(np.resize(np.flatnonzero(~rows), n)) for rows in left_out]
    trees = [stump(rng.integers(1, n) + 0.5, *rng.permutation(classes).tolist()) for _ in samples]
    return case(trees, samples, students(n, rng.permutation(n)), rng.choice(classes, n))


_PASS, _FAIL = Node("pass"), Node("fail")

EXERCISE = Exercise(
    name="oob_accuracy",
    right=oob_accuracy,
    examples=[
        _forest([_PASS, _FAIL, _FAIL], [[0, 0, 1], [2, 1, 1], [2, 0, 0]], ["pass", "fail", "pass"]),
        # Each tree is wrong on a different row, and the vote is right on all three.
        _forest(
            [saying([0, 1, 1, 0]), saying([1, 0, 1, 0]), saying([1, 1, 0, 0]), Node(0)],
            [[3, 3, 3, 3], [3, 3, 3, 3], [3, 3, 3, 3], [0, 1, 2, 2]],
            [1, 1, 1, 0],
        ),
        _forest(
            [saying([3, 7, 7, 12]), saying([3, 12, 3, 3])],
            [[1, 0, 1, 0], [3, 2, 2, 3]],
            [3, 7, 7, 12],
        ),
        _scattered(),
    ],
    edge_cases=[
        _forest([_PASS], [[0, 0, 0]], ["fail", "pass", "fail"], _UNVOTED),
        _forest([_PASS], [[0, 1, 1]], ["pass", "fail", "pass"], _UNVOTED),
        _forest([_PASS], [[1, 0, 0]], ["fail", "fail", "pass"], _UNVOTED),
        _forest([_FAIL, _PASS, _PASS], [[1, 0], [0, 0], [1, 1]], ["pass", "pass"], _FULL_BAG),
        _forest([Node(16), Node(3), Node(16)], [[0, 0], [0, 0], [1, 1]], [16, 3], TIE),
        case(
            [saying([0, 1, 1]), Node(0)],
            [np.array([2, 2, 2]), np.array([0, 1, 1])],
            students(3, [4, 4, 1]),
            np.array([0, 1, 1]),
            note="numbers that repeat in the index",
        ),
    ],
    generate=_generate,
    generated=3,
    mistakes=[
        Mistake(
            "every_tree_votes",
            "Every tree votes on every row, so trees are marked on rows that they have learnt by "
            "heart. A tree may vote only on the rows missing from its own sample.",
            like=partial(_version, voters=lambda samples, n: np.ones((len(samples), n), bool)),
        ),
        Mistake(
            "in_bag_votes",
            "A tree votes on the rows that are in its sample. It should be just the opposite.",
            like=partial(_version, voters=lambda samples, n: ~_out_of_bag(samples, n)),
        ),
        Mistake(
            "mean_of_trees",
            "You score each tree alone and average the scores. That measures a typical tree, and "
            "misses what voting gains. Hold a vote for each row, then mark the winners.",
            like=lambda *args: np.mean([marks.mean() for marks in _tree_marks(*args)]),
        ),
        Mistake(
            "each_vote_marked",
            "You mark every single vote right or wrong. The forest gives one answer for each row: "
            "find the winner first, and mark that.",
            when=gives(
                lambda *args: np.concatenate(_tree_marks(*args)).mean(), _mean_share_of_votes
            ),
        ),
        Mistake(
            "position_by_position",
            "You treat row i as left out unless it is at place i of the sample. A row is in the "
            "bag if it is anywhere in the sample.",
            like=partial(_version, voters=lambda samples, n: np.array(samples) != np.arange(n)),
        ),
        Mistake(
            "bitwise_not",
            "Your trees vote on the rows that `~sample` picks. `~` flips a mask, but on positions "
            "it only counts from the other end. You have a function for the rows left out.",
            when=gives(*(partial(_version, voters=_mirrored, unvoted=u) for u in ([], [False]))),
        ),
        Mistake(
            "votes_misplaced",
            "Votes reach the wrong rows. The first row that a tree left out need not be row 0: "
            "are your predictions for the whole table, or for just those rows?",
            when=gives(*(partial(_by_place_left_out, when_stored=w) for w in (False, True))),
        ),
        Mistake(
            "count_not_share",
            "You return how many rows the vote gets right. An accuracy is a share.",
            like=partial(_version, combine=sum),
        ),
        Mistake(
            "last_vote_only",
            "Each row gets the label of the last tree that left it out. Keep all its votes.",
            like=partial(_version, winner=lambda labels: labels[-1]),
        ),
        Mistake(
            "first_vote_only",
            "Each row gets the label of the first tree that left it out. The later ones vote too.",
            like=partial(_version, winner=lambda labels: labels[0]),
        ),
        Mistake(
            "first_tree_only",
            "Your score is that of the first tree alone. Is the `return` inside the loop?",
            like=lambda trees, samples, X, y: oob_accuracy(trees[:1], samples[:1], X, y),
        ),
        Mistake(
            "last_tree_only",
            "Your score is that of the last tree alone. Are the votes emptied inside the loop?",
            like=lambda trees, samples, X, y: oob_accuracy(trees[-1:], samples[-1:], X, y),
        ),
        Mistake(
            "shared_ballot_box",
            "Every row gets the same winner, as if all shared one list of votes. `[[]] * n` is n "
            "references to a single list. Make a new list for each row.",
            like=lambda trees, samples, X, y: np.mean(
                y
                == majority(np.array([predict(t, X) for t in trees])[_out_of_bag(samples, len(y))])
            ),
        ),
        Mistake(
            "index_not_position",
            "Yours goes wrong when the table's index is not 0, 1, 2 and so on. Samples hold "
            "positions: `.loc` goes by index labels, and `.iloc` by positions.",
            like=lambda trees, samples, X, y: oob_accuracy(trees, samples, X.sort_index(), y),
        ),
        Mistake(
            "nothing_scored",
            "No row ever gets a vote. Ask whether a row is missing from this one tree's sample, "
            "not from all of them, nor whether it is an item of the list of them.",
            when=_nothing_scored,
        ),
        Mistake(
            "row_against_all_samples",
            "That line tests an array where Python needs one True or False. If it looks for a "
            "row in `samples`, that is the list of every tree's sample: use this tree's own.",
            when=raises("ValueError: .*truth value of an array with more"),
        ),
        Mistake(
            "unvoted_as_wrong",
            "A row that no tree may vote on counts against you. It should not count at all: "
            "divide by the number of rows that got a vote.",
            like=partial(_version, unvoted=[False]),
        ),
        Mistake(
            "unvoted_not_skipped",
            "A row that is in every sample has no votes, and so no winner. Leave it out of the "
            "score altogether, and its true label with it.",
            when=_trips_on_unvoted,
        ),
        Mistake(
            "nothing_left_out",
            "A sample can hold every row, and then its tree has no rows to vote on. Your code "
            "should pass over that tree.",
            when=every_failure(lambda trial: trial.case.note == _FULL_BAG),
        ),
        TIE_BROKEN_OTHERWISE,
        Mistake(
            "row_as_table",
            "`predict` takes a table, and you give it one row. Predict the whole table once for "
            "each tree, and pick from the result by position.",
            when=raises("X must be a table"),
        ),
    ],
    hints=[
        "Each row has its own small forest: the trees that never saw it.",
        "Keep a list of votes for each row. Go through the trees with their samples, and add "
        "each tree's prediction to the lists of the rows that it left out. Then mark the winner "
        "of every list that is not empty.",
        "`zip(trees, samples)` pairs each tree with its sample. If you predict the whole table, "
        "a row's position also finds its prediction.",
    ],
)
