"""Parquet files.

Polars reads them in a process of its own. On a damaged file it can panic across the terminal, or
abort when a garbled length asks for more memory than there is, and no `except` catches that.
"""

import io
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence

from rolecall.base.text import storable
from rolecall.errors import InputError
from rolecall.readers.formats.limits import MAX_UNPACKED_BYTES, check_size, too_large_unpacked
from rolecall.readers.formats.rows import Column, Row, Unreadable, build_rows

_MAGIC = b"PAR1"
_TIMEOUT_SECONDS = 120
_MAX_MEMORY = 16 * MAX_UNPACKED_BYTES


def read_parquet(data: bytes, name: str, columns: Sequence[Column]) -> list[Row]:
    damaged = InputError(
        f"{name}: not a readable Parquet file. It may be cut short or damaged. Export it again."
    )
    if not (data.startswith(_MAGIC) and data.endswith(_MAGIC)):
        raise damaged
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__, name],
            input=data,
            capture_output=True,
            check=True,
            timeout=_TIMEOUT_SECONDS,
            env={**os.environ, "POLARS_MAX_THREADS": "1", "RUST_BACKTRACE": "0"},
        )
    except subprocess.SubprocessError as error:
        raise damaged from error
    # The pickle is written by _main below, never taken from the file.
    result = pickle.loads(child.stdout)
    if isinstance(result, InputError):
        raise result
    headers, values = result
    records = ((f"{name}, row {number}", cells) for number, cells in enumerate(values, 1))
    return build_rows(name, headers, records, columns)


def _load(data: bytes, name: str) -> tuple[list[str], list[list[object]]]:
    import polars as pl

    table = pl.scan_parquet(io.BytesIO(data))
    check_size(name, table.select(pl.len()).collect().item(), len(table.collect_schema()))
    # By way of text, so that a 32-bit 1.1 does not become 1.100000023841858.
    frame = table.with_columns(pl.col(pl.Float32).cast(pl.String).cast(pl.Float64)).collect()
    # One dictionary entry can fill every row, so the size is counted as the rows unpack.
    rows, size = [], 0
    for row in frame.iter_rows(buffer_size=16):
        size += sum(len(cell) for cell in row if isinstance(cell, str | bytes | list))
        if size > MAX_UNPACKED_BYTES:
            raise too_large_unpacked(name)
        rows.append([_plain(cell) for cell in row])
    return frame.columns, rows


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        # Older writers store text without saying that it is text.
        try:
            return storable(value.decode())
        except UnicodeDecodeError:
            return Unreadable("holds binary data. Export it as text.")
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return storable(value) if isinstance(value, str) else value


def _main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
    result: object
    try:
        result = _load(sys.stdin.buffer.read(), sys.argv[1])
    except InputError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
