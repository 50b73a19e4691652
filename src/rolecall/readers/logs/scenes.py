"""From a transcript to the conversation that each of its characters had.

In a group chat, all that a character hears between two of its turns is one turn of the other side,
with each line under its speaker's name. So it is graded as any conversation is.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, takewhile

from rolecall.base.reasoning import split_reasoning
from rolecall.readers.formats.limits import too_many
from rolecall.readers.formats.loose import label
from rolecall.readers.logs.characters import USER
from rolecall.readers.logs.metadata import Rating, attributes_in, rating_in
from rolecall.readers.logs.tool_calls import calls_by_reply
from rolecall.readers.logs.transcripts import Message, Transcript
from rolecall.spec.conversations import Conversation, Round, Turn
from rolecall.spec.logs import Omission, marks
from rolecall.spec.personas import name_key

MOST_CHARACTERS = 50
# Products put these in a message's `name`, where they name no character.
NO_NAMES = ("assistant", "ai", "bot", "agent", "model", "char", "character", "gpt", "chatgpt")
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Log:
    """One character's recorded conversation. Its turns alternate, and its scene is its opening."""

    place: str
    id: str
    name: str
    persona: str
    conversation: Conversation
    user_name: str = ""
    shared: int = 0
    """How many of the first rounds another log has too."""
    unit: str = ""
    """The id of its group chat, or of the chat that it branched from. Otherwise its own."""
    file: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    ratings: dict[int, Rating] = field(default_factory=dict)
    """By round."""
    left_out: Counter[Omission] = field(default_factory=Counter)
    began_as: "Log | None" = None
    """A group chat until its second character spoke. An older export may hold no more."""

    @property
    def opening(self) -> str:
        return self.conversation.scene

    @property
    def others(self) -> tuple[str, ...]:
        return self.conversation.others

    @property
    def turns(self) -> tuple[Round, ...]:
        return self.conversation.rounds

    def without_reasoning(self) -> Conversation:
        turns = (
            turn if turn.speaker == "user" else replace(turn, text=split_reasoning(turn.text)[0])
            for turn in self.conversation.turns
        )
        return replace(self.conversation, turns=tuple(turns))

    @cached_property
    def marks(self) -> list[str]:
        earlier = self.began_as.marks if self.began_as else []
        return earlier + marks(self.without_reasoning().rounds)


@dataclass(frozen=True)
class _Run:
    """One speaker's messages in a row."""

    turn: Turn
    ratings: list[Rating]
    shared: bool

    @cached_property
    def labelled(self) -> str:
        turn = self.turn
        if turn.speaker == "user":
            return f"{turn.name or USER}: {turn.text}"
        return f"{turn.name or '?'}: {split_reasoning(turn.text)[0]}"


def logs_of(transcript: Transcript) -> list[Log]:
    """One for each character. What is left out of the whole is counted in the first."""
    messages, fields = transcript.messages, transcript.fields
    attributes = attributes_in(fields)
    stated = attributes.get("character") or attributes.get("character.name", "")
    # Some logs keep the character's whole description under that key.
    stated = stated if len(stated) <= _LONGEST_NAME else ""
    names = _names(each.name for each in messages if each.is_said and each.side == "character")
    cast = {key: name for key, name in names.items() if key not in NO_NAMES}
    if len(cast) > MOST_CHARACTERS:
        raise too_many(transcript.place, MOST_CHARACTERS, "characters in one chat")
    if len(cast) > 1:
        cast[""] = cast.get(name_key(stated), "")
    else:
        cast = {}

    left_out = transcript.left_out.copy()
    runs = _runs(transcript, cast, left_out)
    texts = [each for each in messages if each.text]
    start = list(takewhile(lambda message: message.side == "system", texts))
    own = messages[max(transcript.shared, messages.index(texts[len(start)]) if runs else 0) :]
    left_out[Omission.LATER_SYSTEM] += sum(
        bool(runs and m.text) and m.side == "system" for m in own
    )
    users = [each.name for each in messages if each.side == "user"]
    users += [label(fields.get(key)) for key in ("user_name", "user")]
    whole = Log(
        place=transcript.place,
        id=transcript.id,
        name=stated or next(iter(names.values()), attributes.get("character_name", "")),
        persona="\n\n".join(dict.fromkeys(each.text for each in start)),
        conversation=Conversation(),
        user_name=next(filter(None, users), ""),
        unit=(transcript.origin or transcript).id,
        file=transcript.file,
        attributes=attributes,
    )
    speakers, opening = list(dict.fromkeys(filter(None, cast.values()))), _opening(runs)
    greetings = (run for run in runs[:opening] if not run.shared)
    left_out[Omission.TOOL_CALL] += sum(len(run.turn.tool_calls) for run in greetings)
    if speakers:
        alone = list(takewhile(lambda run: run.turn.name not in speakers[1:], runs))
        whole = replace(whole, began_as=_view(whole, alone, opening))
    members = [_member(whole, name, speakers) for name in speakers]
    logs = [_view(log, runs, opening) for log in members or [whole]]
    logs = [log for log in logs if log.turns] or logs[:1]

    overall = None if transcript.call else rating_in(fields)
    if overall and logs[0].turns:
        last = next(run.turn.name for run in reversed(runs) if run.turn.speaker == "character")
        log = next((log for log in logs if log.name == last), logs[0])
        log.ratings.setdefault(len(log.turns), overall)
    given = sum(each.rating is not None for each in messages[transcript.shared :])
    left_out[Omission.STRAY_RATING] += given + bool(overall) - sum(len(log.ratings) for log in logs)
    logs[0].left_out.update(+left_out)
    return logs


