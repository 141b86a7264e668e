"""The error through which the tutor speaks."""


class Message(Exception):
    """An error that a notebook shows as its text alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")
