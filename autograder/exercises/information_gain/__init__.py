"""Lesson 02: which question helps most?"""

EXERCISES = ("split_labels", "remaining_entropy", "information_gain", "best_feature", "gain_ratio")
GIVEN = ()
