"""Reads the arguments of `rolecall.score`, by the readers of configs, personas and chat logs.

A test or a training loop gives the same persona and rules again and again, so those are remembered.
"""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic import field_validator

from rolecall.base.notices import Notice
from rolecall.base.strict import Strict
from rolecall.base.text import quoted
from rolecall.dialogue.assessing import Assessment
from rolecall.dialogue.checks import Brief
from rolecall.dialogue.examiners import Checks
from rolecall.errors import InputError
from rolecall.loading.rules import is_among, with_schema
from rolecall.readers.cards.containers import CONTAINER_SUFFIXES
from rolecall.readers.folders import located
from rolecall.readers.formats.documents import DOCUMENT_SUFFIXES
from rolecall.readers.logs import Log, read_messages
from rolecall.readers.personas import read_personas
from rolecall.readers.python_values import as_if_in, plain
from rolecall.readers.validation import validate
from rolecall.spec.config import need_distinct_names
from rolecall.spec.conversations import Conversation
from rolecall.spec.entries import ModelEntry
from rolecall.spec.lapses import Rule, Rules
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Language

ARGUMENTS = "score"
PERSONAS_REMEMBERED = 64
LONGEST_FILE_NAME = 255
CARD_SUFFIXES = (*CONTAINER_SUFFIXES, *DOCUMENT_SUFFIXES)


class Options(Strict):
    judges: tuple[ModelEntry, ...]
    rules: Rules
    language: Language | None
    machine: bool | None
    every_round: bool = False

    _distinct = field_validator("judges")(need_distinct_names)


@dataclass(frozen=True)
class InHand:
    """One conversation, whose last reply is to be graded, and perhaps the others."""

    name: str
    brief: Brief
    conversation: Conversation
    rules: Sequence[Rule]
    """Those that hold for its persona."""
    left_out: tuple[str, ...]
    every_round: bool = False

    @property
    def last(self) -> int:
        return len(self.conversation.rounds)

    @property
    def graded(self) -> list[int]:
        return self.conversation.answered if self.every_round else [self.last]

    def checked(self) -> list[Assessment]:
        return list(Checks(self.brief, self.rules).find(self.conversation, self.graded))


def read_options(**given: object) -> Options:
    options = _options(json.dumps(plain(given, as_if_in(ARGUMENTS))))
    if not any(isinstance(rule.schema_, str) for rule in options.rules):
        return options
    return options.replaced(rules=[with_schema(rule, Path.cwd()) for rule in options.rules])


@lru_cache(maxsize=32)
def _options(written: str) -> Options:
    options = validate(Options, json.loads(written), as_if_in(ARGUMENTS))
    if not options.judges and (judged := [rule.id for rule in options.rules if rule.judged]):
        raise InputError(f'The rule "{judged[0]}" is `judged`. Give `judges`, or remove it.')
    return options


def read_conversation(name: str, pair: object, options: Options) -> InHand:
    """`name` is its place among several, or empty."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"{name}: should be a pair, (persona, messages).")
    persona, messages = pair
    prefix = f"{name}, " if name else ""
    log = _log(messages, f"{prefix}messages")
    conversation = log.without_reasoning()
    if conversation.replies[-1].is_blank:
        raise InputError(
            f"{prefix}messages: there is no reply to grade. The last holds only reasoning."
        )
    if persona is None and not log.persona:
        raise InputError(
            f"{prefix}persona: is None, and there is no system message to take it from. "
            "Give a description, or a card's path."
        )
    if persona is None:
        brief = _described(log.persona, log.name, "", options.machine)
    else:
        brief = _brief(persona, log, options.machine, f"{prefix}persona")
    left_out = [omission.counted(n) for omission, n in log.left_out.items()]
    rules = []
    for rule in options.rules:
        if rule.personas is None:
            rules.append(rule)
        elif is_among(brief.persona, rule.personas):
            rules.append(rule.replaced(personas=None))
        else:
            left_out.append(Notice("scoring.for_others", rule=rule.id, personas=[*rule.personas]))
    return InHand(name, brief, conversation, rules, tuple(left_out), options.every_round)


def _log(messages: object, where: str) -> Log:
    path = as_if_in(ARGUMENTS)
    listed = plain(messages, path, [where])
    if not isinstance(listed, list):
        raise InputError(f'{where}: should be a list, of such as {{"role": "user", "content": …}}.')
    return read_messages(where, listed)


def _brief(persona: object, log: Log, machine: bool | None, where: str) -> Brief:
    if not isinstance(persona, str | os.PathLike) or not (written := os.fsdecode(persona).strip()):
        raise InputError(f"{where}: should be a description, or a card's path.")
    if isinstance(persona, str) and not _names_a_card(written):
        text = str(plain(written, as_if_in(ARGUMENTS)))
        return _described(text, log.name, log.persona, machine)
    path = located(Path.cwd(), written)
    if not path.is_file():
        raise InputError(f"{where}: {quoted(written)} is not a file. Give one card's path.")
    stat = path.stat()
    brief = _from_file(path, (stat.st_mtime_ns, stat.st_size), log.persona, machine)
    if isinstance(persona, str) and brief.persona.card is None:
        raise InputError(
            f"{where}: {quoted(written)} is not a character card. "
            "To take the persona from another kind of file, give it as a pathlib.Path."
        )
    return brief


def _names_a_card(text: str) -> bool:
    """Whether or not there is such a file: a mistyped card must not be graded as a description."""
    name = text.replace("\\", "/").rpartition("/")[2]
    fits = "\n" not in text and len(name.encode(errors="replace")) <= LONGEST_FILE_NAME
    return fits and name.lower().endswith(CARD_SUFFIXES)


@lru_cache(maxsize=PERSONAS_REMEMBERED)
def _described(text: str, name: str, instructions: str, machine: bool | None) -> Brief:
    return Brief(Persona(id="persona", text=text, name=name, machine=machine), [instructions])


@lru_cache(maxsize=PERSONAS_REMEMBERED)
def _from_file(
    path: Path, version: tuple[int, int], instructions: str, machine: bool | None
) -> Brief:
    personas = read_personas(str(path), path.parent, path.name)
    if len(personas) != 1:
        raise InputError(
            f"{path.name}: holds {len(personas)} personas. Give one card, or one description."
        )
    return Brief(personas[0].replaced(machine=machine), [instructions])
