"""Lesson 01: how mixed is a group?"""

EXERCISES = ("class_shares", "majority", "entropy", "gini")
GIVEN = ()
