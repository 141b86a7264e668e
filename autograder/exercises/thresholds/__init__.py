"""Lesson 03."""

EXERCISES = ()
GIVEN = ()
