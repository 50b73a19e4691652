"""The errors that a person is meant to read."""


class InputError(Exception):
    """Bad input. The message names the place, the cause and the way out."""
