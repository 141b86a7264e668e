"""Lesson 07."""

EXERCISES = ()
GIVEN = ()
