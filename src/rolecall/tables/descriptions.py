"""What each table and column means, read from the docs, so that the two cannot differ.

In those pages, a heading that is a table's name is followed by its description and a Markdown
table of its columns. Under "Common columns" are those that tables need not describe again.
"""

import re
from dataclasses import dataclass
from functools import cache

from duckdb import DuckDBPyConnection

from rolecall.base.resources import TABLE_PAGES
from rolecall.tables.engine import literal

_SECTION = re.compile(r"^#+ (.*)\n((?:(?!#).*\n)*)", re.MULTILINE)
_ROW = re.compile(r"^\| (`.*?) \| (.*) \|$", re.MULTILINE)
_NAME = re.compile(r"`(\w+)`")
_LINK = re.compile(r"\[(.*?)\]\(.*?\)")


@dataclass(frozen=True)
class Description:
    text: str
    columns: dict[str, str]


@cache
def descriptions() -> dict[str, Description]:
    """By table, in the pages' order."""
    common: dict[str, str] = {}
    found = {}
    for page in TABLE_PAGES:
        for heading, body in _SECTION.findall(_LINK.sub(r"\1", page.read_text("utf-8"))):
            own = {
                name: text for names, text in _ROW.findall(body) for name in _NAME.findall(names)
            }
            if heading == "Common columns":
                common |= own
            elif table := _NAME.fullmatch(heading):
                paragraph = " ".join(body.strip().split("\n\n")[0].split())
                text, _, listed = paragraph.partition(" Common columns: ")
                shared = {name: common[name] for name in ["run", *_NAME.findall(listed)]}
                found[table[1]] = Description(text, shared | own)
    return found


def add_comments(connection: DuckDBPyConnection) -> None:
    """Describe the tables and views of the current database that have no comment yet."""
    query = """
        with relations as (
            select 'table' as kind, table_oid, table_name, database_name, schema_name, comment
            from duckdb_tables()
            union all
            select 'view', view_oid, view_name, database_name, schema_name, comment
            from duckdb_views()
        )
        select kind, table_name, list(column_name)
        from relations
        join duckdb_columns() using (table_oid, table_name, database_name, schema_name)
        where database_name = current_database() and schema_name = 'main'
            and relations.comment is null
        group by kind, table_name
    """
    statements = []
    for kind, table, columns in connection.execute(query).fetchall():
        if described := descriptions().get(table):
            statements.append(f"comment on {kind} {table} is {literal(described.text)}")
            statements += [
                f'comment on column {table}."{column}" is {literal(text)}'
                for column, text in described.columns.items()
                if column in columns
            ]
    connection.execute(";".join(statements))
