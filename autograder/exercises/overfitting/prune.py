from collections.abc import Callable
from functools import partial
from operator import gt, le, lt
from typing import Any

from autograder.checking import (
    Exercise,
    Mistake,
    Symptom,
    Trials,
    case,
    every_failure,
    only_raises,
    raises,
    same,
)
from autograder.exercises.overfitting.branches import (
    NO_ROWS,
    ON_THRESHOLD,
    REPEATED_ROWS,
    ROOMS,
    STUMP,
    TWO_LEVELS,
    ask,
    cut_at,
    grown_and_validated,
    leaf,
    validation,
)
from autograder.exercises.overfitting.pruning_faults import pruning_fault
from autograder.exercises.overfitting.wrong_pruning import (
    MEASURES,
    Pruner,
    against_whole_tree,
    childrens_majority,
    first_childs_label,
    has_only_leaves,
    prunes_like,
    relabelled_then_pruned,
    tidied,
    validation_label,
)
from autograder.exercises.tables import table
from dtree_ref import Node, prune


def _branches_left_on(trials: Trials) -> bool:
    def closed(node: Node) -> Node:
        below = {key: closed(child) for key, child in node.branches.items() if node.feature}
        return Node(node.label, node.feature, node.threshold, below)

    # A parent that sends rows through such a node crashes.
    finished = [trial for trial in trials if trial.outcome.finished]
    return any(trial.fault for trial in finished) and all(
        same(tidied(closed(t.returned)), t.expected) and not t.outcome.changed for t in finished
    )


def _on_a_stump(kept: bool, result: Callable[[Node], Any]) -> Symptom:
    """What comes back whenever a lone question is kept, or cut. Larger trees may then crash."""

    def when(trials: Trials) -> bool:
        stumps = [t for t in trials if t.args[0] is STUMP and bool(t.expected.branches) == kept]
        return all(t.outcome.finished and same(t.returned, result(STUMP)) for t in stumps)

    return when


_UNREACHED = "no validation row goes down one branch"
_UNSEEN = "a category that the tree has no branch for"
_BOTH_SIDES = cut_at(
    "study",
    4.5,
    cut_at("sleep", 8.5, leaf(0, 4), leaf(1)),
    cut_at("sleep", 5.5, leaf(0), leaf(1, 3)),
)
_FOUR_ROOMS = ask("room", None, ROOMS.branches | {"park": cut_at("study", 4.5, leaf(3), leaf(7))})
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
        REPEATED_ROWS,
    ],
    edge_cases=[
        validation(STUMP, ["fail", "fail"], _UNREACHED, study=[1, 2]),
        validation(_BOTH_SIDES, [1, 1], _UNREACHED, study=[6, 7], sleep=[4, 9]),
        validation(_FOUR_ROOMS, [3, 7], _UNREACHED, room=["hall", "home"], study=[2, 6]),
        validation(ROOMS, [3, 7, 12, 7], _UNSEEN, room=["hall", "home", "lab", "bus"]),
        validation(leaf("pass"), ["fail"], "a tree that is a single leaf", study=[2]),
        NO_ROWS,
        ON_THRESHOLD,
        case(
            TWO_LEVELS,
            *table(["fail", "pass", "fail"], [4, 4, 1], study=[2, 6, 7], sleep=[8, 8, 5]),
            note="numbers that repeat in the index",
        ),
    ],
    generate=grown_and_validated,
    generated=4,
    accept=pruning_fault,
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
                relabelled_then_pruned,
            ),
        ),
        Mistake(
            "first_childs_label",
            "A node that is cut takes after its first branch, which may hold few of its rows. It "
            "should become a leaf with its own label.",
            when=prunes_like(
                Pruner(given_label=first_childs_label),
                Pruner(promotes_first=True),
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
            when=prunes_like(
                *(
                    partial(against_whole_tree, measure=measure, as_cut_so_far=as_cut)
                    for measure in MEASURES
                    for as_cut in (False, True)
                )
            ),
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
            "labels_not_split",
            "`X` and `y` have stopped matching: one was cut down to a branch's rows and the other "
            "was not. Take the same positions from both.",
            when=only_raises(r"ValueError: operands could not be broadcast"),
        ),
        Mistake(
            "bare_label",
            "Where a leaf belongs, you give the label by itself. A leaf is a Node too.",
            when=_on_a_stump(kept=False, result=lambda tree: tree.label),
        ),
        Mistake(
            "kept_node_not_returned",
            "When a question stays, you return None. That way through your function needs a "
            "`return` too.",
            when=_on_a_stump(kept=True, result=lambda tree: None),
        ),
        Mistake(
            "no_base_case",
            "You try to split the rows at a leaf, which has no question. A leaf has nothing to "
            "prune: deal with it first.",
            when=raises("asks about None|KeyError: None"),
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
            "such a branch out, but it must stay, with its own label, and be pruned like any "
            "other. With no rows an accuracy cannot be worked out, but 0 right against 0 is a tie.",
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
