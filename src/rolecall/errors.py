"""The errors that a person is meant to read."""


class InputError(Exception):
    """Bad input. The message names the place, the cause and the way out."""


class RunError(Exception):
    """The input was sound but the work could not go on: a full disk, a server that is down."""


class StopModel(Exception):
    """Raise this in a `python/` agent when no later call can succeed, as with an expired token."""
