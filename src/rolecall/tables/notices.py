"""Notices in tables. A column holds the English sentence, and `notices` holds it as data."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import duckdb
from duckdb import DuckDBPyConnection

from rolecall.base.notices import from_json
from rolecall.store.released.sentences import recovered
from rolecall.tables.declarations import run_tables

PROBLEMS = "select unnest(string_split(problems, chr(10))) from runs"


@cache
def sentence_columns() -> frozenset[str]:
    return frozenset(name for table in run_tables().values() for name in table.sentence_columns)


def as_notices(connection: DuckDBPyConnection, texts: Iterable[str]) -> list[str]:
    """Each text that is one of our sentences becomes its notice. Any other stays as it is."""
    texts = list(texts)
    query = "select sentence, notice from notices where sentence in (select unnest(?::text[]))"
    known: dict[str, str] = {}
    # A connection need not be one to a store.
    with suppress(duckdb.CatalogException):
        for sentence, notice in connection.execute(query, [list(set(texts))]).fetchall():
            # The catalogue may have lost the code since, or changed its values.
            with suppress(LookupError, OSError):
                known[sentence] = from_json(notice)
    known |= {text: recovered(text) for text in set(texts) - known.keys()}
    return [known[text] for text in texts]


def problems_of(connection: DuckDBPyConnection) -> list[str]:
    """Why the connection's run is incomplete."""
    return as_notices(connection, (line for (line,) in connection.execute(PROBLEMS).fetchall()))
