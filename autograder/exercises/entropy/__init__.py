"""Lesson 01: how mixed is a group?"""

EXERCISES = ("entropy",)
GIVEN = ()
