"""Every table, as the comment that opens its file in sql/ declares it.

    -- One row per suite and model: its score.
    --
    -- - run, suite, model
    -- - score (double): The mean of its task means.
    --
    -- Empty without `reply_scores`.

The first paragraph is the grain, and the second lists the columns in order. A column with no
meaning takes its meaning and type from sql/common.sql. Any other is text unless it says otherwise.
Beside DuckDB's types, `prose` is text that a user or a model wrote, which `prune` takes out, and
`sentence` is prose that may be one of our notices. A table is not worked out while the one that it
is empty without has no rows, or none that pass its filter, as in `items where pair is not null`.
A file with no query declares a table that Python fills.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rolecall.base.resources import SQL

# The folders of a run's tables, with their titles in the reference.
SUBJECTS = {
    "dialogue": "Scores, lapses and rounds",
    "staging": "What was asked and said",
    "judges": "Judges",
    "labels": "Labels",
    "trading": "THEATRON",
    "config": "The run and its config",
    "usage": "Tokens and cost",
}
# Queries read these, and users have no need of them.
INPUTS = "inputs"
# These span all runs, whichever run is chosen.
STORE = "store"

_COMMENT = re.compile(r"(?:--.*\n)*")
_COLUMNS = re.compile(r"(\w+(?:, \w+)*)(?: \((\S+)\))?(?:: (.+))?")
_EMPTY_WITHOUT = re.compile(r"^-- Empty without `(\w+)( where .+?)?`\.", re.MULTILINE)


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    meaning: str

    @property
    def sql_type(self) -> str:
        return re.sub("sentence|prose", "text", self.type)


@dataclass(frozen=True)
class Table:
    name: str
    subject: str
    grain: str
    columns: tuple[Column, ...]
    query: str
    empty_without: str | None
    needed_rows: str | None
    """That table with its filter, if it has one."""

    @property
    def no_rows(self) -> str:
        """A query that gives the table's columns alone."""
        return no_rows({column.name: column.sql_type for column in self.columns})

    @property
    def sentence_columns(self) -> list[str]:
        return [column.name for column in self.columns if column.type == "sentence"]


def no_rows(types: dict[str, str]) -> str:
    nulls = (f'null::{type_} as "{name}"' for name, type_ in types.items())
    return f"select {', '.join(nulls)} where false"


@cache
def tables_in(*folders: str) -> dict[str, Table]:
    paths = (path for folder in folders for path in sorted((SQL / folder).glob("*.sql")))
    return {path.stem: _declared(path, common_columns()) for path in paths}


def run_tables() -> dict[str, Table]:
    """The tables that every run publishes."""
    return tables_in(*SUBJECTS)


def published_tables() -> dict[str, Table]:
    return run_tables() | tables_in(STORE)


@cache
def common_columns() -> dict[str, Column]:
    return {column.name: column for column in _declared(SQL / "common.sql", {}).columns}


def _declared(path: Path, common: dict[str, Column]) -> Table:
    text = path.read_text("utf-8")
    query = _COMMENT.sub("", text, count=1)
    comment = text.removesuffix(query)
    grain, listed, *_ = re.sub(r"(?m)^-- ?", "", comment + "--\n").split("\n\n")
    columns = []
    for entry in re.split(r"(?m)^- ", listed)[1:]:
        if not (found := _COLUMNS.fullmatch(" ".join(entry.split()))):
            raise ValueError(f"{path}: write `- name (type): meaning` in place of {entry!r}.")
        names, type_, meaning = found.groups()
        for name in names.split(", "):
            usual = Column(name, "text", meaning) if meaning else common[name]
            columns.append(Column(name, type_ or usual.type, usual.meaning))
    source = _EMPTY_WITHOUT.search(comment)
    return Table(
        name=path.stem,
        subject=path.parent.name,
        grain=" ".join(grain.split()),
        columns=tuple(columns),
        query=query.strip(),
        empty_without=source[1] if source else None,
        needed_rows="".join(source.groups("")) if source else None,
    )
