"""Model-written answers to the exercises, one module for each lesson.

RIGHT maps an exercise to the source of right answers in other styles than the master's.
WRONG lists (exercise, the id of the mistake that should be named, source).
"""

from importlib import import_module
from importlib.util import find_spec
from textwrap import dedent


def _samples(lesson, name, default):
    module = f"{__name__}.{lesson.partition('_')[2]}"
    return getattr(import_module(module), name) if find_spec(module) else default


def right_answers(lesson):
    styles = _samples(lesson, "RIGHT", {})
    return {name: [dedent(source).strip() for source in styles[name]] for name in styles}


def wrong_answers(lesson):
    samples = _samples(lesson, "WRONG", [])
    return [(name, mistake, dedent(source).strip()) for name, mistake, source in samples]
