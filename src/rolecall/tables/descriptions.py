"""What users read of the declarations: the database's comments, and the reference page."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from duckdb import DuckDBPyConnection

from rolecall.tables.declarations import (
    STORE,
    SUBJECTS,
    Column,
    common_columns,
    published_tables,
    tables_in,
)
from rolecall.tables.engine import literal

_OPENING = """\
# Tables

<!-- Made from the comments in sql/. tests/tables/test_declarations.py renews it. -->

A run's results are tables that you can query with DuckDB's SQL:

```sh
rolecall query "select model, score, ci_low, ci_high, n from leaderboard"
```

Scores in these tables run from 1 to 5, whatever scale the suite reports in. A table that does not
apply to a run is empty. In a run of an earlier version, a table that was added since is empty, and
such a column is null. These descriptions are also the comments in `rolecall.duckdb`.

In THEATRON's tables, a *cell* stands for the columns `model`, `symbol` and `injection`. A *group*
stands for those three plus `persona` and `wording`. All returns are log returns."""


def reference_page() -> str:
    """The Markdown of docs/reference/tables.md."""
    common = common_columns()
    parts = [_OPENING, "## Common columns", _listing(common.values())]
    for subject, title in (SUBJECTS | {STORE: "Across runs"}).items():
        parts.append(f"## {title}")
        for table in tables_in(subject).values():
            shared = [
                column.name
                for column in table.columns
                if column.name in common and common[column.name].meaning == column.meaning
            ]
            parts += [f"### `{table.name}`", table.grain, f"Common columns: {_names(shared)}."]
            if own := [column for column in table.columns if column.name not in shared]:
                parts.append(_listing(own))
    return "\n\n".join(parts) + "\n"


def _listing(columns: Iterable[Column]) -> str:
    rows = [
        f"| {_names(column.name for column in alike)} | {type_} | {meaning} |"
        for (type_, meaning), alike in groupby(columns, lambda each: (each.sql_type, each.meaning))
    ]
    return "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows])


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def add_comments(connection: DuckDBPyConnection) -> None:
    """Describe the tables and views of the current database that have no comment yet."""
    query = """
        select kind, table_name
        from (
            select 'table' as kind, table_name, database_name, schema_name, comment
            from duckdb_tables()
            union all
            select 'view', view_name, database_name, schema_name, comment
            from duckdb_views()
        )
        where database_name = current_database() and schema_name = 'main' and comment is null
    """
    connection.execute(";".join(_comments(connection.execute(query).fetchall())))


def _comments(relations: Iterable[tuple[str, str]]) -> Iterator[str]:
    tables = published_tables()
    for kind, name in relations:
        if table := tables.get(name):
            yield f"comment on {kind} {name} is {literal(table.grain)}"
            for column in table.columns:
                yield f'comment on column {name}."{column.name}" is {literal(column.meaning)}'
