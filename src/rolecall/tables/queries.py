"""The queries in sql/, and which tables each reads."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

import duckdb

from rolecall.base.resources import SQL
from rolecall.tables.declarations import run_tables


@cache
def queries_in(*folders: str) -> dict[str, str]:
    """Each query under its file's name."""
    paths = (path for folder in folders for path in sorted((SQL / folder).glob("*.sql")))
    return {path.stem: path.read_text("utf-8") for path in paths}


def table_queries() -> dict[str, str]:
    return {name: table.query for name, table in run_tables().items() if table.query}


@cache
def tables_read(query: str, schema: str = "") -> frozenset[str]:
    """The names that a query selects from or hands to a table macro, its own CTEs included."""
    [(tree,)] = _parser().cursor().execute("select json_serialize_sql(?)", [query]).fetchall()
    parsed = json.loads(tree)
    if parsed["error"]:
        raise duckdb.ParserException(parsed["error_message"])
    return frozenset(name.lower() for name in _names(parsed, schema))


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})


def _names(node: Any, schema: str, *, in_macro: bool = False) -> Iterator[str]:
    if isinstance(node, dict):
        kind = node.get("type")
        if kind == "BASE_TABLE" and node["schema_name"] == schema:
            yield node["table_name"]
        in_macro = in_macro or (kind == "TABLE_FUNCTION" and not schema)
        if in_macro and node.get("kind") == "STRING":
            yield node["text"]
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _names(child, schema, in_macro=in_macro)
