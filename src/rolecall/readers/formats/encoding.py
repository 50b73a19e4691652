"""Tell UTF-8, UTF-16, Windows-1252 and GB18030 apart.

Statistical detectors need more text than a short list of personas has. With so few candidates it
is safer to decode with each and ask whether a person could have written the result.
"""

import codecs
import re
import unicodedata
from functools import cache

from rolecall.errors import InputError

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    # UTF-32 comes first because its little-endian mark starts with UTF-16's.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
_SAMPLE = 20_000
# The share of odd characters above which a reading is taken for mojibake.
_MAX_ODDNESS = 0.4

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_IN_LATIN_WORD = re.compile(r"[A-Za-z][^\x00-\x7f]|[^\x00-\x7f][A-Za-z]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_WESTERN_PUNCTUATION = frozenset("\xa0‘’‚“”„–—…•«»¡¿€£¥°")
_RARE_IN_WESTERN = frozenset("ƒ†‡ˆ‰‹›˜¤¦¨¬¯¶¸¹¼¾÷ÐÞŽŸ")
_SAVE_AGAIN = 'Save it as UTF-8 (in Excel, "CSV UTF-8").'


def decode(data: bytes, place: str) -> str:
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            return _strictly(data, encoding, place)
    text = _utf16(data)
    if text is not None:
        return text
    head = data[:_SAMPLE].decode("latin-1")
    if len(_CONTROL.findall(head)) > max(2, len(head) // 50):
        raise InputError(f"{place}: this is not a text file. {_SAVE_AGAIN}")
    text = _attempt(data, "utf-8")
    if text is not None:
        return _chinese_posing_as_utf8(data, text) or text
    if _mostly_utf8(data):
        return _strictly(data, "utf-8", place)
    return _legacy(data, place)


def _attempt(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _strictly(data: bytes, encoding: str, place: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(
            f"{place}, line {line}: the file is {encoding.upper()}, but this line is damaged or "
            f"in another encoding. Retype the line. {_SAVE_AGAIN}"
        ) from None


def _utf16(data: bytes) -> str | None:
    """UTF-16 without a mark: every space, comma and line break in it brings a zero byte."""
    head = data[:_SAMPLE]
    if b"\x00" not in head:
        return None
    texts = [text for order in ("le", "be") if (text := _attempt(data, f"utf-16-{order}"))]
    if not texts:
        return None
    text = max(texts, key=lambda text: ("\n" in text, _everyday_share(text[:_SAMPLE])))
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > len(sample) // 50:
        return None
    # Pairs of ASCII letters also decode as Chinese, so a stray NUL in UTF-8 proves nothing.
    as_bytes = head.decode("utf-8", "replace")
    broken = len(_CONTROL.findall(as_bytes)) + as_bytes.count("\ufffd")
    wide_breaks = text.count("\n") == data.count(b"\n") > 0
    if broken <= max(1, len(as_bytes) // 10) and not wide_breaks:
        return None
    return text if _everyday_share(sample) > 0.6 else None


def _everyday_share(text: str) -> float:
    """The share of alphabets, punctuation, kana, Hangul and common Chinese characters."""
    everyday = sum(
        char < "\u1000" or "\u2010" <= char <= "\u2027" or _is_everyday_east_asian(char)
        for char in text
    )
    return everyday / len(text)


@cache
def _is_everyday_east_asian(char: str) -> bool:
    return _chinese_oddness(char) < 0.5 or (
        "가" <= char <= "힣" and len(char.encode("euc-kr", "ignore")) == 2
    )


def _chinese_posing_as_utf8(data: bytes, text: str) -> str | None:
    """A few GB18030 words are valid UTF-8: 医师 reads as ҽʦ, a word of no one alphabet."""
    if text.isascii() or len(data) - len(text) > 100:
        return None
    chinese = _attempt(data, "gb2312")
    if chinese is None or len(chinese) != len(text):
        return None
    if _IN_LATIN_WORD.search(text):
        return None
    return chinese if any(map(_mixes_alphabets, _NON_ASCII.findall(text))) else None


def _mixes_alphabets(word: str) -> bool:
    scripts = {unicodedata.name(char, "?").split()[0] for char in word if char > "\xbf"}
    return max(word) >= "\u0250" and len(scripts) > 1


def _mostly_utf8(data: bytes) -> bool:
    """Whether a legacy reading would garble lines that are good UTF-8."""
    text = data.decode("utf-8", "replace")
    # Some Chinese is valid UTF-8 by chance (女 reads as Ů), but not inside a Latin word.
    if _attempt(data, "gb2312") and not _IN_LATIN_WORD.search(text.replace("\ufffd", " ")):
        return False
    lines = [line for line in data.splitlines() if not line.isascii()]
    good = [decoded for line in lines if (decoded := _attempt(line, "utf-8"))]
    if any(map(_is_surely_utf8, good[:1000])) and len(good) * 20 > len(lines):
        return True
    bad = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - bad >= max(4, 4 * bad)


def _is_surely_utf8(line: str) -> bool:
    telling = max(line) > "\u07ff" or _IN_LATIN_WORD.search(line) is not None
    return telling and all(
        char <= "\u017f" or "\u2010" <= char <= "\u20ac" or "一" <= char <= "\uffef"
        for char in line
    )


def _legacy(data: bytes, place: str) -> str:
    readings = []
    if (text := _attempt(data, "cp1252")) is not None:
        readings.append((_oddness(text, chinese=False), text))
    if (text := _attempt(data, "gb18030")) is not None and not _is_korean(data):
        readings.append((_oddness(text, chinese=True), text))
    if readings:
        oddness, text = min(readings, key=lambda reading: reading[0])
        if oddness <= _MAX_ODDNESS:
            return text
    raise InputError(
        f"{place}: the text is not UTF-8, UTF-16, Windows-1252 or GB18030{_guess(data)}. "
        + _SAVE_AGAIN
    )


def _is_korean(data: bytes) -> bool:
    """Korean fills the first 25 rows of the table whose 40 rows hold everyday Chinese."""
    text = _attempt(data, "euc-kr") or ""
    letters = "".join(_NON_ASCII.findall(text))[:_SAMPLE]
    hangul = {char for char in letters if "가" <= char <= "힣"}
    spaced = len(re.findall("[가-힣] [가-힣]", text)) > 1
    return len(hangul) >= (10 if spaced else 20) and not any(
        "一" <= char <= "鿿" for char in letters
    )


def _oddness(text: str, *, chinese: bool) -> float:
    """From 0 to 1: the share of the non-ASCII characters that look out of place."""
    odd = total = 0.0
    for match in _NON_ASCII.finditer(text):
        run = match[0][:_SAMPLE]
        before = text[max(match.start() - 1, 0) : match.start()]
        after = text[match.end() : match.end() + 1]
        odd += (_chinese_run if chinese else _western_run)(before, run, after)
        total += len(run)
        if total > _SAMPLE:
            break
    return odd / total if total else 0.0


def _chinese_run(before: str, run: str, after: str) -> float:
    odd = sum(_chinese_oddness(char) for char in run)
    if len(run) == 1 and (before.isalpha() or after.isalpha()):
        return max(odd, 0.35)
    return odd


@cache
def _chinese_oddness(char: str) -> float:
    simplified = char.encode("gb2312", "ignore")
    if simplified:
        # From row 0xD8 on, the table holds the less common characters.
        return 0.2 if simplified >= b"\xd8" else 0.0
    if b"\xa4\x40" <= char.encode("big5", "ignore") <= b"\xc6\x7e":
        return 0.3
    if "一" <= char <= "鿿":
        return 0.75
    return 0.0 if char in "—·–€\xa0" or char >= "\U0001f000" else 1.0


def _western_run(before: str, run: str, after: str) -> float:
    marked = [char for char in run if char not in _WESTERN_PUNCTUATION]
    in_word = before.isalpha() or after.isalpha()
    if len(marked) > 3 or (len(marked) > 1 and not "".join(marked).isalpha()):
        return len(run)
    odd = sum(char in _RARE_IN_WESTERN for char in run)
    odd += sum(
        a.islower() and b.isupper() for a, b in zip(before + run, run, strict=False) if before
    )
    # A pair that stands alone, such as °¢, is as likely to be one Chinese character.
    return min(len(run), odd + (0.35 * len(run) if len(run) > 1 and not in_word else 0))


def _guess(data: bytes) -> str:
    if len(data) < 200:
        return ""
    from charset_normalizer import from_bytes

    best = from_bytes(data[:_SAMPLE]).best()
    return f" (it may be {best.encoding})" if best else ""
