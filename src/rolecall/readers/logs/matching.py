"""Gathers a suite's chat logs: finds each one's persona, and counts what is left out."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.text import fold, quoted
from rolecall.errors import InputError
from rolecall.readers.bank import Bank
from rolecall.readers.logs.characters import Told, common_texts
from rolecall.readers.logs.scenes import NO_NAMES, Log
from rolecall.spec.items import Line
from rolecall.spec.logs import Omission
from rolecall.spec.personas import Persona, name_key, persona_id

_ID_FIELDS = ("character_id", "character.id", "persona_id")
MOST_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Chat:
    source: str
    log: Log


class Chats:
    def __init__(self, bank: Bank, erased: frozenset[str] = frozenset()) -> None:
        """`erased` are the marks of the conversations that must not come back."""
        self.by_item: dict[str, Chat] = {}
        self.left_out: dict[str, Counter[Omission]] = defaultdict(Counter)
        """By source."""
        self._bank = bank
        self._erased = erased
        self._listed = list(bank.listed.values())
        self._by_name = {
            key: persona
            for persona in reversed(self._listed)
            for key in (name_key(persona.name), name_key(persona.id))
            if key
        }
        self._matched = 0
        self._unmatched: list[Log] = []
        self._told_otherwise: list[Log] = []

    def add(self, by_source: Mapping[str, list[Log]]) -> None:
        """Make an item of each log that has a persona and a reply of its own."""
        chats = [
            Chat(source, log)
            for source, logs in by_source.items()
            for log in self._kept(source, logs)
        ]
        suite = self._bank.suite
        if chats and len(suite.tasks) > 1:
            raise InputError(
                f"{chats[0].log.place}: this is a chat log, which has none of the tasks of "
                f"{suite.name}. Put it under the suite `character`, or a suite with one task."
            )
        matches = [self._match(chat.log) for chat in chats]
        own = _characters([c.log for c, found in zip(chats, matches, strict=True) if not found])
        for chat, found in zip(chats, matches, strict=True):
            log = chat.log
            if found:
                self._add(chat, self._bank.persona(log.place, id_=found.id), "")
            elif log.persona:
                text, id_ = own[_told(log)]
                persona = self._bank.persona(log.place, text=text, id_=id_, name=log.name)
                self._add(chat, persona, "" if text == log.persona else log.persona)
            elif log.others:
                self.left_out[chat.source].update(log.left_out)
                self.left_out[chat.source][Omission.NO_CARD] += len(log.turns) - log.shared
            else:
                self.left_out[chat.source][Omission.NO_PERSONA] += 1
        self._check_matches()

    def _kept(self, source: str, logs: list[Log]) -> list[Log]:
        left_out, kept = self.left_out[source], []
        # The other characters and branches of an erased chat hold its words too.
        erased = {log.unit for log in logs if not self._erased.isdisjoint(log.marks)}
        if erased:
            left_out[Omission.ERASED] += len(erased)
            watcher().doubted(Notice("reading_logs.erased", source=source, n=len(erased)))
        for log in (log for log in logs if log.unit not in erased):
            if len(log.turns) > log.shared:
                kept.append(log)
            else:
                left_out[Omission.ALL_SHARED if log.turns else Omission.NO_ROUND] += 1
        return kept

    def _add(self, chat: Chat, persona: Persona, persona_text: str) -> None:
        log = chat.log
        item = self._bank.add(
            log.place,
            persona,
            next(iter(self._bank.suite.tasks)),
            [Line(question=question) for question, _ in log.turns],
            f"{chat.source}/{log.id}",
            scene=log.opening,
            shared=log.shared,
            unit="" if log.unit == log.id else f"{chat.source}/{log.unit}",
            others=log.others,
            persona_text=persona_text,
        )
        self.by_item[item.id] = chat

    def _check_matches(self) -> None:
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
                Notice(
                    "reading_logs.unmatched",
                    n=len(strays),
                    of=len(strays) + self._matched,
                    names=_some([log.name or "(no name)" for log in strays]),
                    place=strays[0].place,
                    own=own,
                    dropped=len(strays) - own,
                )
            )
        if others := self._told_otherwise:
            place = others[0].place
            watcher().noted(Notice("reading_logs.told_otherwise", n=len(others), place=place))

    def _match(self, log: Log) -> Persona | None:
        if found := self._named(log) or self._only(log):
            self._matched += 1
            return found
        if self._listed:
            self._unmatched.append(log)
        elif not log.persona:
            raise InputError(
                f"{log.place}: this conversation has no system message to take the persona from. "
                f"Give {_whose(log)} under the suite's `personas`, as a card or a description."
            )
        return None

    def _named(self, log: Log) -> Persona | None:
        ids = () if log.others else map(log.attributes.get, _ID_FIELDS)
        for name in filter(None, (log.name, *ids)):
            if found := self._bank.listed.get(name) or self._by_name.get(name_key(name)):
                return found
        if log.persona and len(self._listed) > 1 and not log.others:
            # A log's own system message is a better guide than half a name.
            return next((p for p in self._listed if p.text == log.persona), None)
        near = [persona for persona in self._listed if _overlap(log.name, persona.name)]
        return near[0] if len(near) == 1 else None

    def _only(self, log: Log) -> Persona | None:
        """The config's only persona, unless the log names someone else."""
        if len(self._listed) != 1 or log.others:
            return None
        [only] = self._listed
        if only.name and log.name and fold(log.name) not in NO_NAMES:
            return None
        described = fold((only.card and only.card.description) or only.text)
        told = fold(log.persona)
        if told and described not in told and told not in described:
            self._told_otherwise.append(log)
        return only


def _told(log: Log) -> Told:
    return Told(log.persona, "" if fold(log.name) in NO_NAMES else log.name, log.user_name)


def _characters(logs: list[Log]) -> dict[Told, tuple[str, str]]:
    """The text and the id of each character that is known only by its system messages.

    The id is empty where the text is enough. One text under several names is several characters.
    """
    texts = common_texts(set(map(_told, logs)))
    names: dict[str, set[str]] = defaultdict(set)
    for told, text in texts.items():
        names[text].update(filter(None, [name_key(told.name)]))
    return {
        told: (text, persona_id(f"{key} {text}") if key and len(names[text]) > 1 else "")
        for told, text in texts.items()
        for key in [name_key(told.name)]
    }


def _overlap(name: str, other: str) -> bool:
    """Whether one is a short form of the other, as "Odile" is of "Odile Marsh"."""
    short, long = sorted((name_key(name), name_key(other)), key=len)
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
