"""Cuts a long text for the page, and keeps the quotes that are to be marked in it."""

from collections.abc import Iterable

from rolecall.base.notices import Language, Notice, worded

# Characters kept on each side of a quote. A gap that is no longer is not worth its mark.
CONTEXT = 30


def shortened(text: str, longest: int, language: Language, keep: Iterable[str] = ()) -> str:
    """The first `longest` characters and each text of `keep`. A mark counts what each gap lacks."""
    text = worded(text, language)
    found = [(at, at + len(quote)) for quote in keep if (at := text.find(quote)) >= 0]
    kept = [(start - CONTEXT, end + CONTEXT) for start, end in sorted(found) if end > longest]
    shown, done = text[:longest], longest
    for start, end in [*kept, (len(text), len(text))]:
        if start - done > CONTEXT:
            shown += f" {worded(Notice('transcripts.cut', count=start - done), language)} "
            done = start
        shown += text[done:end]
        done = max(done, end)
    return shown
