"""From bytes to text. chardet names the encoding, and the user's setting overrules a guess."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import chardet

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.errors import InputError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "ascii")
_GUESSES = {"cp1252": "Windows-1252", "gb18030": "GB18030"}

# The user's encoding, what its setting is called, and the guesses that the user was told of.
_reading: ContextVar[tuple[str | None, str | None, set[str]]] = ContextVar("reading")


@contextmanager
def decoding(encoding: str | None, setting: str | None) -> Iterator[None]:
    """Read files that are not Unicode as `encoding`, or else guess and point to `setting`."""
    token = _reading.set((encoding, setting, set()))
    try:
        yield
    finally:
        _reading.reset(token)


def decode(data: bytes, place: str) -> str:
    chosen, setting, told = _reading.get((None, "`encoding` in a config", set[str]()))
    found = chardet.detect(
        data, include_encodings=[*_UNICODE, *_GUESSES], max_bytes=len(data) + 1, compat_names=False
    )
    # chardet names none for a text that starts like an image, such as "BMW dealer".
    encoding = found["encoding"] or "utf-8"
    if guess := _GUESSES.get(encoding):
        encoding = chosen or encoding
        if setting and not chosen and guess not in told:
            told.add(guess)
            watcher().doubted(Notice("decoding.guessed", place=place, guess=guess, setting=setting))
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(
            f"{place}, line {line}: the file is read as {encoding.upper()}, but this line is "
            'damaged, in another encoding, or not text. Save it as UTF-8 (in Excel, "CSV UTF-8"). '
            "If the whole file is in another, name that with the setting `encoding`."
        ) from None
