"""Tells whether two entries are one model, which each provider spells in its own way."""

import re

from rolecall.spec.items import Recording
from rolecall.spec.models import Model

Spelling = tuple[tuple[str, ...], tuple[str, ...]]

# A snapshot's date or number, Bedrock's revision, and a file's format and quantisation.
_RELEASE = re.compile(
    r"[-@](20\d\d-?\d\d-?\d\d|\d\d-20\d\d|\d{4}|00\d)\b|-v\d+(:\d+|(?=@))|[-.:]i?q\d\w*|\.gguf"
    r"|-(fp|bf|f|int)(4|8|16)\b"
)
# Bedrock's region and maker, as in us.anthropic.claude.
_MAKER = re.compile(r"^([a-z-]+\.)+(?=[a-z][^:]*$)")
# Words that some providers add to a name, and others do not.
_OPTIONAL = re.compile(
    r"meta|instruct|chat|it|latest|preview|free|nitro|floor|online|instant|versatile|gguf|awq|gptq"
)


def same_model(judge: Model, speaker: Model | Recording) -> bool:
    """An entry's `name` counts too, as only that can say what is behind a deployment."""
    return bool(_spellings(judge) & _spellings(speaker))


def _spellings(entry: Model | Recording) -> set[Spelling | str]:
    found: set[Spelling | str] = {_spelling(entry.name)}
    if isinstance(entry, Model):
        found |= {_spelling(entry.model), entry.weights_digest or entry.model}
    return found - {((), ())}


def _spelling(name: str) -> Spelling:
    """The words in any order and the numbers in theirs: claude-4.5-sonnet is claude-sonnet-4-5."""
    bare = _MAKER.sub("", _RELEASE.sub("", name.casefold().rpartition("/")[2]))
    words = [word for word in re.findall(r"[^\W\d_]+", bare) if not _OPTIONAL.fullmatch(word)]
    return tuple(sorted(words)), tuple(re.findall(r"\d+", bare))
