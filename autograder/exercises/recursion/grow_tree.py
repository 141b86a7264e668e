from numpy.random import Generator

from autograder.checking import Case, Exercise, case
from autograder.exercises.grown_trees import GROWING_MISTAKES, tree_fault
from autograder.exercises.recursion.given_tables import (
    ALIKE,
    CLOSE_CALL,
    CUT_TWICE,
    NUMBER_WINS,
    ONE_NUMBER,
    ONE_TEXT,
    SHARED_QUESTION,
    TEXT_WINS,
    UNEVEN,
    XOR,
    XOR_AND_CONSTANT,
)
from autograder.exercises.tables import random_table, table
from dtree_ref import grow_tree

_ROWS = 7


def _any_table(rng: Generator) -> Case:
    X, y = random_table(rng, _ROWS, text=1, numbers=1)
    # With a column of distinct numbers, a mixed node always has a question that gains.
    X.insert(int(rng.integers(3)), "height", rng.permutation(3 * _ROWS)[: len(y)])
    return case(X, y)


EXERCISE = Exercise(
    name="grow_tree",
    right=lambda X, y: grow_tree(X, y),
    # Running ends at the first case that never ends, so each adds one new way to do that.
    examples=[
        case(*table(["pass", "pass"], hours=[1, 4])),
        *(case(*t) for t in (ONE_NUMBER, ONE_TEXT, TEXT_WINS, CUT_TWICE, UNEVEN)),
        *(case(*t) for t in (NUMBER_WINS, SHARED_QUESTION, CLOSE_CALL)),
    ],
    edge_cases=[
        case(*XOR, note="the first question gains nothing"),
        case(*XOR_AND_CONSTANT, note="no first question gains, and one column does not vary"),
        case(*ALIKE, note="rows that are alike but have different labels"),
        case(
            *table(["no", "yes", "yes", "no", "no"], hours=[1, 1, 1, 6, 6]),
            note="a branch whose rows are alike but have different labels",
        ),
        case(
            *table(["yes", "no"], wind=["weak", "weak"]),
            note="rows that are alike, with labels that tie",
        ),
    ],
    generate=_any_table,
    generated=3,
    accept=lambda args, tree, right: tree_fault(args[0], args[1], tree, right),
    mistakes=GROWING_MISTAKES,
    hints=[
        "A stump gives up on each branch and puts a leaf there. But a branch's rows are a table "
        "too, and you are writing the function that turns any table into a tree.",
        "First the two base cases, each returning a leaf: the labels are all the same, or "
        "`best_question` gives None. Then go on as in your stump, but grow a tree for each branch.",
        "The call for a branch needs that branch's part of both arguments. Pick from the table "
        "with `.iloc` and from the labels with square brackets, using the same positions.",
    ],
)
