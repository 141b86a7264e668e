from itertools import pairwise

from autograder.checking import Exercise, Mistake, Trials
from autograder.exercises.recursion.given_trees import SHAPES, VISITING_SLIPS, any_tree
from dtree_ref import Node, count_leaves
from dtree_ref.node import walk


def _keeps_counting(trials: Trials) -> bool:
    """A wrong case may be run twice, and so add its leaves twice."""
    steps = list(pairwise(trials))
    return len(steps) > 2 and all(b.returned - a.returned >= b.expected for a, b in steps)


def _stopping_at_text(tree: Node) -> int:
    return 1 if tree.threshold is None else sum(map(_stopping_at_text, tree.branches.values()))


def _two_branches(tree: Node) -> int:
    return sum(map(_two_branches, list(tree.branches.values())[:2])) or 1


def _leaves_just_below(tree: Node) -> int:
    return sum(not child.branches for child in tree.branches.values()) if tree.branches else 1


EXERCISE = Exercise(
    name="count_leaves",
    right=count_leaves,
    examples=SHAPES,
    generate=any_tree,
    generated=6,
    mistakes=[
        Mistake(
            "all_nodes",
            "You count every node, those that ask questions too. A question adds nothing of its "
            "own: its leaves are just those of its branches.",
            like=lambda tree: len(walk(tree)),
        ),
        Mistake(
            "questions_counted",
            "You count the nodes that ask questions, and not the leaves. Which kind of node "
            "should be worth 1?",
            like=lambda tree: len(walk(tree)) - count_leaves(tree),
        ),
        Mistake(
            "branches_counted",
            "You count every branch, including those that lead to another question. Only the "
            "nodes at the very ends count.",
            like=lambda tree: len(walk(tree)) - 1,
        ),
        Mistake(
            "one_added_per_branch",
            "You add 1 for each branch, on top of the leaves that it holds. The base case has "
            "counted those already, so there is nothing more to add.",
            like=lambda tree: len(walk(tree)) - 1 + count_leaves(tree),
        ),
        Mistake(
            "leaf_counts_nothing",
            "Every tree comes out as 0. All the counting is done in the base case: how many "
            "leaves has a tree that is a single leaf?",
            like=lambda tree: 0,
        ),
        Mistake(
            "always_one",
            "Every tree comes out as 1. Either the root is taken for a leaf (every node has a "
            "label), or one branch's count is returned where the counts should be added up.",
            like=lambda tree: 1,
        ),
        Mistake(
            "result_dropped",
            "A single leaf is right, and every other tree has 0 leaves. Each call has its own "
            "variables, so a branch's count is lost unless you add what the call returns.",
            like=lambda tree: int(not tree.branches),
        ),
        Mistake(
            "root_branches_only",
            "You count the root's branches. A branch may hold a whole tree with many leaves, and "
            "you are writing the very function that can count those.",
            when=lambda trials: all(
                t.returned == len(t.args[0].branches) for t in trials if t.args[0].branches
            ),
        ),
        Mistake(
            "top_leaves_only",
            "You count only the leaves straight below the root. What happens to the count of a "
            "branch that asks another question?",
            like=_leaves_just_below,
        ),
        Mistake(
            "two_levels_only",
            "You look two levels down and no further. Loops inside loops always run out: let the "
            "function call itself on each branch.",
            like=lambda tree: sum(len(c.branches) or 1 for c in tree.branches.values()) or 1,
        ),
        Mistake(
            "text_node_as_leaf",
            "A question about text is counted as one leaf. Its threshold is None, like a leaf's, "
            "so look at whether the node has branches.",
            like=_stopping_at_text,
        ),
        Mistake(
            "two_branches_only",
            "You count the first two branches of each node. A question about text can have more.",
            like=_two_branches,
        ),
        Mistake(
            "classes_counted",
            "You count the different labels on the leaves. Two leaves with the same label are "
            "still two leaves.",
            like=lambda tree: len({v.node.label for v in walk(tree) if not v.node.branches}),
        ),
        Mistake(
            "count_carries_over",
            "Each result includes the leaves of the trees counted before it. A global, or a list "
            "as a default argument, outlives the call. Let each call return its own count.",
            when=_keeps_counting,
        ),
        *VISITING_SLIPS,
    ],
    hints=[
        "Suppose that someone told you how many leaves each of the root's branches has. How many "
        "would the whole tree have?",
        "Base case: a node with no branches. Otherwise, call `count_leaves` on each branch's "
        "tree, and combine the results.",
        "The smaller trees are `tree.branches.values()`. Return the total after the loop has "
        "ended, not inside it.",
    ],
)
