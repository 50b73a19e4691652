"""Content hashes: the keys of calls, shards and runs."""

import hashlib
import json
from pathlib import Path
from typing import Any

# Stored keys depend on this encoding.
_encoded = json.JSONEncoder(
    sort_keys=True, check_circular=False, default=lambda part: part.model_dump(mode="json")
).encode


def digest(*parts: Any) -> str:
    """The SHA-256 of JSON values and Pydantic models."""
    return hashlib.sha256(_encoded(parts).encode()).hexdigest()


def encoded(part: Any) -> bytes:
    return _encoded(part).encode()


def digest_encoded(*parts: bytes) -> str:
    """`digest` of parts that are already `encoded`, so that two hashes can share a long one."""
    return hashlib.sha256(b"[%b]" % b", ".join(parts)).hexdigest()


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
