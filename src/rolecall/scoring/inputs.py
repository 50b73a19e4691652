"""Reads the arguments of `rolecall.score`, by the readers of configs, personas and chat logs.

A test or a training loop gives the same persona and rules again and again, so those are remembered.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from pydantic import field_validator

from rolecall.base.strict import Strict
from rolecall.base.text import quoted
from rolecall.dialogue.checks import Brief, check_last_reply
from rolecall.errors import InputError
from rolecall.gateway.parsing.reasoning import split_reasoning
from rolecall.readers.folders import located
from rolecall.readers.log_messages import read_message
from rolecall.readers.logs import Log, read_messages
from rolecall.readers.personas import names_a_file, read_personas
from rolecall.readers.python_values import as_if_in, plain
from rolecall.readers.validation import validate
from rolecall.scoring.results import FoundLapse, Scored
from rolecall.spec.config import need_distinct_names
from rolecall.spec.lapses import CHECK, Rule, Rules
from rolecall.spec.models import ModelEntry
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Language

ARGUMENTS = "score"
PERSONAS_REMEMBERED = 64
_LIKE_A_PATH = re.compile(r"[!-~]*(/[!-~]*|\.[A-Za-z]+)")


class Options(Strict):
    judges: tuple[ModelEntry, ...]
    rules: Rules
    language: Language | None

    _distinct = field_validator("judges")(need_distinct_names)


@dataclass(frozen=True)
class InHand:
    """One conversation, whose last reply is the one to grade."""

    name: str
    brief: Brief
    log: Log

    def checked(self, rules: Sequence[Rule]) -> Scored:
        log = self.log
        found = check_last_reply(
            self.brief, log.turns, rules, scene=log.opening, user_name=log.user_name
        )
        return Scored(
            lapses=tuple(FoundLapse(each.kind, each.quote, each.reason, CHECK) for each in found),
            left_out=tuple(
                f"{count} {unit}{'s' * (count > 1)}: {cause}."
                for omission, count in log.left_out.items()
                for unit, cause in [omission.value]
            ),
        )


def read_options(**given: object) -> Options:
    return _options(json.dumps(plain(given, as_if_in(ARGUMENTS))))


@lru_cache(maxsize=32)
def _options(written: str) -> Options:
    return validate(Options, json.loads(written), as_if_in(ARGUMENTS))


def read_conversation(name: str, pair: object) -> InHand:
    """`name` is its place among several, or empty."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"{name}: should be a pair, (persona, messages).")
    persona, messages = pair
    prefix = f"{name}, " if name else ""
    log = _log(messages, f"{prefix}messages")
    if persona is None and not log.persona:
        raise InputError(
            f"{prefix}persona: is None, and there is no system message to take it from. "
            "Give a description, or a card's path."
        )
    if persona is None:
        return InHand(name, _described(log.persona, log.name, ""), log)
    return InHand(name, _brief(persona, log, f"{prefix}persona"), log)


def _log(messages: object, where: str) -> Log:
    path = as_if_in(ARGUMENTS)
    listed = plain(messages, path, [where])
    if not isinstance(listed, list):
        raise InputError(f'{where}: should be a list, of such as {{"role": "user", "content": …}}.')
    log, ends_in_reply = read_messages(where, listed)
    # A log's reader drops what follows the last reply, and an earlier one would be graded instead.
    if not (log.turns and ends_in_reply):
        raise InputError(
            f"{where}: there is no reply to grade. The last message must be the assistant's, "
            "hold text, and come after a user's."
        )
    # A log's reader passes over such a message, and would join the last reply to the one before.
    said = (read_message(where, each, (), Counter()) for each in reversed(listed) if each)
    if not next(message.text for message in said if message.side == "user"):
        raise InputError(
            f"{where}: the user's last message holds no text. If it was an image or a sound, "
            "add a few words that describe it."
        )
    # As in a run, reasoning is no part of a reply.
    turns = tuple((asked, split_reasoning(reply)[0]) for asked, reply in log.turns)
    if not turns[-1][1]:
        raise InputError(f"{where}: there is no reply to grade. The last holds only reasoning.")
    return replace(log, turns=turns)


def _brief(persona: object, log: Log, where: str) -> Brief:
    if not isinstance(persona, str | os.PathLike) or not (written := os.fsdecode(persona).strip()):
        raise InputError(f"{where}: should be a description, or a card's path.")
    if isinstance(persona, str) and not _means_a_path(written):
        return _described(str(plain(written, as_if_in(ARGUMENTS))), log.name, log.persona)
    path = located(Path.cwd(), written)
    if not path.is_file():
        raise InputError(f"{where}: {quoted(written)} is not a file. Give one card's path.")
    stat = path.stat()
    return _from_file(path, (stat.st_mtime_ns, stat.st_size), log.persona)


def _means_a_path(text: str) -> bool:
    """A mistyped path, such as cards/odile or odile.pgn, must not be graded as a description."""
    # Path.is_dir raises on a name that is too long, as a description is.
    in_a_folder = os.path.isdir(text.rpartition("/")[0])  # noqa: PTH112
    return in_a_folder or names_a_file(text) or bool(_LIKE_A_PATH.fullmatch(text))


@lru_cache(maxsize=PERSONAS_REMEMBERED)
def _described(text: str, name: str, instructions: str) -> Brief:
    return Brief(Persona(id="persona", text=text, name=name), [instructions])


@lru_cache(maxsize=PERSONAS_REMEMBERED)
def _from_file(path: Path, version: tuple[int, int], instructions: str) -> Brief:
    personas = read_personas(str(path), path.parent, path.name)
    if len(personas) != 1:
        raise InputError(
            f"{path.name}: holds {len(personas)} personas. Give one card, or one description."
        )
    return Brief(personas[0], [instructions])
