"""Clears what the store's own Prefect server may have quoted: logs, artifacts, messages and events.

Its API cannot do that, as deleted rows stay in the file's free pages. Deployments, automations and
the list of flow runs are kept.
"""

import json
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing

from rolecall.errors import RunError
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store

_KEPT = "select id from flow_run where name in (select value from json_each(:kept))"
_OTHERS = f"where flow_run_id is null or flow_run_id not in ({_KEPT})"
_WORDLESS = "set message = null, data = null"
_STATEMENTS = {
    **{
        name: f"delete from {name} {_OTHERS}" for name in ("log", "artifact", "artifact_collection")
    },
    "flow_run_state": f"update flow_run_state {_WORDLESS} {_OTHERS}",
    "task_run_state": f"""
        update task_run_state {_WORDLESS} where task_run_id in (select id from task_run {_OTHERS})
    """,
    **{
        name: f"delete from {name}"
        for name in (
            "events",
            "event_resources",
            "automation_bucket",
            "automation_event_follower",
            "automation_held_event",
            "composite_trigger_child_firing",
        )
    },
}


def clear_prefect(store: Store, untouched_runs: Sequence[str]) -> None:
    # A pin holds all that its refresh was given, logs included.
    shutil.rmtree(store.pins, ignore_errors=True)
    path = store.prefect_home / "prefect.db"
    if not path.exists():
        return
    try:
        with (
            taking_turns(store, "prefect-server"),
            closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database,
        ):
            tables = {name for (name,) in database.execute("select name from sqlite_master")}
            for table in tables & _STATEMENTS.keys():
                database.execute(_STATEMENTS[table], {"kept": json.dumps(untouched_runs)})
            database.execute("vacuum")
            [(is_busy, _, _)] = database.execute("pragma wal_checkpoint(truncate)")
            if is_busy:
                raise sqlite3.OperationalError("it is in use")
    except sqlite3.Error as error:
        raise RunError(
            f"{path} could not be cleared ({error}). Stop `rolecall serve`, or delete that file if "
            "it is damaged. Then run this again, which goes on from here."
        ) from None
