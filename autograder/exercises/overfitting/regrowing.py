"""The mistakes of lesson 04 that can be made again when `best_question` is given."""

from autograder.exercises.grown_trees import growing_mistakes

REGROWING_MISTAKES = growing_mistakes(
    "rows_never_shrink",
    "no_question_unchecked",
    "labels_not_split",
    "positions_as_names",
    "names_as_positions",
    "array_as_condition",
    "bare_label",
    "branch_is_none",
    "branches_not_a_dict",
    "fields_out_of_order",
    "inner_label_missing",
    "rows_as_branch",
    "question_not_unpacked",
    "feature_is_position",
    "threshold_lost",
    "branches_not_attached",
    "one_branch_only",
    "wrong_keys",
    "sides_swapped",
    "splits_pure",
    "always_a_leaf",
    "first_label",
    "label_from_above",
    "stops_at_zero_gain",
    "no_recursion",
    "feature_not_reused",
)
