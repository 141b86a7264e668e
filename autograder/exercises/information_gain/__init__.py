"""Lesson 02."""

EXERCISES = ()
GIVEN = ()
