"""Lesson 04."""

EXERCISES = ()
GIVEN = ()
