"""Text as words, in scripts with and without spaces, and the way back from words to a quote."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby, islice

HAN = r"\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
KANA = r"\u3041-\u30fa\u30fc"
# Thai, Lao, Burmese and Khmer are the others. Each character of these scripts counts as a word.
UNSPACED = rf"{HAN}{KANA}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
LETTER = rf"[^\W_{UNSPACED}]"
LONGEST_QUOTE = 300

# Python's \w leaves out combining accents, and the vowel signs of Indian scripts.
_MARKS = r"\u0300-\u036f\u0900-\u0963\u0980-\u0dff"
_WORD = re.compile(rf"[{UNSPACED}]|{LETTER}+(?:'{LETTER}+|[{_MARKS}]+{LETTER}*)*")
# The same words, found faster, where the only other characters are punctuation.
_GAPS = bytes(n if re.match(rb"[a-z0-9']", bytes([n])) else ord(" ") for n in range(256))
_LOOSE_APOSTROPHE = re.compile(r"'(?:(?![a-z0-9])|(?<![a-z0-9]'))")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f\u2000-\u206f]")
_WIDE = re.compile("[０-９Ａ-Ｚａ-ｚ]")
_HAN = re.compile(f"[{HAN}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SENTENCE_END = re.compile(r"[.!?](?=\W|$)|[。！？\n]")


def folded(text: str) -> str:
    """Lower case, with plain apostrophes and narrow letters. Every character keeps its place."""
    if not text.isascii():
        text = _WIDE.sub(lambda wide: chr(ord(wide[0]) - 0xFEE0), text)
    return text.replace("İ", "i").replace("’", "'").lower()


def words_in(text: str) -> list[str]:
    text = folded(text)
    if not text.isascii() and _BEYOND_ASCII.search(text):
        return _WORD.findall(text)
    spaced = text.encode("ascii", "replace").translate(_GAPS).decode()
    return _LOOSE_APOSTROPHE.sub(" ", spaced).split()


def runs_of(words: Sequence[str], length: int) -> list[int]:
    """A hash of each run of `length` words, by where it starts."""
    return list(map(hash, zip(*(words[start:] for start in range(length)), strict=False)))


def size(words: Iterable[str]) -> float:
    """About how many English words would say as much."""
    return sum(0.6 if _HAN.match(word) else 0.3 if _UNSPACED.match(word) else 1 for word in words)


def stretches(
    runs: Sequence[int], length: int, among: Container[int], but: Container[int] = ()
) -> Iterator[tuple[int, int]]:
    """The first word, and the one after the last, of each stretch whose runs are all `among`."""
    start = 0
    for shared, group in groupby(run in among and run not in but for run in runs):
        end = start + len(list(group))
        if shared:
            yield start, end + length - 1
        start = end


def spans(text: str, words: int | None = None) -> list[tuple[int, int]]:
    """Where each of the first `words` words stands."""
    return [word.span() for word in islice(_WORD.finditer(folded(text)), words)]


def clipped(quote: str) -> str:
    """A quote is cut without an ellipsis, so that it can still be found in its reply."""
    quote = quote.strip()
    if len(quote) <= LONGEST_QUOTE:
        return quote
    space = quote.rfind(" ", LONGEST_QUOTE - 30, LONGEST_QUOTE)
    return quote[: space if space > 0 else LONGEST_QUOTE]


def sentence_from(text: str, start: int, least: int) -> str:
    """The text from `start` to the first end of a sentence at or after `least`."""
    end = _SENTENCE_END.search(text, least, least + LONGEST_QUOTE)
    return clipped(text[start : end.end() if end else least + LONGEST_QUOTE])
