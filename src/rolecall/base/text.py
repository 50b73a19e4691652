"""Cleaning users' and models' text, to store it, compare it or show it in an error."""

import datetime
import math
import re
import unicodedata
from collections.abc import Sequence
from difflib import unified_diff
from functools import lru_cache

INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"
_WORD_GAP = re.compile(r"[\s_\-\u2010-\u2015]+")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def diff_lines(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """What changed, with a line on either side. Each starts with +, - or a space."""
    lines = list(unified_diff(old, new, n=1, lineterm=""))[3:]
    return [" …" if line.startswith("@@") else line for line in lines]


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


def as_text(value: object) -> str:
    # pandas writes NaN for a blank.
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value).strip()


def fold(header: object) -> str:
    """The form in which headers are compared: "  Adj_Close " is "adj close"."""
    return _folded(as_text(header))


# Every message of a log has the same few keys.
@lru_cache
def _folded(header: str) -> str:
    text = unicodedata.normalize("NFKC", header).casefold()
    text = text.translate(dict.fromkeys(map(ord, INVISIBLE)))
    return _WORD_GAP.sub(" ", text).strip()
