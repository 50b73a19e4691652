"""What a provider will accept. A request that it refuses is changed, where that is harmless.

Our own defaults give way. A parameter that the user set never does: an experiment on
temperature must not quietly run without one.
"""

import json
import re
from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import Any

from rolecall.base.hashing import digest, encoded
from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.secrets import hidden
from rolecall.base.templates import Message
from rolecall.gateway.calls import LOWERED, Call
from rolecall.gateway.ping import STAGE as PING
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.entries import OLLAMA
from rolecall.spec.models import Model
from rolecall.spec.params import TOKEN_LIMITS, limit_in

_OF_MESSAGES = {"late_system", "system", "alternate"}
# What to try when a refusal does not say what is wrong. Each alters only the shape of a request.
HARMLESS = ("late_system", "alternate", "response_format")

_SYSTEM = r"(system|developer)\W{1,3}(role|message|prompt|instruction)|role.{0,60}system"
_ORDER = r"must alternate|first message must|start with a user|last role"
# OpenRouter, under `require_parameters`, does not say which parameter no provider takes.
_UNNAMED = r"handle the requested parameters"
# The first that fits and alters the request is tried, so the smaller of two changes comes first.
_SIGNS = {
    "max_completion_tokens": r"max_completion_tokens",
    "response_format": r"response.?format|schema|structured.output|grammar|too many states|"
    + _UNNAMED,
    "temperature": f"temperature|{_UNNAMED}",
    "late_system": f"{_SYSTEM}|{_ORDER}",
    "system": _SYSTEM,
    "alternate": _ORDER,
}


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    params: dict[str, Any]
    changes: frozenset[str]
    lowered: bool = False
    """Whether its token limit is under the one that we would like."""

    @property
    def limit(self) -> int | None:
        return limit_in(self.params)

    @property
    def summary(self) -> str:
        """What was really sent, short enough to keep with every reply."""
        sent = {name: value for name, value in self.params.items() if "header" not in name}
        if "response_format" in sent:
            sent["response_format"] = "json_schema"
        if isinstance(tools := sent.get("tools"), list):
            sent["tools"] = len(tools)
        if "system" in self.changes:
            sent["system_role"] = False
        if self.lowered:
            sent[LOWERED] = True
        # Most requests hold only numbers, and no secret is one.
        plain = all(
            isinstance(value, int | float) or value == "json_schema" for value in sent.values()
        )
        return encoded(sent if plain else hidden(sent)).decode()

    def with_limit(self, limit: int) -> "Request":
        return self.with_params({name: limit for name in TOKEN_LIMITS if name in self.params})

    def with_params(self, changed: dict[str, Any]) -> "Request":
        """None takes a parameter out."""
        params = {k: v for k, v in (self.params | changed).items() if v is not None}
        return replace(self, params=params)


class Dialect:
    """The changes that a model has been found to need, which the store remembers.

    A change to the messages holds only for calls with the same order of roles, and a refused
    schema only for itself. So what one card's calls teach never alters the prompts of another's.
    """

    def __init__(self, model: Model, replies: ReplyStore) -> None:
        self._model = model
        self._replies = replies
        self._known: dict[str, set[str]] = {}
        self._said: set[str] = set()

    def changes_for(self, call: Call) -> set[str]:
        return set().union(*map(self._changes_in, ["", *shape_of(call)]))

    def keep(self, call: Call, changes: set[str]) -> None:
        for change in sorted(changes):
            scope = _order_of(call) if change in _OF_MESSAGES else ""
            # Whoever refuses the ping's schema of one field takes none.
            if change == "response_format" and call.stage != PING:
                scope = _scope_of(call.schema_json)
            self._changes_in(scope).add(change)
            self._replies.keep_dialect(self._model.identity + scope, sorted(self._known[scope]))
            if change not in self._said:
                self._said.add(change)
                watcher().noted(Notice(f"gateway.changed_{change}", model=self._model.name))

    def _changes_in(self, scope: str) -> set[str]:
        if scope not in self._known:
            self._known[scope] = set(self._replies.dialect(self._model.identity + scope))
        return self._known[scope]


