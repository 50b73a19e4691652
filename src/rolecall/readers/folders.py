"""Wherever a file is taken, so is a folder of such files."""

from collections.abc import Collection
from pathlib import Path

from rolecall.base.progress import watcher
from rolecall.base.text import quoted
from rolecall.errors import InputError

_LONGEST_NAME = 255
_NOT_DATA = ("license", "licence", "readme")


def located(folder: Path, written: str) -> Path:
    """A path as a config in `folder` writes it."""
    if any(len(part.encode()) > _LONGEST_NAME for part in written.split("/")):
        raise InputError(f"{quoted(written)} is not a path. Put descriptions in a list.")
    return (Path.home() / written[2:]) if written.startswith("~/") else folder / written


def files_at(path: Path, suffixes: Collection[str]) -> list[Path]:
    """The file at `path`, or the files in that folder by name."""
    if not path.is_dir():
        return [path]
    entries = visible(path)
    files = [file for file in entries if file.suffix.lower() in suffixes and file.is_file()]
    if not files:
        raise InputError(
            f"{path}: this folder holds no file of the kinds {', '.join(suffixes)}. "
            "Name the folder that holds the files themselves."
        )
    if others := sorted({*entries} - {*files}):
        names = ", ".join(quoted(other.name + "/" * other.is_dir()) for other in others)
        watcher().noted(f"{path.name}: left out, as no kind of file that is read here: {names}.")
    return files


def visible(folder: Path) -> list[Path]:
    """A folder's entries, less those that macOS, Excel and repositories leave beside the data."""
    return sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith((".", "~$", "__MACOSX"))
        and entry.stem.lower() not in _NOT_DATA
    )
