"""All that is known of the manifests of the releases 8f349c0 and cfc5bb3."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from rolecall.base.hashing import digest
from rolecall.base.secrets import hidden
from rolecall.store.paths import write_text


def hide_secrets(path: Path, manifest: dict[str, Any]) -> None:
    """They wrote a model's headers and address down as given, tokens included."""
    config = manifest["config"]
    entries = [*config.get("models", ()), *config.get("judges", ()), config.get("generator")]
    changed = False
    for entry in filter(None, entries):
        for key in {"params", "api_base"}.intersection(entry):
            before, entry[key] = entry[key], hidden(entry[key])
            changed |= before != entry[key]
    if changed:
        # A store that cannot be written still opens.
        with suppress(OSError):
            write_text(path, json.dumps(manifest, indent=1, ensure_ascii=False))


def simulated_user(manifest: dict[str, Any], suite: str) -> str:
    """8f349c0 kept no hash of its simulated user, but names the generator that played it."""
    hashed = manifest["fingerprints"][suite].get("simulated user")
    return str(hashed or digest(manifest["config"].get("generator")))
