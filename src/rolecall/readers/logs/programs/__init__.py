"""One reader for each program's export. A new file in this folder is all that a new one takes.

Each has `recognises(value)`, which looks only for its program's own marks, and `read(entry)`.
"""

import importlib
import pkgutil
from functools import cache
from typing import Any, Protocol, cast

from rolecall.readers.logs.transcripts import Entry, Read


class Program(Protocol):
    def recognises(self, value: Any) -> bool: ...

    def read(self, entry: Entry) -> Read: ...


def program_of(value: Any) -> Program | None:
    return next((program for program in _programs() if program.recognises(value)), None)


@cache
def _programs() -> list[Program]:
    names = [module.name for module in pkgutil.iter_modules(__path__, f"{__name__}.")]
    return [cast("Program", importlib.import_module(name)) for name in names]
