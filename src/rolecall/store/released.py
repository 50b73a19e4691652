"""All that is known of the manifests of the releases 8f349c0 and cfc5bb3."""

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


def hide_settings(manifest: Json) -> bool:
    """Returns whether there was anything to hide."""
    before = settings_in(manifest)
    for entry, key in _places(manifest):
        entry[key] = hidden(entry[key])
    return settings_in(manifest) != before


def simulated_user(manifest: Json, suite: str) -> str:
    """8f349c0 kept no hash of its simulated user, but names the generator that played it."""
    hashed = manifest["fingerprints"][suite].get("simulated user")
    return str(hashed or digest(manifest["config"].get("generator")))
