"""Keeps a machine's paths, addresses and secrets out of a page that may be published."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from rolecall.spec.personas import free_id

_ADDRESS = re.compile(r"\b[a-z][a-z0-9+]*://[^\s'\"<>]*[^\s'\"<>.,:;)]")
_FOLDERS = re.compile(r"(?<![\w.<\]])(?:~|[A-Z]:)?(?:[/\\][^\s/\\'\"<>]+)+(?=[/\\])")
_LOCAL_FOLDERS = re.compile(r"^local/[/~].*(?=/)")
# Any other text under `params` may be a header or a key.
_PUBLIC_PARAMS = ("reasoning_effort", "verbosity", "service_tier")
SHORTEST_SECRET = 8


class Privacy:
    def __init__(self, config: dict[str, Any], store: Path) -> None:
        entries = [entry for _, entry in roles(config)]
        hidden = {text for entry in entries for text in _texts(_private_params(entry))}
        hidden |= {word for text in hidden for word in text.split()[1:]}
        hidden = {text for text in hidden if len(text) >= SHORTEST_SECRET}
        hidden |= {urlsplit(entry["api_base"]).netloc for entry in entries if entry["api_base"]}
        self._hidden = sorted(hidden, key=lambda text: (-len(text), text))
        # A pattern cannot tell where a folder with spaces in its name ends.
        self._folders = [str(path) for path in (store, *store.parents) if " " in str(path)]
        self._names: dict[str, str] = {}
        for entry in entries:
            self.name(entry["name"])

    def message(self, text: str) -> str:
        """An error or a problem, which may quote whatever a provider or a library said."""
        for name, shown in self._names.items():
            text = text.replace(name, shown)
        text = _ADDRESS.sub("[address]", text)
        for secret in self._hidden:
            text = text.replace(secret, "[hidden]")
        for folder in self._folders:
            text = text.replace(folder, "/folder")
        return _FOLDERS.sub("…", text)

    def name(self, name: str) -> str:
        """A model's name. One that was not given a name is called by its path."""
        if name not in self._names:
            self._names[name] = free_id(without_folders(name), list(self._names.values()))
        return self._names[name]


def without_folders(model: str) -> str:
    return _ADDRESS.sub("[address]", _LOCAL_FOLDERS.sub("local/…", model))


def roles(config: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """Each of a config's model entries, after its role."""
    return [
        *(("model", entry) for entry in config["models"]),
        *([("generator", config["generator"])] if config["generator"] else []),
        *(("judge", entry) for entry in config["judges"]),
    ]


def public_params(entry: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in entry["params"].items()
        if isinstance(value, int | float) or name in _PUBLIC_PARAMS
    }


def _private_params(entry: dict[str, Any]) -> list[Any]:
    public = public_params(entry)
    return [value for name, value in entry["params"].items() if name not in public]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def served_by(entry: dict[str, Any]) -> tuple[str | None, ...]:
    """What versions share. Every app has the same `model`, and so may two servers' own models."""
    return entry.get("model"), entry.get("api_base"), (entry.get("http") or {}).get("url")
