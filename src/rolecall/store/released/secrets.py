"""Takes the secrets that a release wrote down out of every file of its store.

They are in the parameters that were `sent`, and in errors that echoed them. Only the manifests say
what they are, so those are rewritten last, and after a kill the next command begins again.
"""

import json
import re
import shutil
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl

from rolecall.base.hashing import file_digest
from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.secrets import HIDDEN, secrets_in
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store, replacing, write_bytes, write_text
from rolecall.store.released.manifests import hide_secrets, holds_secrets, settings_in
from rolecall.store.released.replies import without_secrets
from rolecall.store.shards import as_parquet, put_shard

Scrub = Callable[[str], str]

# A header's value may be an ordinary word, so questions, replies and verdicts are left alone.
_ERRORS = ("detail", "example", "problems")
_PREFECT = ("message", "data", "description", "resource", "related", "payload")


def scrub_store(store: Store) -> None:
    """A store that cannot be written still opens."""
    try:
        _scrub(store)
    except (OSError, sqlite3.Error, duckdb.Error) as error:
        watcher().doubted(Notice("erasing.secrets_stay", store=str(store.root), why=str(error)))


def _scrub(store: Store) -> None:
    with taking_turns(store, "secrets"):
        manifests = {}
        for path in store.manifests():
            with suppress(ValueError, LookupError, TypeError):
                manifest = json.loads(path.read_bytes())
                manifests[path] = manifest, secrets_in(settings_in(manifest))
        secrets = set[str]().union(*(found for _, found in manifests.values()))
        pattern = "|".join(map(re.escape, sorted(secrets, key=len, reverse=True))) or "(?!)"

        def scrub(text: str) -> str:
            return re.sub(pattern, HIDDEN, text)

        columns: dict[str, Scrub] = {"sent": without_secrets, **dict.fromkeys(_ERRORS, scrub)}
        old_shards, keys = _new_shards(store, columns)
        for path, (manifest, _) in manifests.items():
            for entry in manifest.get("shards", ()):
                entry["shard"]["key"] = keys.get(entry["shard"]["key"], entry["shard"]["key"])
            manifest["problems"] = list(map(scrub, manifest["problems"]))
            write_text(path, json.dumps(manifest, indent=1, ensure_ascii=False))
        for path in old_shards:
            path.unlink()
        for path in store.root.glob("runs/*/tables/*.parquet"):
            if (rows := _scrubbed(path, columns)) is not None:
                write_bytes(path, as_parquet(rows))
        _in_text_files(store, scrub)
        _in_sqlite(store.calls, columns)
        _in_sqlite(store.prefect_home / "prefect.db", dict.fromkeys(_PREFECT, scrub))
        _in_duckdb(store.database, columns)
        for path, (manifest, _) in manifests.items():
            if holds_secrets(manifest):
                hide_secrets(manifest)
                write_text(path, json.dumps(manifest, indent=1, ensure_ascii=False))


def _changes(texts: list[object], scrub: Scrub) -> dict[str, str]:
    return {text: safe for text in texts if isinstance(text, str) and (safe := scrub(text)) != text}


def _scrubbed(path: Path, columns: Mapping[str, Scrub]) -> pl.DataFrame | None:
    """None if the file holds no secret, or is too damaged to read."""
    with suppress(pl.exceptions.PolarsError):
        rows = pl.scan_parquet(path.read_bytes())
        held = rows.select(name for name in rows.collect_schema() if name in columns).collect()
        changes = {each.name: _changes([*each.unique()], columns[each.name]) for each in held}
        if safe := [pl.col(name).replace(new) for name, new in changes.items() if new]:
            return rows.with_columns(safe).collect()
    return None


def _new_shards(store: Store, columns: Mapping[str, Scrub]) -> tuple[list[Path], dict[str, str]]:
    """A shard is named by its content. Returns the old files, and the new key of each old one."""
    old, keys = [], {}
    for path in list(store.root.glob("shards/*/*.parquet")):
        if (rows := _scrubbed(path, columns)) is not None:
            keys[file_digest(path)] = put_shard(store, path.parent.name, rows)
            old.append(path)
    return old, keys


def _in_duckdb(path: Path, columns: Mapping[str, Scrub]) -> None:
    """An update leaves the old bytes in the file, so the rows are then copied to a new one."""
    if not path.exists():
        return
    with replacing(path) as clean, TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        copy = shutil.copyfile(path, Path(folder, "old.duckdb"))
        with duckdb.connect(copy) as database:
            listed = "select table_name, column_name from duckdb_columns() where not internal"
            for table, name in database.execute(listed).fetchall():
                if name in columns:
                    texts = database.execute(f'select distinct {name} from "{table}"').fetchall()
                    for old, new in _changes([text for (text,) in texts], columns[name]).items():
                        update = f'update "{table}" set {name} = ? where {name} = ?'
                        database.execute(update, [new, old])
            target = str(clean).replace("'", "''")
            database.execute(f"attach '{target}' as clean (storage_version 'v1.2.0')")
            database.execute("copy from database old to clean")


def _in_sqlite(path: Path, columns: Mapping[str, Scrub]) -> None:
    if not path.exists():
        return
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
        listed = """
            select tables.name, columns.name
            from sqlite_master as tables, pragma_table_info(tables.name) as columns
            where tables.type = 'table'
        """
        for table, name in database.execute(listed).fetchall():
            if name in columns:
                database.create_function("scrub", 1, columns[name])
                database.execute(
                    f'update "{table}" set {name} = scrub({name}) '
                    f"where iif(typeof({name}) = 'text', {name} <> scrub({name}), false)"
                )
        database.execute("vacuum")
        database.execute("pragma wal_checkpoint(truncate)")


def _in_text_files(store: Store, scrub: Scrub) -> None:
    """A log is mended. A cache record or a pin is made again for nothing."""
    logs = list(store.logs.glob("*.log*"))
    for path in (*logs, *store.shard_cache.glob("*"), *store.pins.glob("*")):
        text = path.read_text("utf-8", "replace") if path.is_file() else ""
        if (safe := scrub(text)) == text:
            continue
        if path in logs:
            path.write_text(safe, "utf-8")
        else:
            path.unlink()
