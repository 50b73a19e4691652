"""Parquet files."""

import io
from collections.abc import Iterator, Sequence

from rolecall.base.text import storable
from rolecall.errors import InputError
from rolecall.readers.formats.limits import MAX_UNPACKED_BYTES, check_size, too_large_unpacked
from rolecall.readers.formats.rows import Column, Row, Unreadable, build_rows


def read_parquet(data: bytes, name: str, columns: Sequence[Column]) -> list[Row]:
    import polars as pl

    def records(frame: pl.DataFrame) -> Iterator[tuple[str, list[object]]]:
        # One dictionary entry can fill every row, so the size is counted as the rows unpack.
        size = 0
        for number, row in enumerate(frame.iter_rows(buffer_size=16), 1):
            size += sum(len(cell) for cell in row if isinstance(cell, str | bytes | list))
            if size > MAX_UNPACKED_BYTES:
                raise too_large_unpacked(name)
            yield f"{name}, row {number}", [_plain(cell) for cell in row]

    try:
        table = pl.scan_parquet(io.BytesIO(data))
        check_size(name, table.select(pl.len()).collect().item(), len(table.collect_schema()))
        # By way of text, so that a 32-bit 1.1 does not become 1.100000023841858.
        frame = table.with_columns(pl.col(pl.Float32).cast(pl.String).cast(pl.Float64)).collect()
        return build_rows(name, frame.columns, records(frame), columns)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError):
        raise InputError(
            f"{name}: not a readable Parquet file. It may be cut short or damaged. Export it again."
        ) from None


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
