"""The user's cache folder, which holds converted weights, and notes that save a run some time."""

import contextlib
import hashlib
import os
import uuid
from collections.abc import Iterator
from pathlib import Path


def folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "rolecall"


@contextlib.contextmanager
def replacing(path: Path, draft: Path) -> Iterator[None]:
    """Move `draft` to `path` once the block has written it, so that no reader sees half a file."""
    try:
        yield
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def recall(key: str) -> str | None:
    try:
        return _note(key).read_text(encoding="utf-8") or None
    except (OSError, UnicodeError):
        return None


def remember(key: str, value: str) -> None:
    note = _note(key)
    draft = note.with_suffix(f".{uuid.uuid4().hex}")
    # A note only saves time, so a read-only home must not stop a run.
    with contextlib.suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        with replacing(note, draft):
            draft.write_text(value, encoding="utf-8")


def _note(key: str) -> Path:
    return folder() / "notes" / hashlib.sha256(key.encode(errors="surrogateescape")).hexdigest()
