"""The error that a command shows as a message, without a traceback."""


class UserError(Exception):
    """Its text names the cause and the next step."""
