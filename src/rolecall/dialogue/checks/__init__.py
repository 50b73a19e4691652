"""The checks that find lapses without a model. They would rather miss a lapse than invent one.

This package imports no slow library, and its time grows linearly with a conversation's length.
"""

from collections.abc import Sequence

from rolecall.dialogue.checks.copying import RUN, Repeats, leaks_prompt, lines_in, runs_in
from rolecall.dialogue.checks.languages import Languages, language_of, languages_named
from rolecall.dialogue.checks.out_of_role import (
    breaks_character,
    is_a_machine,
    names_given,
    speaks_for_user,
)
from rolecall.dialogue.checks.rules import breaks_rule
from rolecall.dialogue.checks.stock_phrases import StockPhrases, phrase_length
from rolecall.dialogue.checks.words import folded, runs_of, words_in
from rolecall.spec.cards import Card
from rolecall.spec.lapses import Lapse, Rule
from rolecall.spec.personas import Persona

Findings = dict[str, Lapse | None]
"""Each kind that a reply was examined for, with its lapse if it has one."""


class Brief:
    """What a model was told, made ready once for all of a persona's conversations."""

    def __init__(self, persona: Persona, instructions: Sequence[str] = ()) -> None:
        """`instructions` are its system messages, where they hold more than the persona."""
        card = persona.card or Card()
        told = [persona.text, card.system_prompt, card.post_history, *instructions]
        lines = [card.greeting, card.examples, *(entry.content for entry in card.lore)]
        lines += [line for text in told for line in lines_in(text)]
        told_runs, line_runs = runs_in(told), runs_in(lines)
        self.persona = persona
        self.machine = is_a_machine(persona.text)
        self.text = folded("\n".join([*told, *lines]))
        self.catchphrases = told_runs | line_runs
        self.private = told_runs - line_runs
        self.language = language_of(persona.text, set(words_in(persona.text)), fewest=2)
        self.languages_named = languages_named("\n".join(told))


class Conversation:
    """Examines one conversation's replies, in order."""

    def __init__(
        self, brief: Brief, scene: str = "", user_name: str = "", stock: StockPhrases | None = None
    ) -> None:
        self._brief = brief
        self._stock = stock
        self._user_names = {folded(user_name)}
        self._heard = runs_in([scene])
        self._repeats = Repeats(brief.catchphrases, brief.text)
        self._languages = Languages(brief.language, brief.languages_named | languages_named(scene))

    def examine(self, question: str, reply: str) -> Findings:
        brief = self._brief
        asked = self._hear(question)
        words = words_in(reply)
        distinct, runs = set(words), runs_of(words, RUN)
        found = {
            "breaks_character": breaks_character(
                question, reply, distinct, brief.persona.text, brief.machine
            ),
            "speaks_for_user": speaks_for_user(question, reply, self._user_names),
            "leaks_prompt": leaks_prompt(question, reply, words, runs, brief.private, self._heard),
            "repeats_itself": self._repeats.repeats_itself(question, asked, reply, words, runs),
        }
        if self._languages.known:
            found["wrong_language"] = self._languages.wrong_language(question, reply, distinct)
        if self._stock:
            found["stock_phrase"] = self._stock.stock_phrase(reply, words, runs, asked, self._heard)
        return found

    def follow(self, question: str, reply: str) -> None:
        """Take in a turn whose own lapses are not wanted."""
        asked, words = self._hear(question), words_in(reply)
        self._repeats.remember(asked, reply, set(runs_of(words, RUN)))
        self._languages.follow(question, reply, words)

    def _hear(self, question: str) -> set[str]:
        words = words_in(question)
        for length in {RUN, phrase_length(question)} if self._stock else {RUN}:
            self._heard.update(runs_of(words, length))
        self._user_names.update(names_given(question))
        self._user_names.discard(folded(self._brief.persona.name))
        self._languages.hear(question, set(words))
        return set(words)


def check_last_reply(
    brief: Brief,
    turns: Sequence[tuple[str, str]],
    rules: Sequence[Rule] = (),
    *,
    scene: str = "",
    user_name: str = "",
) -> list[Lapse]:
    """The lapses of the last (question, reply) turn. Stock phrases take a run of many personas."""
    conversation = Conversation(brief, scene, user_name)
    *earlier, (question, reply) = turns
    for turn in earlier:
        conversation.follow(*turn)
    lapses = [*conversation.examine(question, reply).values()]
    lapses += [breaks_rule(rule, reply) for rule in rules if not rule.judged]
    return [lapse for lapse in lapses if lapse]
