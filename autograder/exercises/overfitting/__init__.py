"""Lesson 05."""

EXERCISES = ()
GIVEN = ()
