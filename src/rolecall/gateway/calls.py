"""A call to a model, and what came back."""

import json
import re
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from pydantic_core import to_json

from rolecall.base.hashing import digest_encoded, encoded
from rolecall.base.notices import Notice
from rolecall.base.reasoning import split_reasoning
from rolecall.base.statuses import UNUSABLE, Status
from rolecall.base.templates import Message
from rolecall.spec.conversations import ToolCall
from rolecall.spec.models import Model
from rolecall.spec.params import limit_in

_MESSAGE_OVERHEAD = 16
# Providers add a system prompt of their own about tools, of some hundreds of tokens.
_TOOLS_OVERHEAD = 1000
_LONGEST_STRING = re.compile(r'"maxLength":\d+')
LOWERED = "max_tokens_lowered"
"""In `sent`: the model took no higher limit."""

Front = tuple[int, int]
"""A place in a prompt: a message's index, and a number of its characters."""


class Place(NamedTuple):
    """Where a message belongs among those that an app or agent remembers. See takes.py."""

    thread: str
    after: str | None
    """The mark of the message before it, which must be the last that the thread was sent."""
    salt: str
    """What makes an app's ids new in each attempt at a run."""


class Counted(NamedTuple):
    """A prompt, with its tokens by our estimate and by the server's count."""

    messages: list[Message]
    sent: int
    read: int


@dataclass(frozen=True)
class Call:
    model: Model
    stage: str
    messages: list[Message]
    schema: dict[str, Any] | None = None
    sample: dict[str, Any] = field(default_factory=dict)
    """What tells apart calls that are otherwise the same: snapshot, seed, attempt."""
    fronts: tuple[Front, ...] = ()
    """Where the parts end that other calls open with too. They are no part of the key."""
    in_parts: bool = False
    """Each part of the answer stands alone, so what came before a cut is worth reading."""
    likely_answer: str = ""
    """What a dry run takes the answer to be, where one made from the schema would not do."""
    delay: float = 0
    """Seconds to wait before it is sent, if its reply is not stored."""
    place: Place | None = None
    earlier: tuple[Counted, ...] = ()
    """The conversation's last few prompts, which show a server that has begun to cut them."""

    @property
    def key(self) -> str:
        return self._hashes[0]

    @property
    def kin(self) -> int:
        """The same for this call at any token limit, which also sizes its schema's strings."""
        return self._hashes[1]

    @cached_property
    def _hashes(self) -> tuple[str, int]:
        model, messages, sample = self.model, encoded(self.messages), encoded(self.sample)
        schema, unsized = _encoded_schema(self.schema_json if model.structured else "null")
        key = digest_encoded(encoded(model.identity), messages, schema, sample)
        kin = digest_encoded(encoded(model.family), messages, unsized, sample)
        return key, int(kin[:15], 16)

    def at(self, place: Place) -> Self:
        """Unlike `replace`, this does not have the whole conversation hashed again."""
        placed = copy(self)
        vars(placed)["place"] = place
        return placed

    @cached_property
    def schema_json(self) -> str:
        return to_json(self.schema).decode()

    @property
    def mark(self) -> str:
        return self.key[:24] + (self.place.salt if self.place else "")

    @property
    def sent_schema(self) -> dict[str, Any] | None:
        return self.schema if self.model.structured else None

    @cached_property
    def likely_input_tokens(self) -> int:
        return sum(likely_tokens(text) + 4 for text in self._texts)

    @property
    def most_input_tokens(self) -> int:
        """A true upper bound, as no token is shorter than a byte."""
        texts = [*self._texts, str(self.sent_schema)]
        beside = _TOOLS_OVERHEAD if self.model.tools else 0
        return beside + sum(_bytes_in(text) + _MESSAGE_OVERHEAD for text in texts)

    @property
    def _texts(self) -> list[str]:
        texts = [message["content"] for message in self.messages]
        if self.model.tools:
            steps = [each | {"content": ""} for each in self.messages if "tool_calls" in each]
            texts += [to_json(each).decode() for each in [self.model.tools, *steps]]
        return texts


@dataclass(frozen=True)
class Reply:
    """What a provider returned, as it is stored. `finish` may also be `too_long`, `off_schema` or
    `error`."""

    content: str = ""
    finish: str = "stop"
    thinking: str = ""
    refusal: str = ""
    detail: str = ""
    sent: str = "{}"
    """The parameters that were really sent, as JSON."""
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    first_token: float | None = field(default=None, compare=False)
    """Seconds from the request to the first words, if the reply was streamed."""
    seconds: float | None = field(default=None, compare=False)
    """From the request to the reply's end. A batch has none."""
    cache_write_tokens: int = field(default=0, compare=False)
    """Only the ledger keeps this."""
    passing: bool = False
    """Whether an error may not come again. Errors are not stored."""

    @cached_property
    def _split(self) -> tuple[str, str]:
        return split_reasoning(self.content)

    @property
    def text(self) -> str:
        return self._split[0] or self.refusal.strip()

    @property
    def reasoning(self) -> str:
        return "\n".join(filter(None, [self.thinking.strip(), self._split[1]]))

    @property
    def cut_off(self) -> bool:
        return self.finish == "length"

    @property
    def shortened(self) -> bool:
        """The server answered, but to a part of the prompt."""
        return self.finish == "too_long" and self.input_tokens is not None

    @property
    def limit(self) -> int | None:
        return limit_in(json.loads(self.sent))

    @property
    def limit_was_lowered(self) -> bool:
        return LOWERED in json.loads(self.sent)

    @property
    def status(self) -> Status:
        match self.finish:
            case "error":
                return Status.ERROR
            case "too_long":
                return Status.TOO_LONG
            case "off_schema":
                return Status.UNPARSEABLE
            case "content_filter" if not self.refusal:
                return Status.FILTERED
        if self.text or self.tool_calls:
            return Status.OK
        return Status.TRUNCATED if self.cut_off or self.reasoning else Status.EMPTY

    @property
    def problem(self) -> str | None:
        if self.detail and self.finish != "error" and not isinstance(self.detail, Notice):
            return Notice("calls.refused", words=self.detail)
        return self.detail or UNUSABLE.get(self.status)


@lru_cache
def _encoded_schema(written: str) -> tuple[bytes, bytes]:
    """As it is, and with no limit on its strings. Most calls of a stage share one."""
    schema = json.loads(written)
    return encoded(schema), encoded(schema and _LONGEST_STRING.sub("", written))


def likely_tokens(text: str) -> int:
    """About four ASCII characters make a token, and one Chinese character (three bytes) does."""
    wide = wide_characters(text)
    return wide + (len(text) - wide + 3) // 4


def wide_characters(text: str) -> int:
    return (_bytes_in(text) - len(text)) // 2


def _bytes_in(text: str) -> int:
    # Python knows whether a text is ASCII without reading it.
    return len(text) if text.isascii() else len(text.encode())
