"""A file as bytes or as text."""

import io
import re
import stat
from itertools import islice
from pathlib import Path

from rolecall.base.text import unix_lines
from rolecall.errors import InputError
from rolecall.readers.formats.encoding import decode
from rolecall.readers.formats.limits import MAX_BYTES, MAX_ROWS, MEGABYTE, too_many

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
    text = unix_lines(text).replace("\x00", "\ufffd")
    # A file copied from a chat has a Markdown fence around it. Lines keep their numbers.
    if (opening := _FENCED.match(text)) and (body := text.rstrip()).endswith("\n```"):
        return opening[1] + body[opening.end() : -3]
    return text


def filled_lines(text: str, place: str) -> list[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    numbered = enumerate(io.StringIO(text), 1)
    filled = ((number, line.removesuffix("\n")) for number, line in numbered if line.strip())
    lines = list(islice(filled, MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise too_many(place, MAX_ROWS, "lines")
    return lines
