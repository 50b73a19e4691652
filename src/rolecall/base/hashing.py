"""Content hashes: the keys of calls, shards and runs."""

import hashlib
import json
from pathlib import Path
from typing import Any

# Stored keys depend on this encoding.
_encoded = json.JSONEncoder(
    sort_keys=True, default=lambda part: part.model_dump(mode="json")
).encode


def digest(*parts: Any) -> str:
    """The SHA-256 of JSON values and Pydantic models."""
    return hashlib.sha256(_encoded(parts).encode()).hexdigest()


class GrowingDigest:
    """`digest(*before, entries, *after)` for a list of entries that grows. Each is hashed once."""

    def __init__(self, *before: Any) -> None:
        self._so_far = hashlib.sha256(_encoded([*before, []]).removesuffix("]]").encode())
        self._comma = ""

    def append(self, entry: Any) -> None:
        self._so_far.update(f"{self._comma}{_encoded(entry)}".encode())
        self._comma = ", "

    def digest(self, *after: Any) -> str:
        whole = self._so_far.copy()
        whole.update(_encoded([[], *after]).removeprefix("[[").encode())
        return whole.hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
