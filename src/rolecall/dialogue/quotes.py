"""Finding a judge's quote in what was really said."""

import unicodedata


def find_quote(text: str, quote: str) -> str | None:
    """The stretch of `text` that has the quote's letters and digits in order, with no others.

    Judges change case, spacing and punctuation as they copy. They may not change a word.
    """
    wanted = "".join(map(_letters, quote))
    if not wanted:
        # A reply of emoji or dots alone can be quoted too, as a whole.
        return text.strip() or None if quote.strip() == text.strip() else None
    places = [place for place, character in enumerate(text) for _ in _letters(character)]
    start = "".join(map(_letters, text)).find(wanted)
    if start < 0:
        return None
    if quote.strip() in text:
        return quote.strip()
    return text[places[start] : places[start + len(wanted) - 1] + 1]


def _letters(character: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", character).casefold()))
