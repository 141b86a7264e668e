from collections.abc import Sequence
from functools import partial
from operator import gt, le, lt
from typing import Any

import numpy as np
import pandas as pd

from autograder.checking import Exercise, Fault, Mistake, Trial, every_failure, same
from autograder.exercises.group_symptoms import raises
from autograder.exercises.overfitting.branches import (
    NO_ROWS,
    ROOMS,
    STUMP,
    TWO_LEVELS,
    cut_at,
    grown_and_validated,
    leaf,
    right_rows,
    validation,
)
from autograder.exercises.overfitting.wrong_pruning import (
    Pruner,
    against_whole_tree,
    childrens_majority,
    first_childs_label,
    has_only_leaves,
    prunes_like,
    tidied,
    validation_label,
)
from dtree_ref import Node, describe_branch, prune, split_rows

Path = tuple[Any, ...]


def _accept(args: tuple[Any, ...], returned: Node, expected: Node) -> Fault | None:
    if (found := _first_difference(tidied(returned), tidied(expected), ())) is None:
        return None
    path, theirs = found
    node, X, y = args
    rows, answers = np.arange(len(y)), []
    for key in path:
        rows = rows[split_rows(X.iloc[rows], node.feature, node.threshold).get(key, [])]
        answers.append(describe_branch(node, key))
        node = node.branches[key]
    place = f"the one where {' and '.join(answers)}" if path else "the root"
    reached = (
        f"The validation rows at positions {rows.tolist()} reach it, labelled {y[rows].tolist()}."
        if len(rows)
        else "No validation row reaches it."
    )
    why = (
        f"The first wrong node is {place}. {reached} {_ruling(theirs, node, X.iloc[rows], y[rows])}"
    )
    return Fault(why, picture=partial(_side_by_side, returned, expected, path))


def _first_difference(theirs: Any, right: Node, path: Path) -> tuple[Path, Any] | None:
    if not isinstance(theirs, Node) or theirs.branches.keys() != right.branches.keys():
        return path, theirs
    if not all(
        same(getattr(theirs, p), getattr(right, p)) for p in ("label", "feature", "threshold")
    ):
        return path, theirs
    below = (
        _first_difference(theirs.branches[key], child, (*path, key))
        for key, child in right.branches.items()
    )
    return next(filter(None, below), None)


def _ruling(theirs: Any, node: Node, X: pd.DataFrame, y: np.ndarray) -> str:
    """What should have become of a node of the original tree, and why."""
    if not isinstance(theirs, Node):
        return "It should be a Node."
    kept = Pruner(may_cut=lambda before, after: before is not node)(node, X, y)
    as_leaf, as_question = right_rows(Node(node.label), X, y), right_rows(kept, X, y)
    if bool(theirs.branches) == (as_question > as_leaf) or not node.branches:
        if not same(theirs.label, node.label):
            return f"It should still have the label {node.label!r}."
        return "It should have the same question and branches as in the given tree."
    return (
        f"A leaf {node.label!r} gets {as_leaf} of them right, and the question, with its branches "
        f"pruned, gets {as_question}. So it should "
        + ("keep its question." if as_question > as_leaf else "become a leaf.")
    )


def _side_by_side(theirs: Node, right: Node, path: Path) -> Any:
    from dtree_ref.figures import draw_trees

    return draw_trees({"Your tree": theirs, "The right tree": right}, path)


def _branches_left_on(trials: Sequence[Trial]) -> bool:
    def closed(node: Node) -> Node:
        below = {key: closed(child) for key, child in node.branches.items() if node.feature}
        return Node(node.label, node.feature, node.threshold, below)

    return all(same(tidied(closed(t.returned)), t.expected) for t in trials) and not any(
        trial.outcome.changed for trial in trials
    )


_UNREACHED = "no validation row goes down one branch"
_UNSEEN = "a category that the tree has no branch for"
_BOTH_SIDES = cut_at(
    "study",
    4.5,
    cut_at("sleep", 8.5, leaf(0, 4), leaf(1)),
    cut_at("sleep", 5.5, leaf(0), leaf(1, 3)),
)
_FLAT_BELOW = cut_at("study", 4.5, leaf(0, 5), cut_at("sleep", 6.5, leaf(0), leaf(1, 2)))

