"""Lesson 06."""

EXERCISES = ()
GIVEN = ()
