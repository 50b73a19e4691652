"""The steps that give a release's manifest today's shape."""

from typing import Any

from rolecall.base.hashing import digest
from rolecall.base.secrets import hidden

Json = dict[str, Any]


def _places(manifest: Json) -> list[tuple[Json, str]]:
    config = manifest["config"]
    entries = [*config.get("models", ()), *config.get("judges", ()), config.get("generator")]
    keys = ("params", "api_base")
    return [(entry, key) for entry in filter(None, entries) for key in keys if key in entry]


def settings_in(manifest: Json) -> list[Any]:
    """They wrote a model's headers and address down as given, tokens included."""
    return [entry[key] for entry, key in _places(manifest)]


def holds_secrets(manifest: Json) -> bool:
    return any(hidden(each) != each for each in settings_in(manifest))


def hide_secrets(manifest: Json) -> None:
    for entry, key in _places(manifest):
        entry[key] = hidden(entry[key])


def _name_the_simulated_user(manifest: Json) -> None:
    """8f349c0 kept no hash of its simulated user, but names the generator that played it."""
    fingerprints = manifest.get("fingerprints", {})
    for entry in manifest.get("shards", ()):
        if "follow_ups" in entry["shard"]["calls"] and entry["label"]["suite"] in fingerprints:
            parts = fingerprints[entry["label"]["suite"]]
            parts.setdefault("simulated user", digest(manifest["config"]["generator"]))


def _add_pruned(manifest: Json) -> None:
    manifest.setdefault("pruned", False)


_STEPS = [hide_secrets, _name_the_simulated_user, _add_pruned]


def upgrade_manifest(manifest: Json) -> None:
    """Each step leaves a manifest of today's as it is."""
    for step in _STEPS:
        step(manifest)
