"""Large models come in parts, named like `model-00001-of-00003.gguf`."""

import re

_PART = re.compile(r"(.*)-\d{5}-of-(\d{5})\.gguf")


def parts(name: str) -> list[str]:
    """Every file of the model that `name` belongs to. Given the first, llama.cpp finds the rest."""
    match = _PART.fullmatch(name)
    if not match:
        return [name]
    stem, total = match.groups()
    return [f"{stem}-{part:05}-of-{total}.gguf" for part in range(1, int(total) + 1)] or [name]
