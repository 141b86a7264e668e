"""Lesson 00: reading a tree."""

EXERCISES = ("classify_day", "classify_risk")
GIVEN = ()