EXERCISE = Exercise(
    name="prune",
    right=prune,
    examples=[
        validation(STUMP, ["fail", "pass"], study=[2, 6]),
        validation(STUMP, ["pass", "pass"], study=[2, 6]),
        validation(STUMP, ["fail", "pass", "pass"], study=[1, 2, 6]),
        validation(STUMP, ["fail", "fail", "fail"], study=[2, 6, 7]),
        validation(STUMP, ["fail", "pass", "fail"], study=[1, 2, 6]),
        validation(ROOMS, [3, 7, 12], room=["hall", "home", "lab"]),
        validation(ROOMS, [3, 7, 7], room=["hall", "home", "lab"]),
        validation(TWO_LEVELS, ["fail", "pass", "pass"], study=[2, 6, 7], sleep=[8, 5, 8]),
        # The root is worth keeping only once the question below it has gone.
        validation(_FLAT_BELOW, [0, 1, 1, 0], study=[2, 6, 7, 8], sleep=[8, 5, 6, 8]),
        # The lower question beats its own leaf, and the root goes all the same.
        validation(_FLAT_BELOW, [0, 0, 0], study=[2, 6, 7], sleep=[8, 5, 8]),
        validation(_BOTH_SIDES, [0, 0, 1, 1], study=[1, 2, 6, 7], sleep=[5, 9, 4, 9]),
        validation(_BOTH_SIDES, [0, 1, 1, 1, 0], study=[1, 2, 6, 7, 8], sleep=[5, 9, 4, 9, 7]),
        validation(_BOTH_SIDES, [1, 0, 0, 1, 1], study=[1, 2, 6, 7, 8], sleep=[5, 9, 4, 9, 7]),
    ],
    edge_cases=[
        validation(STUMP, ["fail", "fail"], _UNREACHED, study=[1, 2]),
        validation(_BOTH_SIDES, [1, 1], _UNREACHED, study=[6, 7], sleep=[4, 9]),
        validation(ROOMS, [3, 7, 12, 7], _UNSEEN, room=["hall", "home", "lab", "bus"]),
        validation(leaf("pass"), ["fail"], "a tree that is a single leaf", study=[2]),
        NO_ROWS,
    ],
    generate=grown_and_validated,
    generated=4,
    accept=_accept,
    mistakes=[
        Mistake(
            "argument_changed",
            "You cut the tree that you were given, so the caller loses the full tree. Build new "
            "Nodes, each with a new dict of branches: a shallow copy still shares the old dict.",
            when=every_failure(lambda trial: trial.outcome.changed == "tree"),
        ),
        Mistake(
            "tie_kept",
            "You keep a question that does only as well as a leaf would. A tie prunes.",
            when=prunes_like(Pruner(wins=gt)),
        ),
        Mistake(
            "worse_wins",
            "You cut the questions that help, and keep those that do harm. Check which way round "
            "your test is.",
            when=prunes_like(Pruner(wins=lt), Pruner(wins=le)),
        ),
        Mistake(
            "top_down",
            "You judge a question with its branches still unpruned, so a good question is lost "
            "for the faults of one below it. Prune the branches first, and judge the result.",
            when=prunes_like(Pruner(judges_unpruned=True)),
        ),
        Mistake(
            "pruned_branches_unused",
            "Your tree comes back whole or as one leaf: no cut below the root reaches the result. "
            "Each branch needs pruning too, and what comes back must go into the node you return.",
            when=prunes_like(Pruner(keeps_unpruned=True), Pruner(branches_pruned=0)),
        ),
        Mistake(
            "never_prunes",
            "Your tree comes back uncut, as it would if it were judged on its training rows, "
            "where every question helps. Is the test made on X and y, and is its leaf returned?",
            when=prunes_like(lambda tree, X, y: tree),
        ),
        Mistake(
            "always_prunes",
            "You always return a single leaf. Does the node that you test still have its "
            "question and its branches, and is that node returned when it wins?",
            when=prunes_like(lambda tree, X, y: Node(tree.label)),
        ),
        Mistake(
            "label_from_validation",
            "Your new leaves take the majority of the validation rows. Those rows only judge. A "
            "node keeps the label that it got in training.",
            when=prunes_like(
                Pruner(given_label=validation_label),
                Pruner(tried_label=validation_label, given_label=validation_label),
                Pruner(tried_label=validation_label),
            ),
        ),
        Mistake(
            "first_childs_label",
            "Your new leaves take the label of the node's first branch, which may hold few of "
            "its rows. The node has a label of its own.",
            when=prunes_like(
                Pruner(given_label=first_childs_label),
                Pruner(tried_label=first_childs_label, given_label=first_childs_label),
            ),
        ),
        Mistake(
            "childrens_vote",
            "Your new leaves take a vote among the branches, however few rows each had. The node "
            "already holds the majority of all its training rows.",
            when=prunes_like(
                Pruner(given_label=childrens_majority),
                Pruner(tried_label=childrens_majority, given_label=childrens_majority),
            ),
        ),
        Mistake(
            "rows_not_shared_out",
            "You judge every node on all the validation rows. A branch should get only the rows "
            "that answer the question its way.",
            when=prunes_like(Pruner(shares_out_rows=False)),
        ),
        Mistake(
            "local_against_global",
            "You compare a leaf on its own rows with the whole tree on all the rows. Both sides "
            "of the contest must be marked on the same rows: those that reach the node.",
            when=prunes_like(*(partial(against_whole_tree, errors=e) for e in (True, False))),
        ),
        Mistake(
            "lowest_questions_only",
            "You only cut a question whose branches are all leaves. Any question can lose to a "
            "leaf, however much is left beneath it.",
            when=prunes_like(
                Pruner(may_cut=lambda before, after: has_only_leaves(before)),
                Pruner(may_cut=lambda before, after: has_only_leaves(after)),
            ),
        ),
        Mistake(
            "decided_too_soon",
            "You settle a node after dealing with only its first branch. Is the test, or a "
            "`return`, inside the loop over the branches?",
            when=prunes_like(
                Pruner(branches_pruned=1),
                Pruner(branches_pruned=1, drops_the_rest=True),
                Pruner(cuts_midway=True),
            ),
        ),
        Mistake(
            "branches_left_on",
            "You take the question off the right nodes, but leave their branches. It is having "
            "no branches that makes a node a leaf.",
            when=_branches_left_on,
        ),
        Mistake(
            "index_not_position",
            "Yours goes wrong when the table's index is not 0, 1, 2 and so on. `split_rows` gives "
            "positions: `.loc` looks up index labels, and `.iloc` positions.",
            when=every_failure(
                lambda trial: (
                    not trial.args[1].index.is_monotonic_increasing
                    and (trial.outcome.error == "KeyError" or ".loc" in trial.outcome.place)
                )
            ),
        ),
        Mistake(
            "rows_as_columns",
            "Square brackets straight after a DataFrame pick columns. To pick rows by their "
            "positions, use `.iloc`.",
            when=raises("KeyError: .*columns"),
        ),
        Mistake(
            "no_base_case",
            "You try to split the rows at a leaf, which has no question. A leaf has nothing to "
            "prune: deal with it first.",
            when=every_failure(lambda trial: "asks about None" in trial.outcome.error_text),
        ),
        Mistake(
            "unseen_category",
            "A validation row has a category that this node has no branch for. Go through the "
            "tree's branches, and look up the rows for each, not the other way about.",
            when=every_failure(lambda trial: trial.case.note == _UNSEEN),
        ),
        Mistake(
            "no_rows_reach",
            "Yours goes wrong when no validation row goes down a branch. `split_rows` leaves "
            "such a branch out, and no rows have no accuracy. The branch must stay, pruned with "
            "no rows: 0 right against 0 right is a tie.",
            when=lambda trials: (
                all(trial.case.edge for trial in trials if trial.fault)
                and any(t.fault and t.case.note in (_UNREACHED, NO_ROWS.note) for t in trials)
            ),
        ),
    ],
    hints=[
        "Trust `prune` to deal with each branch. Then only one decision is left: does this node's "
        "question stay?",
        "A leaf is returned as it is. Otherwise share out the rows, prune each branch with its "
        "own rows, and put the results in a new Node. Test that new Node, and return it or a leaf.",
        "Loop over the tree's branches, since `split_rows` leaves out any that no row takes. A "
        "dict's `.get(key, [])` gives no rows for those.",
    ],
)
