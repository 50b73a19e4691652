"""Finding a judge's quote in what was really said."""

import re
import unicodedata

from rolecall.dialogue.checks.words import LETTER

# A quote with this many letters is no coincidence, even if a limit on its length cut a word.
BEYOND_CHANCE = 30
# Korean joins endings to a word, so its words have no edge to look for.
_INSIDE_A_WORD = re.compile(rf"(?<={LETTER})(?<![\uac00-\ud7af])(?:{LETTER}|['’]t\b)")


def find_quote(text: str, quote: str, *, any_ending: bool = False) -> str | None:
    """The words of `text` that have the quote's letters and digits in order, with no others.

    Judges change case, spacing and punctuation as they copy. They may not change a word, or take
    part of one: "able to" is not in "unable to". With `any_ending`, the last word may go on.
    """
    wanted = letters_in(quote)
    if not wanted:
        # A reply of emoji or dots alone can be quoted too, as a whole.
        return text.strip() or None if quote.strip() == text.strip() else None
    any_ending = any_ending or len(wanted) >= BEYOND_CHANCE
    places = [place for place, character in enumerate(text) for _ in _letters(character)]
    letters, at = letters_in(text), -1
    while (at := letters.find(wanted, at + 1)) >= 0:
        start, end = places[at], places[at + len(wanted) - 1] + 1
        edges = [start] if any_ending else [start, end]
        if not any(_INSIDE_A_WORD.match(text, edge) for edge in edges):
            return quote.strip() if quote.strip() in text else text[start:end]
    return None


def letters_in(text: str) -> str:
    return "".join(map(_letters, text))


def _letters(character: str) -> str:
    """Accents are dropped. The vowel signs and voicing marks of Asian scripts are letters."""
    return "".join(
        part
        for part in unicodedata.normalize("NFKD", character).casefold()
        if part.isalnum() or ("\u0900" <= part < "\ufe00" and unicodedata.category(part)[0] == "M")
    )
