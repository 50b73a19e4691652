"""How large and how deep a file may be. docs/files.md states the same numbers."""

from rolecall.base.text import quoted
from rolecall.errors import InputError

MEGABYTE = 1024 * 1024
MAX_BYTES = 128 * MEGABYTE
MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_TITLE_ROWS = 50
MAX_DEPTH = 64
MAX_UNPACKED_BYTES = 256 * MEGABYTE
MAX_YAML_BYTES = 16 * MEGABYTE
MAX_YAML_VALUES = 250_000


def too_many(place: str, limit: int, things: str) -> InputError:
    return InputError(
        f"{place}: more than {limit:,} {things}, which is the limit. "
        "Split the file, or remove what is not needed."
    )


def too_deep(place: str) -> InputError:
    return InputError(f"{place}: nested more than {MAX_DEPTH} levels deep. Flatten it.")


def too_large_unpacked(place: str) -> InputError:
    return InputError(
        f"{place}: it unpacks to far more than its size or to over "
        f"{MAX_UNPACKED_BYTES // MEGABYTE} MB. Save only the table, as CSV."
    )


def repeated_key(place: str, key: str) -> InputError:
    return InputError(f"{place}: the key {quoted(key)} appears twice. Delete or rename one.")


def check_size(place: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise too_many(place, MAX_ROWS, "rows")
    if columns > MAX_COLUMNS:
        raise too_many(place, MAX_COLUMNS, "columns")
    if rows * columns > MAX_CELLS:
        raise too_many(place, MAX_CELLS, "cells")
