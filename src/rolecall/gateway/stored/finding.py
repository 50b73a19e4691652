"""Finding a call's stored reply: under its own key, or that of the same call at a lower limit."""

from collections.abc import Iterator
from contextvars import ContextVar
from typing import NamedTuple

from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.models import Model
from rolecall.store.released.replies import ReleasedKeys
from rolecall.store.run_context import RunContext


class Purpose(NamedTuple):
    work: str = ""
    """The id of the session that makes a call."""
    conversations: tuple[str, ...] = ()


purpose: ContextVar[Purpose] = ContextVar("purpose", default=Purpose())  # noqa: B039


class Finder:
    def __init__(self, replies: ReplyStore, context: RunContext, *, writes: bool = True) -> None:
        """Without `writes` the store is left as it is."""
        self._replies, self._context, self.writes = replies, context, writes
        self._set_aside: set[str] = set()
        self._pings: dict[str, list[Reply]] = {}
        self._released = ReleasedKeys(lambda model: (p.limit for p in replies.pings(model.model)))

    def note_use(self, call: Call) -> None:
        self._replies.note_use(call, self._context.run, *purpose.get())

    def find(self, call: Call) -> Reply | None:
        if call.key in self._set_aside:
            return self._replies.get(call.key) if self.writes else None
        if stored := self._replies.get(call.key):
            return stored
        for key in self._other_keys(call):
            if (reply := self._replies.get(key)) and _would_fit(reply, call.model):
                if self.writes:
                    self._replies.copy(key, call.key)
                return reply
        return None

    def set_aside(self, keys: list[str]) -> list[int]:
        """Have a chain of calls asked again, unless it was in this attempt that it ended.

        Returns what `ReplyStore.restore` takes.
        """
        if not self._replies.came_before(keys[-1], self._context.started):
            return []
        self._set_aside.update(keys)
        return self._replies.supersede(keys) if self.writes else []

    def pings(self, model: Model) -> list[Reply]:
        if not self._pings.get(model.model):
            self._pings[model.model] = self._replies.pings(model.model)
        return self._pings[model.model]

    def _other_keys(self, call: Call) -> Iterator[str]:
        yield from self._replies.kin_of(call)
        for key in self._released.of(call.model, call.messages, call.sent_schema, call.sample):
            if self._replies.came_before(key, self._context.started):
                yield key


def _would_fit(reply: Reply, model: Model) -> bool:
    return model.reply_limit is None or (reply.output_tokens or 0) <= model.reply_limit
