"""Searches every byte of a store, with compressed files opened."""

import base64
import gzip
import json
import re
import zlib
from contextlib import suppress

import duckdb
import polars as pl


def files_holding(root, *words):
    """The files under `root` that hold any of `words`, as paths relative to it."""
    forms = {form.encode() for word in words for form in (word, json.dumps(word)[1:-1])}
    return {
        str(path.relative_to(root))
        for path in root.rglob("*")
        if path.is_file() and any(form in content for content in _opened(path) for form in forms)
    }


def _opened(path):
    yield (raw := path.read_bytes())
    if raw.startswith(b"PAR1"):
        with suppress(pl.exceptions.PolarsError):
            yield repr(pl.read_parquet(raw).rows()).encode()
    elif path.suffix == ".duckdb":
        with duckdb.connect(path, read_only=True) as database:
            for (table,) in database.sql("show tables").fetchall():
                yield repr(
                    database.sql(f"select columns(*)::text from {table}").fetchall()
                ).encode()
    elif path.suffix == ".html":
        for packed in re.findall(rb"[A-Za-z0-9+/]{80,}={0,2}", raw):
            with suppress(ValueError, OSError, EOFError, zlib.error):
                yield gzip.decompress(base64.b64decode(packed))
