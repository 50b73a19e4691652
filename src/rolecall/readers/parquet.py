"""Parquet files."""

import io
from collections.abc import Sequence

from rolecall.errors import InputError
from rolecall.readers.limits import check_size
from rolecall.readers.rows import Column, Row, build_rows


def read_parquet(data: bytes, name: str, columns: Sequence[Column]) -> list[Row]:
    import polars as pl

    try:
        frame = pl.read_parquet(io.BytesIO(data))
        check_size(name, frame.height, frame.width)
        values = frame.rows()
    except InputError:
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        raise InputError(f"{name}: not a readable Parquet file. Export it again.") from error
    records = ((f"{name}, row {number}", cells) for number, cells in enumerate(values, 1))
    return build_rows(name, frame.columns, records, columns)
