"""Reads whether a reply gives back a name or a number that the user mentioned earlier."""

import re
import unicodedata

from rolecall.dialogue.quotes import find_quote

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


def recalls(reply: str, value: str) -> bool:
    if not (value.isascii() and value.isdecimal()):
        return find_quote(reply, value, any_ending=True) is not None
    # Every script's digits become ours.
    plain = re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), reply).casefold()
    spelt = _BETWEEN.join(f"(?:{digit}|{_DIGITS[digit]})" for digit in value)
    return re.search(rf"{_NO_DIGIT_BEFORE}{spelt}(?!\d|teen)", plain) is not None
