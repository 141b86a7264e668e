"""Lesson 00."""

EXERCISES = ()
GIVEN = ()
