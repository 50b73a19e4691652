"""The steps that bring a release's reply store up to date. SQLite's `user_version` counts them."""

import json
import sqlite3
from contextlib import suppress

from rolecall.base.secrets import hidden


def _scope_changes_to_messages(database: sqlite3.Connection) -> None:
    """8f349c0 changed the messages of all a model's calls. Now each order of roles finds out."""
    whole = database.execute("select identity, changes from dialects where length(identity) = 64")
    for identity, changes in whole.fetchall():
        kept = sorted(set(json.loads(changes)) - {"late_system", "system", "alternate"})
        database.execute("replace into dialects values (?, ?)", [identity, json.dumps(kept)])


def _hide_secrets(database: sqlite3.Connection) -> None:
    """Up to cfc5bb3, `sent` held every parameter but the headers."""
    database.execute("pragma secure_delete = on")
    for (sent,) in database.execute("select distinct sent from replies").fetchall():
        # A damaged page may hold anything.
        with suppress(TypeError, ValueError):
            if (safe := hidden(params := json.loads(sent))) != params:
                update = "update replies set sent = ? where sent = ?"
                database.execute(update, [json.dumps(safe, sort_keys=True), sent])


def _add_timings_and_tool_calls(database: sqlite3.Connection) -> None:
    present = {column[1] for column in database.execute("pragma table_info(replies)")}
    for name, kind in {"first_token": "real", "seconds": "real", "tool_calls": "text"}.items():
        if name not in present:
            database.execute(f"alter table replies add column {name} {kind}")


_STEPS = [_scope_changes_to_messages, _hide_secrets, _add_timings_and_tool_calls]


def upgrade_replies(database: sqlite3.Connection) -> None:
    """Each step may be taken twice, so a kill between them does no harm."""
    [(done,)] = database.execute("pragma user_version")
    for number, step in enumerate(_STEPS[done:], done + 1):
        step(database)
        database.execute(f"pragma user_version = {number}")
