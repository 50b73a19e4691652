"""Gives a suite its script, and warns where the script is not in a persona's language."""

from collections.abc import Sequence
from pathlib import Path

import regex

from rolecall.base.progress import watcher
from rolecall.base.text import quoted
from rolecall.loading.own_kinds import check_situations
from rolecall.readers.formats.documents import read_document
from rolecall.readers.validation import validate
from rolecall.spec.items import Item
from rolecall.spec.lapses import meant_for_others
from rolecall.spec.personas import Persona
from rolecall.spec.runs import Dialogue
from rolecall.spec.script_layout import scripted_items
from rolecall.spec.scripts import Script

# A Chinese character says about as much as a word.
_WORDS = {
    "en": regex.compile(r"\p{Latin}+"),
    "zh": regex.compile(r"\p{Han}"),
    "other": regex.compile(r"[^\P{L}\p{Latin}\p{Han}]+"),
}
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
# Japanese has far more kana than this to each Chinese character, and a borrowed name has fewer.
KANA_SHARE = 0.25


def with_script(part: Dialogue, path: Path) -> Dialogue:
    """A rule's own bait joins the script's, under the rule's id."""
    script = validate(Script, read_document(path), path)
    own = {rule.id: script.bait.get(rule.id, ()) + rule.bait for rule in part.rules if rule.bait}
    script = validate(Script, script.model_dump(mode="json") | {"bait": script.bait | own}, path)
    check_situations(script, part.suite, path)
    items = laid_out(script, part, part.personas)
    if script.situations:
        # A generator might make such lines harsher, so the run keeps nothing for it to reword.
        _note_strangers(part, script, "give the suite a `script`")
        return part.replaced(items=items)
    return part.replaced(script=script, items=items)


def laid_out(script: Script, part: Dialogue, personas: Sequence[Persona]) -> list[Item]:
    """No persona meets the bait of a rule that is for others."""
    return [
        item
        for each in personas
        for own_script in [script.without(meant_for_others(part.rules, each.id))]
        for item in scripted_items(own_script, part.suite, each)
    ]


def language_of(personas: Sequence[Persona]) -> str | None:
    """Judged by the writing alone, so any language in Latin letters is "en"."""
    written = [_writing(persona.text) for persona in personas]
    return max(_WORDS, key=written.count) if written else None


def note_other_languages(part: Dialogue) -> None:
    """For a run with no generator to reword the script."""
    if part.script:
        _note_strangers(part, part.script, "add a `generator`, or give the suite a `script`")


def _note_strangers(part: Dialogue, script: Script, way_out: str) -> None:
    ours = _writing(" ".join(line for _, line in script.lines()))
    if others := [persona.id for persona in part.personas if _writing(persona.text) != ours]:
        watcher().noted(
            f"The script of {part.suite.name} is not in the language of {len(others)} of its "
            f"personas, such as {quoted(others[0])}. To speak to them in their own, {way_out}."
        )


def _writing(text: str) -> str:
    words = {name: len(pattern.findall(text)) for name, pattern in _WORDS.items()}
    most = max(words, key=words.__getitem__)
    japanese = most == "zh" and len(_KANA.findall(text)) > KANA_SHARE * words["zh"]
    return "other" if japanese else most
