"""A release's reply file: the steps that bring it up to date, and the keys that it used."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from rolecall.base.hashing import digest
from rolecall.base.secrets import hidden
from rolecall.spec.models import Model
from rolecall.spec.params import at_limit


def _scope_changes_to_messages(database: sqlite3.Connection) -> None:
    """8f349c0 changed the messages of all a model's calls. Now each order of roles finds out."""
    whole = database.execute("select identity, changes from dialects where length(identity) = 64")
    for identity, changes in whole.fetchall():
        kept = sorted(set(json.loads(changes)) - {"late_system", "system", "alternate"})
        database.execute("replace into dialects values (?, ?)", [identity, json.dumps(kept)])


def without_secrets(sent: str) -> str:
    """Up to cfc5bb3, `sent` held every parameter but the headers."""
    # A damaged page may hold anything.
    with suppress(TypeError, ValueError):
        if (safe := hidden(params := json.loads(sent))) != params:
            return json.dumps(safe, sort_keys=True)
    return sent


def _hide_secrets(database: sqlite3.Connection) -> None:
    database.execute("pragma secure_delete = on")
    for (sent,) in database.execute("select distinct sent from replies").fetchall():
        if (safe := without_secrets(sent)) != sent:
            database.execute("update replies set sent = ? where sent = ?", [safe, sent])


def _add_timings_and_tool_calls(database: sqlite3.Connection) -> None:
    present = {column[1] for column in database.execute("pragma table_info(replies)")}
    for name, kind in {"first_token": "real", "seconds": "real", "tool_calls": "text"}.items():
        if name not in present:
            database.execute(f"alter table replies add column {name} {kind}")


_STEPS = [_scope_changes_to_messages, _hide_secrets, _add_timings_and_tool_calls]


def upgrade_replies(database: sqlite3.Connection) -> None:
    """`user_version` counts the steps. Each may be taken twice, so a kill does no harm."""
    [(done,)] = database.execute("pragma user_version")
    for number, step in enumerate(_STEPS[done:], done + 1):
        step(database)
        database.execute(f"pragma user_version = {number}")


class ReleasedKeys:
    """Where a release would have stored a call, if not under today's key.

    Its keys held the model's secrets. It also kept no record of the same call at a lower token
    limit, but its pings show which limits it ran with.
    """

    def __init__(self, limits_pinged: Callable[[Model], Iterable[int | None]]) -> None:
        self._limits_pinged = limits_pinged
        self._identities: dict[str, set[str]] = {}

    def of(self, model: Model, *messages_schema_and_sample: object) -> Iterator[str]:
        if model.identity not in self._identities:
            self._identities[model.identity] = _identities(model, self._limits_pinged(model))
        for identity in self._identities[model.identity]:
            yield digest(identity, *messages_schema_and_sample)


def _identities(model: Model, limits: Iterable[int | None]) -> set[str]:
    if model.http or model.tools:
        return set()
    lower = {each for each in limits if each and each < (model.max_tokens or float("inf"))}
    variants = [model.request_params, *(at_limit(model.request_params, each) for each in lower)]
    source = model.weights_digest or [model.model, model.api_base]
    found = {digest(source, params, model.sample, model.version) for params in variants}
    return found - {model.identity}
