"""Writes a run's questions and result tables as plain files."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import yaml

from rolecall.base.output import WRITERS, to_json
from rolecall.errors import InputError
from rolecall.spec.items import turn_fields
from rolecall.store.catalog import choose_run, choose_runs
from rolecall.store.paths import Store, replacing, write_text
from rolecall.tables.reading import Rows, reading, rows_of

SUFFIXES = {"csv": "csv", "json": "json", "markdown": "md"}
_ITEM_FIELDS = ("task", "persona_id", "name", "persona", "environment", "scene", "pair", "variant")


def export_questions(store: Store, run: str | None, suite: str | None, out: Path) -> int:
    """Write a suite's items in the form that `questions:` and `items:` read. Returns how many."""
    if out.suffix.lower() not in (".yaml", ".yml", ".json"):
        raise InputError(f"--out: {out.name} should end in .yaml or .json.")
    if out.exists():
        raise InputError(f"{out} exists and may hold edits, so it is left as it is. Name another.")
    query = """
        select items.*, name from items left join personas using (run, suite, persona_id)
        where status = 'ok'
    """
    with reading(store, [choose_run(store, run)], only_for=query) as connection:
        rows = rows_of(connection, query)
    suites = sorted({row["suite"] for row in rows})
    if not suites:
        raise InputError("This run has no questions. Name another with --run.")
    if suite not in suites and (suite or len(suites) > 1):
        raise InputError(f"--suite: name one of {', '.join(suites)}.")
    rows = [row for row in rows if suite in (None, row["suite"])]
    items = [_item(list(rounds)) for _, rounds in groupby(rows, itemgetter("item_id"))]
    if out.suffix.lower() == ".json":
        write_text(out, to_json(items, indent=2) + "\n")
    else:
        write_text(out, "\n".join(map(_as_yaml, items)))
    return len(items)


def export_tables(store: Store, run: str | None, format_: str, out: Path) -> list[Path]:
    """Write each table that has rows into the folder `out`."""
    if format_ not in SUFFIXES:
        raise InputError(f"--format: use one of {', '.join(SUFFIXES)}.")
    written = []
    with reading(store, choose_runs(store, run)) as connection:
        for (name,) in connection.execute("show tables").fetchall():
            if not connection.execute(f"from {name} limit 1").fetchall():
                continue
            result = connection.execute(f"from {name}")
            columns = [column[0] for column in result.description]
            written.append(out / f"{name}.{SUFFIXES[format_]}")
            # Without the mark, Excel takes UTF-8 for the local code page.
            encoding = "utf-8-sig" if format_ == "csv" else "utf-8"
            with replacing(written[-1]) as scratch, scratch.open("w", encoding=encoding) as file:
                WRITERS[format_](file, columns, iter(result.fetchone, None))
    return written


def _item(rounds: Rows) -> dict[str, Any]:
    item = {"id": rounds[0]["item_id"]} | {name: rounds[0][name] for name in _ITEM_FIELDS}
    for row in rounds:
        item |= zip(turn_fields(row["round"]), (row["question"], row["reference"]), strict=True)
    return {name: value for name, value in item.items() if value is not None}


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Our reader follows YAML 1.2, in which more spellings are numbers than PyYAML knows.
        style = "|" if "\n" in text else None if text[:1].isalpha() else "'"
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def _as_yaml(item: dict[str, Any]) -> str:
    return yaml.dump([item], Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)
