"""Lesson 04."""

EXERCISES = (
    "choose_branch",
    "predict_one",
    "count_leaves",
    "tree_depth",
    "best_question",
    "grow_stump",
    "grow_tree",
    "tree_rules",
)
GIVEN = ("is_number_column", "split_rows", "describe_branch")
