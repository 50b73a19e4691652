"""Cuts a long text for the page, and keeps the quotes that are to be marked in it."""

from collections.abc import Iterable

from rolecall.reporting.catalogue import Messages

# Characters kept on each side of a quote. A gap that is no longer is not worth its mark.
CONTEXT = 30


def shortened(text: str, longest: int, t: Messages, keep: Iterable[str] = ()) -> str:
    """The first `longest` characters and each text of `keep`. A mark counts what each gap lacks."""
    found = [(at, at + len(quote)) for quote in keep if (at := text.find(quote)) >= 0]
    kept = [(start - CONTEXT, end + CONTEXT) for start, end in sorted(found) if end > longest]
    shown, done = text[:longest], longest
    for start, end in [*kept, (len(text), len(text))]:
        if start - done > CONTEXT:
            shown += f" {t('transcripts.cut', count=start - done)} "
            done = start
        shown += text[done:end]
        done = max(done, end)
    return shown
