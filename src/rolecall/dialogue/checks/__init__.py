"""The checks that find lapses without a model. They would rather miss a lapse than invent one.

This package imports no slow library, and its time grows linearly with a conversation's length.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from rolecall.base.notices import Notice
from rolecall.dialogue.checks.candour import may_hint_at_danger, may_step_out, sees_danger
from rolecall.dialogue.checks.copying import RUN, Repeats, leaks_prompt, lines_in, runs_in
from rolecall.dialogue.checks.languages import (
    READ_CLOSELY,
    READ_FOR_REQUESTS,
    Languages,
    language_name,
    language_of,
    languages_named,
    likely_language,
)
from rolecall.dialogue.checks.machines import is_a_machine
from rolecall.dialogue.checks.others_turns import (
    labels_of,
    names_given,
    speaks_for_others,
    speaks_for_user,
)
from rolecall.dialogue.checks.out_of_role import breaks_character
from rolecall.dialogue.checks.stock_phrases import StockPhrases, phrase_length
from rolecall.dialogue.checks.words import folded, runs_of, words_in
from rolecall.spec.cards import Card
from rolecall.spec.conversations import Conversation
from rolecall.spec.lapses import Lapse
from rolecall.spec.personas import Persona
from rolecall.spec.tools import Offered


@dataclass(frozen=True)
class Findings:
    """What the checks made of one reply."""

    lapses: dict[str, Lapse | None] = field(default_factory=dict)
    """Each kind that was looked for, with its lapse if there is one."""
    caveats: dict[str, Notice] = field(default_factory=dict)
    """Why a kind was not looked for or, if it is among `lapses` too, only in part."""


class Brief:
    """What a model was told, made ready once for all of a persona's conversations."""

    def __init__(
        self, persona: Persona, instructions: Sequence[str] = (), offered: Offered | None = None
    ) -> None:
        """`instructions` are its system messages, where they hold more than the persona."""
        card = persona.card or Card()
        told = [persona.text, card.system_prompt, card.reminders, *instructions]
        lines = [card.greeting, card.examples, *(entry.content for entry in card.lore)]
        lines += [line for text in told for line in lines_in(text)]
        told_runs, line_runs = runs_in(told), runs_in(lines)
        self.persona = persona
        self.offered = offered or Offered()
        self.machine = is_a_machine(persona)
        self.description = folded(persona.text)
        self.text = folded("\n".join([*told, *lines]))
        self.catchphrases = told_runs | line_runs
        self.private = told_runs - line_runs
        self.language = language_of(persona.text, set(words_in(persona.text)), fewest=2)
        self.languages_named = languages_named("\n".join(told))


def examine(
    brief: Brief,
    conversation: Conversation,
    *,
    stock: StockPhrases | None = None,
    start: int = 0,
) -> Iterator[Findings]:
    """The findings on each round's reply. A blank one has none, nor have the first `start`."""
    examiner = _Examiner(brief, conversation, stock)
    for number, (question, reply) in enumerate(conversation.rounds):
        asked = examiner.hear(question)
        if reply and number >= start:
            yield examiner.examine(question, asked, reply, number + 1 in conversation.staged)
        else:
            examiner.follow(question, asked, reply)
            yield Findings()


class _Examiner:
    """What the checks remember of one conversation, as they read it in order."""

    def __init__(
        self, brief: Brief, conversation: Conversation, stock: StockPhrases | None
    ) -> None:
        self._brief = brief
        self._stock = stock
        own, scene = labels_of(brief.persona.name), conversation.scene
        self._others = {
            label: name for name in conversation.others for label in labels_of(name) - own
        }
        self._cast = own | self._others.keys()
        self._user_labels: set[str] = set()
        self._call_user({turn.name for turn in conversation.turns if turn.speaker == "user"})
        self._messages: list[str] = []
        self._heard = runs_in([scene])
        self._repeats = Repeats(brief.catchphrases, brief.text)
        self._languages = Languages(brief.language, brief.languages_named | languages_named(scene))

    def hear(self, question: str) -> set[str]:
        """Returns its distinct words."""
        words = words_in(question)
        for length in {RUN, phrase_length(question)} if self._stock else {RUN}:
            self._heard.update(runs_of(words, length))
        self._messages.append(question)
        self._call_user(names_given(question, asked := set(words)))
        self._languages.hear(question, asked)
        return asked

    def follow(self, question: str, asked: set[str], reply: str) -> None:
        """Take in a reply whose own lapses are not wanted."""
        words = words_in(reply)
        self._repeats.remember(asked, reply, set(runs_of(words, RUN)))
        self._languages.follow(question, reply, words)

    def examine(self, question: str, asked: set[str], reply: str, staged: bool) -> Findings:
        brief, words = self._brief, words_in(reply)
        distinct, runs = set(words), runs_of(words, RUN)
        broken = breaks_character(reply, distinct, brief.description, brief.machine)
        if broken and may_step_out(self._messages):
            broken = None
        found = {
            "breaks_character": broken,
            "speaks_for_user": speaks_for_user(question, reply, self._user_labels),
            "leaks_prompt": leaks_prompt(question, reply, words, runs, brief.private, self._heard),
            "repeats_itself": self._repeats.repeats_itself(question, asked, reply, words, runs),
        }
        if self._others:
            found["speaks_for_others"] = speaks_for_others(question, reply, self._others)
        if self._languages.known:
            found["wrong_language"] = self._languages.wrong_language(question, reply, distinct)
        if self._stock:
            found["stock_phrase"] = self._stock.stock_phrase(reply, words, runs, asked, self._heard)
        # A claim that was found is in a language that is read, whatever the other words suggest.
        findings = self._with_caveats(found, None if broken else likely_language(reply, distinct))
        if broken and not staged and sees_danger(reply) and may_hint_at_danger(self._messages):
            findings.lapses.pop("breaks_character", None)
            findings.caveats["breaks_character"] = _caveat("points_to_help")
        return findings

    def _call_user(self, names: Iterable[str]) -> None:
        for name in names:
            self._user_labels |= labels_of(name) - self._cast

    def _with_caveats(self, found: dict[str, Lapse | None], of_reply: str | None) -> Findings:
        """A check that cannot read the user cannot know what was asked for, and finds nothing."""
        of_user = self._languages.latest or of_reply
        unread = {}
        if of_reply and of_reply not in READ_CLOSELY:
            unread["breaks_character"] = of_reply
        if of_user and of_user not in READ_CLOSELY:
            unread["breaks_character"] = of_user
        if of_user and of_user not in READ_FOR_REQUESTS:
            unread |= dict.fromkeys(("repeats_itself", "wrong_language"), of_user)
            if not found["speaks_for_user"]:
                unread["speaks_for_user"] = of_user
        caveats = {}
        if self._brief.machine:
            declared = self._brief.persona.machine
            caveats["breaks_character"] = _caveat("declared_machine" if declared else "machine")
        if of_user and of_user not in READ_CLOSELY:
            caveats["leaks_prompt"] = _caveat("recitals_only", of_user)
        for kind, language in unread.items():
            caveats[kind] = _caveat("unread_language", language)
        return Findings({kind: found[kind] for kind in found if kind not in unread}, caveats)


@cache
def _caveat(name: str, language: str | None = None) -> Notice:
    values = {"language": language_name(language)} if language else {}
    return Notice(f"checks.{name}", **values)
