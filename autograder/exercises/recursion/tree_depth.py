from collections.abc import Callable
from functools import reduce

from autograder.checking import Exercise, Mistake, gives, raises
from autograder.exercises.recursion.given_trees import SHAPES, VISITING_SLIPS, any_tree
from dtree_ref import Node, count_leaves, tree_depth


def _combining(combine: Callable[[list[int]], int]) -> Callable[[Node], int]:
    """A version that has its own way to get a node's depth from those of its branches."""

    def version(tree: Node) -> int:
        return combine(list(map(version, tree.branches.values()))) if tree.branches else 0

    return version


def _following(size: Callable[[Node], int]) -> Callable[[Node], int]:
    def version(tree: Node) -> int:
        return 1 + version(max(tree.branches.values(), key=size)) if tree.branches else 0

    return version


def _stopping_at_text(tree: Node) -> int:
    return 0 if tree.threshold is None else 1 + max(map(_stopping_at_text, tree.branches.values()))


EXERCISE = Exercise(
    name="tree_depth",
    right=tree_depth,
    examples=SHAPES,
    generate=any_tree,
    generated=6,
    mistakes=[
        Mistake(
            "leaf_counted",
            "Your depths are all 1 too many: you count the nodes on the longest path, and depth "
            "counts its questions. How many does a single leaf ask?",
            like=lambda tree: tree_depth(tree) + 1,
        ),
        Mistake(
            "own_question_forgotten",
            "Every tree comes out as 0. Either the root is taken for a leaf, or a node passes on "
            "its branches' depth without counting the question that it asks itself.",
            like=lambda tree: 0,
        ),
        Mistake(
            "question_counted_twice",
            "Your depths are double the right ones, so each question is counted twice. Look for "
            "two places where you add 1.",
            like=lambda tree: 2 * tree_depth(tree),
        ),
        Mistake(
            "root_branches_counted",
            "That is how many branches the root has. Depth goes down the tree, not across it.",
            like=lambda tree: len(tree.branches),
        ),
        Mistake(
            "one_level_only",
            "Any tree with a question comes out as 1. The branches may ask more: do you find "
            "their depths, and use what comes back?",
            like=lambda tree: min(tree_depth(tree), 1),
        ),
        Mistake(
            "two_levels_only",
            "Your depths never go above 2. Loops inside loops always run out: let the function "
            "call itself on each branch.",
            like=lambda tree: min(tree_depth(tree), 2),
        ),
        Mistake(
            "depths_added",
            "You count all the questions in the tree. One row goes down only one branch of each "
            "node, so the branches' depths should not be added up.",
            like=_combining(lambda depths: 1 + sum(depths)),
        ),
        Mistake(
            "branches_counted",
            "You count every branch in the tree. Depth is the length of just one path, the "
            "longest.",
            like=_combining(lambda depths: len(depths) + sum(depths)),
        ),
        Mistake(
            "shortest_path",
            "You measure the way to the nearest leaf. Depth is set by the farthest.",
            like=_combining(lambda depths: 1 + min(depths)),
        ),
        Mistake(
            "first_branch_only",
            "You follow only the first branch of each node. Is your `return` inside the loop? "
            "The deepest branch could be any of them.",
            like=_combining(lambda depths: 1 + depths[0]),
        ),
        Mistake(
            "last_branch_only",
            "Only the last branch of each node counts in your result. Each branch's depth "
            "replaces the one before, even when it is smaller.",
            like=_combining(lambda depths: 1 + depths[-1]),
        ),
        Mistake(
            "two_branches_only",
            "You look at the first two branches of each node. A question about text can have more.",
            like=_combining(lambda depths: 1 + max(depths[:2])),
        ),
        Mistake(
            "one_added_per_branch",
            "You add 1 for each branch of a node. The node asks one question however many "
            "branches it has, so add it once, outside the loop.",
            like=_combining(lambda depths: reduce(lambda a, b: 1 + max(a, b), depths, 0)),
        ),
        Mistake(
            "count_shared_by_branches",
            "Each branch of a node is counted as one deeper than the branch before it. Does your "
            "count go up inside the loop? All the branches of a node are at the same depth.",
            like=_combining(lambda depths: max(i + d for i, d in enumerate(depths, start=1))),
        ),
        Mistake(
            "biggest_branch_followed",
            "You follow the branch that looks biggest, and a wide branch can be shallow. Find the "
            "depth of every branch before you choose.",
            when=gives(_following(count_leaves), _following(lambda node: len(node.branches))),
        ),
        Mistake(
            "text_node_as_leaf",
            "A question about text is taken for a leaf. Its threshold is None, like a leaf's, so "
            "look at whether the node has branches.",
            like=_stopping_at_text,
        ),
        Mistake(
            "leaves_counted",
            "That is the number of leaves. Depth is the number of questions on the longest path.",
            like=count_leaves,
        ),
        Mistake(
            "no_base_case",
            "At a leaf there are no branches to take the largest of. Deal with a leaf first, and "
            "remember that its `branches` is an empty dict, not None.",
            when=raises(r"ValueError: (max\(\)|zero-size array)"),
        ),
        Mistake(
            "leaves_below_counted",
            "You measure each branch by its number of leaves, and it is the branch's depth that "
            "you need. Which function do you call on it?",
            like=lambda tree: 1 + max(map(count_leaves, tree.branches.values()), default=-1),
        ),
        *VISITING_SLIPS,
    ],
    hints=[
        "If you knew the depth of the tree on each branch, which of them would decide the depth "
        "of the whole?",
        "Base case: a leaf asks nothing. Otherwise, get each branch's depth by calling "
        "`tree_depth`, keep the one that matters, and allow for the node's own question.",
        "`max` takes a list, and fails on an empty one. So return for a leaf before you reach it.",
    ],
)
