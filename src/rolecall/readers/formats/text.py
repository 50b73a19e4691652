"""A file as bytes or as text."""

import re
import stat
from pathlib import Path

from rolecall.base.text import unix_lines
from rolecall.errors import InputError
from rolecall.readers.formats.encoding import decode
from rolecall.readers.formats.limits import MAX_BYTES, MAX_ROWS, MEGABYTE, too_many

_FILLED_LINE = re.compile(r"\S[^\n]*")
_FENCED = re.compile(r"(\s*+)```[a-zA-Z]*+ *+(?=\n)")


def read_bytes(path: Path | str, *, limit: int = MAX_BYTES) -> bytes:
    """The content of an ordinary file of at most `limit` bytes."""
    path = Path(path)
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{path}: this is a folder. Name a file in it.")
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: this is a pipe or a device. Save its content to a file.")
        if status.st_size > limit:
            raise InputError(
                f"{path}: the file is larger than the limit of {limit / MEGABYTE:g} MB. "
                "Split it, or remove what is not needed."
            )
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(f"{path}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(
            f"{path}: cannot be read ({error.strerror}). "
            "Check its permissions, and close any program that holds it."
        ) from None


def read_text(path: Path | str, *, limit: int = MAX_BYTES) -> str:
    """The text of a file in any supported encoding, with \\n for every line ending."""
    return to_text(read_bytes(path, limit=limit), Path(path).name)


def to_text(data: bytes, place: str) -> str:
    """What `read_text` gives, for bytes that are already in hand."""
    # DOS tools end a file with Ctrl-Z.
    text = decode(data, place).lstrip("\ufeff").removesuffix("\x1a")
    return unix_lines(text).replace("\x00", "\ufffd")


def filled_lines(text: str, place: str) -> list[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    lines = []
    number, position = 1, 0
    for match in _FILLED_LINE.finditer(text):
        number += text.count("\n", position, match.start())
        position = match.end()
        lines.append((number, match[0]))
        if len(lines) > MAX_ROWS:
            raise too_many(place, MAX_ROWS, "lines")
    return lines


def unfenced(text: str) -> str:
    """Without the Markdown fence around a file copied from a chat. Lines keep their numbers."""
    opening = _FENCED.match(text)
    if opening and (body := text.rstrip()).endswith("\n```"):
        return opening[1] + body[opening.end() : -3]
    return text
