"""From what follows `local/` to a GGUF file on this disk."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from rolecall.base import user_cache
from rolecall.errors import InputError
from rolecall.gateway.local import split


@dataclass(frozen=True)
class Weights:
    path: Path
    digest: str


def fetch(spec: str) -> Weights:
    """Find the weights for `<hub repo>`, `<hub repo>:<file>` or `<path>.gguf`.

    A repo stays at the revision first fetched, so that scores do not move when its owner uploads.
    """
    files = _files(_on_disk(spec) or _download(spec))
    for file in files:
        _check(file)
    return Weights(files[0], _digest(files))


def needs_download(spec: str) -> bool:
    return _on_disk(spec) is None


def _on_disk(spec: str) -> Path | None:
    if spec.lower().endswith(".gguf") and (Path(spec).is_absolute() or ":" not in spec):
        return Path(spec).absolute()
    known = user_cache.recall(f"repo {spec}")
    return Path(known) if known and all(file.is_file() for file in _files(Path(known))) else None


def _download(spec: str) -> Path:
    from rolecall.gateway.local import hub

    path = hub.download(spec)
    user_cache.remember(f"repo {spec}", str(path))
    return path


def _files(path: Path) -> list[Path]:
    return [path.with_name(name) for name in split.parts(path.name)]


def _check(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. Give the path of a readable .gguf file, or a hub repo."
        ) from error
    if magic != b"GGUF":
        raise InputError(f"{path}: not a GGUF file. Delete it and download the model again.")


def _digest(files: list[Path]) -> str:
    key = f"digest {[(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]}"
    if known := user_cache.recall(key):
        return known
    content = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: content)
    user_cache.remember(key, content.hexdigest())
    return content.hexdigest()
