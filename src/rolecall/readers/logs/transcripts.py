"""What a program's reader is given, and what it makes of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rolecall.readers.logs.metadata import Rating
from rolecall.spec.conversations import ToolCall
from rolecall.spec.logs import Omission

Side = Literal["system", "user", "character", "aside"]


class Entry(NamedTuple):
    """A line of a file, an entry of its list, or the whole of it."""

    place: str
    id: str
    """For a conversation that has none of its own."""
    value: Any
    places: Sequence[str] = ()
    """Of each message, if the whole file is a list of them."""

    def placed(self, messages: Iterable[Any]) -> Iterator[tuple[str, Any]]:
        for n, message in enumerate(messages):
            if message is not None:
                yield self.places[n] if self.places else f"{self.place}, message {n + 1}", message

    def part(self, number: int, value: Any) -> "Entry":
        return Entry(f"{self.place}, entry {number}", f"{self.id}-{number}", value)


class Message(NamedTuple):
    side: Side
    text: str = ""
    name: str = ""
    rating: Rating | None = None
    tool_calls: tuple[tuple[str, ToolCall], ...] = ()
    """Each with its id, which may be empty."""
    tool_results: tuple[tuple[str, str], ...] = ()
    """Each with the id of its call."""
    left_out: tuple[Omission, ...] = ()
    sent: str = ""
    """When, in the program's own words. It tells a copy from a message that only reads the same."""

    @property
    def is_said(self) -> bool:
        return bool(self.text) and self.side in ("user", "character")


def omitted(omission: Omission) -> Message:
    return Message("aside", left_out=(omission,))


class Call(NamedTuple):
    """What ties one call to a model to the other calls of its conversation."""

    reply_at: int
    """How many of the messages were sent. The rest came back."""
    id: str = ""
    """Its own or its trace's. Records with one id and the same words are one call."""
    user: str = ""
    """The user or the session. Calls that differ in it are never joined."""
    after: str = ""
    """The id of the call that it continues, if the provider keeps the history."""
    thread: str = ""
    """The id of a history that the provider keeps."""
    time: str = ""
    """It puts the calls of a thread in order."""
    outline: bool = False
    """It only sums up a trace, and is not needed if the trace's calls are there."""


@dataclass
class Transcript:
    """The messages of one conversation or one call, as its program saved them."""

    place: str
    id: str
    messages: list[Message]
    fields: dict[str, Any] = field(default_factory=dict)
    """What else was saved with it: names, a rating, and attributes."""
    call: Call | None = None
    as_call: Call | None = None
    """What it is if it proves to be one call's record, and not a whole conversation's."""
    is_branch: bool = False
    """Its program marks it as begun with a copy of another chat."""
    left_out: Counter[Omission] = field(default_factory=Counter)
    file: str = ""
    shared: int = 0
    """How many of the first messages are in another transcript too, or are an app's examples."""
    origin: "Transcript | None" = None
    """The first of the transcripts that share messages, directly or through others."""

    def tie(self, **ties: Any) -> None:
        """Make it a call, with those of these fields of `Call` that are not empty."""
        call = self.call or Call(len(self.messages))
        self.call = call._replace(**{name: value for name, value in ties.items() if value})


Read = Iterator[Transcript | Omission]
"""An `Omission` stands for a record that holds no conversation."""
