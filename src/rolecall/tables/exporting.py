"""Writes a run's questions and result tables as plain files."""

import io
import sys
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from ruamel.yaml import YAML
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import SafeRepresenter

from rolecall.base.output import WRITERS, to_json
from rolecall.errors import InputError
from rolecall.spec.items import turn_fields
from rolecall.store.catalog import choose_runs, run_with_words
from rolecall.store.paths import Store, replacing, write_text
from rolecall.tables.engine import literal
from rolecall.tables.reading import Rows, reading, rows_of

SUFFIXES = {"csv": "csv", "json": "json", "markdown": "md", "parquet": "parquet"}
_BOOLEANS = ("y", "n", "yes", "no", "on", "off")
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
            and coalesce(move, '') not in ('memory_tell', 'memory_ask', 'memory_stranger')
    """
    with reading(store, [run_with_words(store, run)], only_for=query) as connection:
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
        write_text(out, "\n".join(map(as_yaml, items)))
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
            written.append(out / f"{name}.{SUFFIXES[format_]}")
            with replacing(written[-1]) as scratch:
                _write_table(connection, name, format_, scratch)
    return written


def _write_table(connection: DuckDBPyConnection, name: str, format_: str, path: Path) -> None:
    if format_ == "parquet":
        connection.execute(f"copy {name} to {literal(path)} (format parquet, use_tmp_file false)")
        return
    result = connection.execute(f"from {name}")
    columns = [column[0] for column in result.description]
    # Without the mark, Excel takes UTF-8 for the local code page.
    with path.open("w", encoding="utf-8-sig" if format_ == "csv" else "utf-8") as file:
        WRITERS[format_](file, columns, iter(result.fetchone, None))


def _item(rounds: Rows) -> dict[str, Any]:
    item = {"id": rounds[0]["item_id"]} | {name: rounds[0][name] for name in _ITEM_FIELDS}
    for row in rounds:
        item |= zip(turn_fields(row["round"]), (row["question"], row["reference"]), strict=True)
    return {name: value for name, value in item.items() if value is not None}


class _Representer(SafeRepresenter):
    def represent_text(self, text: str) -> ScalarNode:
        style = "|" if "\n" in text else None
        # Only escapes keep controls and rare line breaks. A tool that follows YAML 1.1 would read
        # a bare `no` or 1:30 as something else.
        if not text.replace("\n", "").isprintable() or text[:1].isspace():
            style = '"'
        elif not style and (not text[:1].isalpha() or text.lower() in _BOOLEANS):
            style = "'"
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Representer.add_representer(str, _Representer.represent_text)


def as_yaml(item: dict[str, Any]) -> str:
    yaml: Any = YAML(typ="safe", pure=True)
    yaml.Representer = _Representer
    yaml.default_flow_style = yaml.sort_base_mapping_type_on_output = False
    # ruamel.yaml can add a space where it folds a long line.
    yaml.width = sys.maxsize
    stream = io.StringIO()
    yaml.dump([item], stream)
    return stream.getvalue()