def shape_of(call: Call) -> tuple[str, ...]:
    """The order of its roles, and its schema if it has one."""
    return _order_of(call), *([_scope_of(call.schema_json)] if call.sent_schema else [])


@lru_cache
def _scope_of(schema: str) -> str:
    return digest(json.loads(schema))


def _order_of(call: Call) -> str:
    """The order of a call's roles, which more rounds of a conversation leave the same."""
    return _order_in("".join([message["role"][0] for message in call.messages]))


@lru_cache
def _order_in(roles: str) -> str:
    return "/" + re.sub("(?:ua)+u", "u", re.sub("at+", "", roles))


def build_request(call: Call, changes: Collection[str]) -> Request:
    params = dict(call.model.request_params)
    if "max_completion_tokens" in changes and "max_tokens" in params:
        params["max_completion_tokens"] = params.pop("max_tokens")
    if "temperature" in changes and "temperature" not in call.model.params:
        params.pop("temperature", None)
    if call.sent_schema and "response_format" not in changes:
        schema = {"name": call.stage, "strict": True, "schema": call.sent_schema}
        params["response_format"] = {"type": "json_schema", "json_schema": schema}
    if call.model.tools:
        # LiteLLM edits schemas in place.
        params["tools"] = deepcopy(call.model.tools)
    if call.model.model.startswith(OLLAMA):
        # Left alone, Ollama drops the front of a prompt that is over its small default context.
        params.setdefault("num_ctx", call.model.context)
        params["extra_body"] = {"truncate": False, "shift": False, **params.get("extra_body", {})}
    messages = call.messages
    if "late_system" in changes:
        messages = _without_late_system(messages)
    if "system" in changes:
        messages = _alternating(messages)
    elif "alternate" in changes:
        opening = [message for message in messages[:1] if message["role"] == "system"]
        messages = opening + _alternating(messages[len(opening) :])
    return Request(messages, params, frozenset(changes))


def change_for(refusal: str, call: Call, changes: Collection[str]) -> str | None:
    """The change that answers a refusal, if there is one that alters the request."""
    named = (change for change, sign in _SIGNS.items() if re.search(sign, refusal, re.IGNORECASE))
    return next((change for change in named if alters(change, call, changes)), None)


def alters(change: str, call: Call, changes: Collection[str]) -> bool:
    before, after = build_request(call, changes), build_request(call, {*changes, change})
    return (before.messages, before.params) != (after.messages, after.params)


def fix_for(refusal: str, model: Model) -> str | None:
    """The way out, if the refusal is of a parameter that we may not change."""
    named = [name for name in model.request_params if re.search(rf"\b{re.escape(name)}\b", refusal)]
    if not named:
        return None
    name = "top_p" if "top_p" in named else named[0]
    return f"Change `{name}` under its `params`, or leave it out with `{name}: null`."


def _without_late_system(messages: list[Message]) -> list[Message]:
    kept = messages[:1]
    for message in messages[1:]:
        if message["role"] != "system":
            kept.append(message)
        elif kept[-1]["role"] == "assistant":
            kept.append(message | {"role": "user"})
        else:
            kept[-1] = kept[-1] | {"content": f"{kept[-1]['content']}\n\n{message['content']}"}
    return kept


def _alternating(messages: list[Message]) -> list[Message]:
    joined: list[Message] = []
    for role, group in groupby(messages, _side):
        if role is None:
            joined += group
        else:
            joined.append({"role": role, "content": "\n\n".join(each["content"] for each in group)})
    # A character's greeting comes before any user turn, and such providers need one first.
    opener = [{"role": "user", "content": "..."}] if joined[0]["role"] == "assistant" else []
    return opener + joined


def _side(message: Message) -> str | None:
    """None for a tool's call or result, which must stay as it is."""
    if message["role"] == "tool" or "tool_calls" in message:
        return None
    return "assistant" if message["role"] == "assistant" else "user"
