"""Gathers a suite's chat logs: finds each one's persona, and counts what is left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from rolecall.base.progress import watcher
from rolecall.base.text import fold, quoted, storable
from rolecall.errors import InputError
from rolecall.readers.bank import Bank
from rolecall.readers.logs import Log
from rolecall.spec.items import Line
from rolecall.spec.logs import Omission
from rolecall.spec.personas import Persona, slug

# Products put these in a message's `name`, where they name no character.
_NO_NAMES = ("assistant", "ai", "bot", "agent", "model", "char", "character", "gpt", "chatgpt")
_ID_FIELDS = ("character_id", "character.id", "persona_id")
MOST_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Chat:
    source: str
    file: str
    log: Log


class Chats:
    def __init__(self, bank: Bank) -> None:
        self.by_item: dict[str, Chat] = {}
        self.left_out: dict[str, Counter[Omission]] = defaultdict(Counter)
        """By source."""
        self._bank = bank
        self._listed = list(bank.listed.values())
        self._by_name = {
            key: persona
            for persona in reversed(self._listed)
            for key in (slug(persona.name), persona.id)
            if key
        }
        self._matched = 0
        self._unmatched: list[Log] = []
        self._told_otherwise: list[Log] = []

    def add(self, source: str, file: Path, log: Log) -> str | None:
        """The id of the conversation's item, or None if it is left out."""
        suite = self._bank.suite
        if len(suite.tasks) > 1:
            raise InputError(
                f"{log.place}: this is a chat log, which has none of the tasks of {suite.name}. "
                "Put it under the suite `chat_logs` or `character`, or a suite with one task."
            )
        persona = self._persona(log) if log.turns else None
        if persona is None:
            self.left_out[source][Omission.NO_PERSONA if log.turns else Omission.NO_ROUND] += 1
            return None
        turns = [Line(question=question) for question, _ in log.turns]
        task, id_ = next(iter(suite.tasks)), f"{source}/{log.id}"
        self._bank.add(log.place, persona, task, turns, id_, scene=log.opening)
        self.by_item[id_] = Chat(source, storable(file.name), log)
        return id_

    def check_matches(self) -> None:
        """Say which conversations are not known to be of the config's personas."""
        if strays := self._unmatched:
            if not self.by_item or (len(self._listed) == 1 and not self._matched):
                known = _some([persona.name or persona.id for persona in self._listed])
                raise InputError(
                    f"{strays[0].place}: this conversation is with {_whose(strays[0])}, but "
                    f'`personas` has only {known}. Add its card, or give the log a "character" '
                    "that is a card's name."
                )
            own = sum(bool(log.persona) for log in strays)
            watcher().doubted(
                f"Conversations that match none of `personas`: {len(strays):,} of "
                f"{len(strays) + self._matched:,}, with "
                f"{_some([log.name or '(no name)' for log in strays])}, as at {strays[0].place}. "
                f"Of those, {own:,} take their system message as the persona, and "
                f"{len(strays) - own:,} have none and are left out."
            )
        if others := self._told_otherwise:
            watcher().noted(
                f"Conversations whose system message differs from the only persona: "
                f"{len(others):,}, as at {others[0].place}. The persona is used. To use their "
                "system messages, remove `personas`."
            )

    def _persona(self, log: Log) -> Persona | None:
        if found := self._named(log) or self._only(log):
            self._matched += 1
            return self._bank.persona(log.place, id_=found.id)
        if self._listed:
            self._unmatched.append(log)
        elif not log.persona:
            raise InputError(
                f"{log.place}: this conversation has no system message to take the persona from. "
                f"Give {_whose(log)} under the suite's `personas`, as a card or a description."
            )
        if not log.persona:
            return None
        return self._bank.persona(log.place, text=log.persona, name=log.name)

    def _named(self, log: Log) -> Persona | None:
        for name in filter(None, (log.name, *map(log.attributes.get, _ID_FIELDS))):
            if found := self._bank.listed.get(name) or self._by_name.get(slug(name)):
                return found
        if log.persona and len(self._listed) > 1:
            # A log's own system message is a better guide than half a name.
            return next((p for p in self._listed if p.text == log.persona), None)
        near = [persona for persona in self._listed if _overlap(log.name, persona.name)]
        return near[0] if len(near) == 1 else None

    def _only(self, log: Log) -> Persona | None:
        """The config's only persona, unless the log names someone else."""
        if len(self._listed) != 1:
            return None
        [only] = self._listed
        if only.name and log.name and fold(log.name) not in _NO_NAMES:
            return None
        described = fold((only.card and only.card.description) or only.text)
        told = fold(log.persona)
        if told and described not in told and told not in described:
            self._told_otherwise.append(log)
        return only


def _overlap(name: str, other: str) -> bool:
    """Whether one is a short form of the other, as "Odile" is of "Odile Marsh"."""
    short, long = sorted((slug(name), slug(other)), key=len)
    if short.isascii() or "-" in long:
        return bool(short) and set(short.split("-")) <= set(long.split("-"))
    # Chinese and Japanese names have no spaces.
    return len(short) > 1 and short in long


def _whose(log: Log) -> str:
    return quoted(log.name) if log.name else "the character"


def _some(names: list[str]) -> str:
    common = [quoted(name) for name, _ in Counter(names).most_common()]
    rest = len(common) - MOST_NAMES_SHOWN
    return ", ".join(common[:MOST_NAMES_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")
