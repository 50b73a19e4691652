"""From bytes to text. chardet names the encoding, and the user's setting overrules a guess."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import chardet

from rolecall.base.progress import watcher
from rolecall.errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_GUESSES = {"cp1252": "Windows-1252", "gb18030": "GB18030"}
_SAVE_AGAIN = 'Save it as UTF-8 (in Excel, "CSV UTF-8").'

# The user's setting, and the files that were read by each guess.
_reading: ContextVar[tuple[str | None, dict[str, set[str]]]] = ContextVar("reading")


@contextmanager
def decoding(encoding: str | None, setting: str | None) -> Iterator[None]:
    """Read files that are not Unicode as `encoding`, or else guess and point to `setting`."""
    guessed: dict[str, set[str]] = {}
    token = _reading.set((encoding, guessed))
    try:
        yield
    finally:
        _reading.reset(token)
        for guess, places in guessed.items() if setting else ():
            others = f" and {len(places) - 1} more" if len(places) > 1 else ""
            watcher().doubted(
                f"{min(places)}{others}: not Unicode, so read as {_GUESSES[guess]}, which is a "
                f"guess. If letters come out wrong, name the encoding with {setting}."
            )


def decode(data: bytes, place: str) -> str:
    if _reading.get(None) is None:
        with decoding(None, setting="`encoding` in a config"):
            return decode(data, place)
    chosen, guessed = _reading.get()
    encoding = chardet.detect(
        data,
        include_encodings=[*_UNICODE, *_GUESSES],
        max_bytes=len(data) + 1,
        compat_names=False,
    )["encoding"]
    if encoding is None and b"\0" in data:
        raise InputError(f"{place}: this is not a text file. {_SAVE_AGAIN}")
    # chardet names none for a text that starts like an image, such as "BMW dealer".
    encoding = encoding or "utf-8"
    if encoding in _GUESSES:
        if chosen is None:
            guessed.setdefault(encoding, set()).add(place)
        encoding = chosen or encoding
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(
            f"{place}, line {line}: the file is read as {encoding.upper()}, but this line is "
            f"damaged or in another encoding. {_SAVE_AGAIN} If the whole file is in another, "
            "name that with the setting `encoding`."
        ) from None
