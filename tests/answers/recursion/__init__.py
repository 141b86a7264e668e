"""Model-written answers to lesson 04."""

from tests.answers.recursion import choosing, growing, measuring, stumps, walking

_PARTS = (walking, measuring, choosing, stumps, growing)
RIGHT = {name: styles for part in _PARTS for name, styles in part.RIGHT.items()}
WRONG = [sample for part in _PARTS for sample in part.WRONG]
