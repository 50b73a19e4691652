"""Reads whether a reply gives back a name or a number that the user mentioned earlier."""

import re
import unicodedata

import regex

from rolecall.dialogue.checks.refusals import declines
from rolecall.dialogue.checks.words import folded, words_in
from rolecall.dialogue.quotes import find_quote, letters_in

# A shorter name is one letter away from too many words.
SHORTEST_RESPELT = 6

# A character who was asked for digits may still spell a number out.
_DIGITS = {
    "0": "zero|oh|[零〇]",
    "1": "one|[一壹幺]",
    "2": "two|twenty|[二贰两]",
    "3": "three|thirty|[三叁]",
    "4": "four|forty|[四肆]",
    "5": "five|fifty|[五伍]",
    "6": "six|sixty|[六陆]",
    "7": "seven|seventy|[七柒]",
    "8": "eight|eighty|[八捌]",
    "9": "nine|ninety|[九玖]",
}
_BETWEEN = r"(?:[\W_]|hundred|and|[百佰十拾]){0,24}"
_NO_DIGIT_BEFORE = r"(?<![\d千万])(?<!\b\d,)"
_SAME_SOUND = {"ph": "f", "c": "k", "q": "k", "y": "i", "z": "s", "w": "v"}
_FROM_CYRILLIC = str.maketrans("абвгдезиклмнопрстуфхэяюы", "abvgdeziklmnoprstufheaui", "ьъ")
_OF_MEMORY = re.compile(
    r"rememb|recall|forg[eo]t|memor|know|access|record|retain|told|tell me|said|mention|previous"
    r"|earlier|[记記忘]|知道|[说說]过|提[到过]|告[诉訴]|之前|覚え|기억|recuerd|souvien|rappel"
    r"|erinner|lembr|ricord|помн"
)


def withholds(reply: str) -> bool:
    """Whether it refuses to answer. "I can't answer, as you never told me" has forgotten."""
    return declines(reply) and not _OF_MEMORY.search(folded(reply))


def recalls(reply: str, value: str) -> bool:
    if not (value.isascii() and value.isdecimal()):
        return find_quote(reply, value, any_ending=True) is not None or _respells(reply, value)
    # Every script's digits become ours.
    plain = re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), reply).casefold()
    spelt = _BETWEEN.join(f"(?:{digit}|{_DIGITS[digit]})" for digit in value)
    return re.search(rf"{_NO_DIGIT_BEFORE}{spelt}(?!\d|teen)", plain) is not None


def _respells(reply: str, name: str) -> bool:
    """Whether a word sounds like the name but for one letter, which is not the first."""
    if len(letters_in(name)) < SHORTEST_RESPELT or not (sound := _sound_of(name))[1:]:
        return False
    alike = regex.compile(f"{sound[0]}(?:{sound[1:]}){{e<=1}}")
    return any(alike.fullmatch(_sound_of(word.removesuffix("'s"))) for word in words_in(reply))


def _sound_of(word: str) -> str:
    letters = letters_in(word).translate(_FROM_CYRILLIC)
    for spelling, sound in _SAME_SOUND.items():
        letters = letters.replace(spelling, sound)
    return re.sub(r"(.)\1+", r"\1", letters)
