"""Values that a Python program hands over, made the same as those read from a file."""

import os
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from rolecall.base.text import storable
from rolecall.errors import InputError
from rolecall.readers.formats import limits
from rolecall.readers.validation import Keys, place


def as_if_in(name: str) -> Path:
    """A file that is not there. Errors name it, and paths are relative to the working directory."""
    return Path.cwd() / f"<{name}>"


def plain(value: object, path: Path, keys: Keys = ()) -> object:
    """A copy in JSON's types. It takes paths, and the message objects of providers' libraries."""
    if len(keys) > limits.MAX_DEPTH:
        raise limits.too_deep(path.name)
    match value:
        case None | bool() | int() | float():
            return value
        case str():
            return storable(value)
        case os.PathLike():
            return os.fsdecode(value)
        case BaseModel():
            return plain(value.model_dump(mode="json", exclude_none=True), path, keys)
        case Mapping():
            return {key: plain(each, path, [*keys, key]) for key, each in value.items()}
        case list() | tuple():
            return [plain(each, path, [*keys, index]) for index, each in enumerate(value)]
    way_out = "Give text, a number, a path, a list or a mapping."
    if callable(value):
        way_out = 'To use a function as a model, name it: "python/my_module:my_function".'
    raise InputError(f"{place(path, keys)}: cannot be a {type(value).__name__}. {way_out}")