def _member(group: Log, name: str, speakers: Sequence[str]) -> Log:
    """A group's system message describes them all, so the name says which is meant."""
    return replace(
        group,
        id=f"{group.id}#{name}",
        name=name,
        persona=group.persona and f"{name}\n\n{group.persona}",
        conversation=Conversation(others=tuple(each for each in speakers if each != name)),
    )


def _names(written: Iterable[str]) -> dict[str, str]:
    """Each as it is first written, whatever its case or normal form on later lines."""
    names: dict[str, str] = {}
    for name in filter(None, written):
        names.setdefault(name_key(name), name)
    return names


def _runs(transcript: Transcript, cast: dict[str, str], left_out: Counter[Omission]) -> list[_Run]:
    """`cast` is empty unless it is a group chat."""

    def speaker(numbered: tuple[int, Message]) -> tuple[str, str]:
        message = numbered[1]
        if not cast:
            return message.side, ""
        name = message.name
        return message.side, name if message.side == "user" else cast.get(name_key(name), cast[""])

    messages = transcript.messages
    calls = calls_by_reply(transcript, left_out)
    left_out.update(each for message in messages[transcript.shared :] for each in message.left_out)
    runs = []
    said = [
        (n, message if message.is_said else message._replace(side="character", text=""))
        for n, message in enumerate(messages)
        if message.is_said or n in calls
    ]
    for (side, name), group in groupby(said, speaker):
        places, run = zip(*group, strict=True)
        turn = Turn(
            "user" if side == "user" else "character",
            "\n\n".join(each.text for each in run if each.text),
            name if cast else next(filter(None, (each.name for each in run)), ""),
            tuple(call for n in places for call in calls.get(n, ())),
        )
        ratings = [each.rating for each in run if each.rating]
        runs.append(_Run(turn, ratings, places[-1] < transcript.shared))
        left_out[Omission.NO_SPEAKER] += len(run) * bool(cast and side != "user" and not name)
    last = takewhile(lambda numbered: numbered[1].side == "user", reversed(said))
    left_out[Omission.UNANSWERED] += len(list(last))
    return runs


def _opening(runs: Sequence[_Run]) -> int:
    """How many turns are greetings: those before the user speaks, or a character speaks again."""
    greeted = set()
    for n, run in enumerate(runs):
        if run.turn.speaker == "user" or run.turn.name in greeted:
            return n
        greeted.add(run.turn.name)
    return len(runs)


def _view(log: Log, runs: Sequence[_Run], opening: int) -> Log:
    """The log with the conversation as its character had it."""

    def text(heard: Sequence[_Run]) -> str:
        return "\n\n".join(run.labelled if log.others else run.turn.text for run in heard)

    own = [
        n
        for n, run in enumerate(runs)
        if n >= opening
        and run.turn.speaker == "character"
        and (run.turn.name == log.name or not log.others)
    ]
    # Where the characters talk on without the user, the last greeting is what is answered.
    opening -= own[:1] == [opening]
    turns = []
    for before, n in zip([opening - 1, *own], own, strict=False):
        turns += [Turn("user", text(runs[before + 1 : n]), log.user_name), runs[n].turn]
    rounds = list(enumerate((runs[n] for n in own), 1))
    return replace(
        log,
        conversation=Conversation(tuple(turns), text(runs[:opening]), log.others),
        shared=sum(run.shared for _, run in rounds),
        ratings={n: run.ratings[-1] for n, run in rounds if run.ratings and not run.shared},
        left_out=Counter(),
    )
