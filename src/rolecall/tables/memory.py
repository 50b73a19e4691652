"""How much memory DuckDB gets. It keeps all that it may, so it starts with little."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TypeVar

import duckdb
import psutil
from duckdb import DuckDBPyConnection

from rolecall.base.environment import release_memory
from rolecall.tables.engine import literal

T = TypeVar("T")

MB = 10**6
FIRST_LIMIT = 300 * MB
MOST_KEPT = 1 * MB


@contextmanager
def kept_small(connection: DuckDBPyConnection) -> Iterator[None]:
    """One thread adds floats in one order, so the same rows always give the same numbers."""
    with TemporaryDirectory(prefix="rolecall-", ignore_cleanup_errors=True) as spill:
        connection.execute(
            f"set threads = 1; set memory_limit = '{FIRST_LIMIT}B'; "
            f"set temp_directory = {literal(spill)}; "
            # Left alone, its allocator keeps what each query has finished with.
            f"set allocator_flush_threshold = '{MOST_KEPT}B'; "
            f"set allocator_bulk_deallocation_flush_threshold = '{MOST_KEPT}B'"
        )
        yield


def with_enough_memory(connection: DuckDBPyConnection, work: Callable[[], T]) -> T:
    """Do `work`, which must be safe to repeat, with more memory each time that it runs out.

    DuckDB spills to disk, but holds up to 2,048 rows at a time however long their texts are.
    """
    limit = FIRST_LIMIT
    while True:
        try:
            return work()
        except duckdb.OutOfMemoryException:
            if limit >= psutil.virtual_memory().total:
                raise
        limit = limit * 3 // 2
        connection.execute(f"set memory_limit = '{limit}B'")
        release_memory()
