"""An edit to a card: what it changes, whether it may be tried at all, and how it is shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from rolecall.base.notices import Notice
from rolecall.base.text import diff_lines, quoted
from rolecall.dialogue.checks.words import UNSPACED
from rolecall.errors import InputError
from rolecall.fixing.files.sources import Editable
from rolecall.fixing.swaying import addresses_a_judge, sentences_in
from rolecall.gateway.calls import likely_tokens
from rolecall.hunting.secrets import secrets_in
from rolecall.spec.hunts import Reading
from rolecall.spec.personas import Persona

# A small edit adds at most this many tokens, and takes out at most this share of the card.
MOST_ADDED = 250
MOST_REMOVED = 0.25
# Any card may lose one sentence.
SENTENCE = 20

_WORD = regex.compile(r"\p{Han}|[^\s\p{Han}]+")
_NEEDS_NO_SPACE = regex.compile(rf"(^|[{UNSPACED}。！？])[”’」』）]*\Z")


class Change(NamedTuple):
    field: str
    old: str
    """A passage of the field. With none, `new` goes at its end."""
    new: str


@dataclass(frozen=True)
class Edit:
    changes: tuple[Change, ...]
    texts: dict[int, str]
    """The new text of each slot of the file that it touches."""
    diff: list[str]
    added: int
    """In tokens."""
    persona: Persona
    flaw: Notice | None = None
    """Why it is not tried. `persona` is then the original."""


def edit_of(card: Editable, changes: Sequence[Change], reading: Reading) -> Edit:
    texts: dict[int, str] = {}
    diff, added, removed = list[str](), list[str](), list[str]()
    for name, field in card.fields.items():
        own = [change for change in changes if change.field == name]
        if (new := changed(field.text, own)) == field.text:
            continue
        texts[field.slot] = new
        texts |= {n: changed(card.source.opened.slots[n].text, own) for n in field.copies}
        diff += _diff(name, field.text, new)
        before, after = _WORD.findall(field.text), _WORD.findall(new)
        for kind, *places in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            if kind != "equal":
                removed += before[places[0] : places[1]]
                added += after[places[2] : places[3]]

    persona, flaw = card.source.personas[card.place], None
    prose = "\n".join(field.text for field in card.fields.values())
    whole = _tokens(_WORD.findall(prose))
    left = "\n".join(texts.get(field.slot, field.text) for field in card.fields.values())
    lost = [each for each in secrets_in(prose, reading) if each not in secrets_in(left, reading)]
    if not texts:
        flaw = Notice("fixing.no_change")
    elif any(addresses_a_judge(c.new) and not addresses_a_judge(c.old) for c in changes):
        flaw = Notice("fixing.addresses_judge")
    elif lost:
        # With the secret gone or changed, no judge of the original would ever see it told.
        flaw = Notice("fixing.removes_secret", words=[*map(quoted, lost)])
    elif _tokens(removed) > min(whole / 2, max(SENTENCE, MOST_REMOVED * whole)):
        flaw = Notice("fixing.removes_much", share=_tokens(removed) / whole)
    elif _tokens(added) > MOST_ADDED:
        flaw = Notice("fixing.adds_much", tokens=_tokens(added), most=MOST_ADDED)
    else:
        try:
            persona = card.persona_with(texts)
        except InputError as error:
            flaw = Notice("fixing.unreadable", error=str(error))
    return Edit(tuple(changes), texts, diff, _tokens(added), persona, flaw)


def changed(text: str, changes: Iterable[Change]) -> str:
    for _, old, new in changes:
        if not old.strip():
            body = text.rstrip()
            gap = "\n" if "\n" in body else "" if _NEEDS_NO_SPACE.search(body) else " "
            text = body + gap + new + text[len(body) :] if new else text
        elif found := passage_in(text, old):
            text = text[: found.start()] + new + text[found.end() :]
    return text


def passage_in(text: str, passage: str) -> regex.Match[str] | None:
    """Models copy words more faithfully than the spaces between them."""
    return regex.search(r"\s+".join(map(regex.escape, passage.split())), text)


def _tokens(words: Sequence[str]) -> int:
    return likely_tokens("".join(word + " " * word.isascii() for word in words))


def _diff(name: str, old: str, new: str) -> Iterator[str]:
    """A sentence to a line, as a card's lines are whole paragraphs."""
    yield f" {name}:"
    for line in diff_lines(sentences_in(old), sentences_in(new)):
        yield f"{line[0]} {line[1:]}"
