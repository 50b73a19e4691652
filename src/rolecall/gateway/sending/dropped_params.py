"""Finding the sampling parameters that LiteLLM dropped or changed on the way to a provider."""

from collections.abc import Iterator, Mapping
from typing import Any

# Each parameter's names in providers' protocols, in lower case and without underscores.
_NAMES = {
    "temperature": ("temperature",),
    "top_p": ("topp", "p"),
    "top_k": ("topk", "k"),
    "seed": ("seed", "randomseed"),
    "frequency_penalty": ("frequencypenalty", "repeatpenalty", "repetitionpenalty"),
    "presence_penalty": ("presencepenalty",),
}
_NO_SETTINGS = ("response_format", "response_schema", "response_json_schema", "format")


def rewritten(params: Mapping[str, Any], body: dict[str, Any]) -> dict[str, Any]:
    """The value that `body` has for each parameter that differs there. None if it is missing."""
    settings = list(_settings(body))
    changed = {}
    for name, spellings in _NAMES.items():
        sent = [value for key, value in settings if key in spellings]
        if isinstance(params.get(name), int | float) and params[name] not in sent:
            changed[name] = sent[0] if sent else None
    return changed


def _settings(body: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Providers nest them: in `generationConfig`, `options`, `inferenceConfig` and so on."""
    for key, value in body.items():
        if isinstance(value, dict) and key not in _NO_SETTINGS:
            yield from _settings(value)
        elif isinstance(value, int | float):
            yield str(key).replace("_", "").lower(), value
