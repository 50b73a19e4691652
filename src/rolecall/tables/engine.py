"""DuckDB, set up the same way wherever we use it."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from rolecall.base.notices import Notice
from rolecall.tables.queries import queries_in

if TYPE_CHECKING:
    import polars as pl

# rolecall.duckdb holds these, so they say `case`: an older client cannot run a stored `if`.
INTERVAL_MACROS = ("clustered_means", "clustered_rates", "paired_differences", "holm")
DISTRIBUTIONS = ("beta_quantile", "t_quantile", "t_cdf")


def connect(**settings: Any) -> DuckDBPyConnection:
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, **settings})
    connection.execute("set enable_progress_bar = false; set timezone = 'UTC'")
    return connection


def add_statistics(connection: DuckDBPyConnection) -> set[Notice]:
    """Add what our queries call: the t and beta distributions, `said`, and the macros.

    Returns the notices that queries have said, which grows as they run.
    """
    from scipy.special import betaincinv, stdtr, stdtrit

    def t_quantile(share: float, df: float) -> float:
        return float(stdtrit(df, share))

    def t_cdf(value: float, df: float) -> float:
        return float(stdtr(df, value))

    def beta_quantile(share: float, a: float, b: float) -> float:
        return float(betaincinv(a, b, share))

    def sentence(code: str, values: str) -> str:
        said.add(notice := Notice(code, **json.loads(values)))
        return str(notice)

    said: set[Notice] = set()
    for function in (beta_quantile, t_quantile, t_cdf, sentence):
        connection.create_function(function.__name__, function)
    for macro in queries_in("macros").values():
        connection.execute(macro)
    return said


def public_macros() -> list[str]:
    """The statements that give users the interval macros, with no need of Python."""
    ours = queries_in("macros")
    return [*queries_in("distributions").values(), *(ours[name] for name in INTERVAL_MACROS)]


def literal(text: str | Path) -> str:
    """A string in SQL, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def file_list(paths: Iterable[Path]) -> str:
    """A list of exactly these files: DuckDB would read *, ? and [ in a path as a pattern."""
    escaped = ("".join(f"[{c}]" if c in "*?[" else c for c in str(path)) for path in paths)
    return f"[{', '.join(map(literal, escaped))}]"


def parquet(paths: Iterable[Path]) -> str:
    return f"read_parquet({file_list(paths)}, union_by_name = true, hive_partitioning = false)"


class _Stream:
    """Hands a frame over by the Arrow C interface. Given the frame itself, DuckDB wants pyarrow."""

    def __init__(self, frame: "pl.DataFrame") -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)


def add_frame(connection: DuckDBPyConnection, name: str, frame: "pl.DataFrame") -> None:
    connection.register("frame", _Stream(frame))
    connection.execute(f"create or replace table {name} as from frame")
    connection.unregister("frame")


def frame_of(connection: DuckDBPyConnection, query: str) -> "pl.DataFrame":
    import polars as pl

    # A statement such as COPY has no result.
    relation: DuckDBPyRelation | None = connection.sql(query)
    return pl.DataFrame() if relation is None else pl.DataFrame(relation)
