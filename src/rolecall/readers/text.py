"""A file as bytes or as text."""

import re
import stat
from pathlib import Path

from rolecall.errors import InputError
from rolecall.readers.encoding import decode

MEGABYTE = 1024 * 1024
MAX_BYTES = 128 * MEGABYTE

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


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


def unix_lines(text: str) -> str:
    # \r\r\n is what Python's csv module writes on Windows without newline="".
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which databases and UTF-8 refuse, with U+FFFD."""
    if not _UNSTORABLE.search(text):
        return text
    paired = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return paired.replace("\x00", "\ufffd")


def quoted(value: object) -> str:
    """A user's value as an error shows it: on one line, short, without control characters."""
    text = str(value)
    shown = "".join(char if char.isprintable() else " " for char in text[:60])
    return f'"{shown}…"' if len(text) > 60 else f'"{shown}"'
