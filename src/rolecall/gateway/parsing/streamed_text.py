"""A stream's texts as one. Some give all so far in every event, or repeat it all in the last."""

from collections.abc import Sequence
from itertools import pairwise

# A text that comes more often than this is a model's stammer, and no app's doing.
_MOST_REPEATS = 4


def said_once(texts: Sequence[str], step_ends: Sequence[int]) -> str:
    """`step_ends` are the numbers of texts after which an app may begin afresh."""
    steps = (texts[start:end] for start, end in pairwise([0, *step_ends, len(texts)]))
    return _whole_in(texts) or "".join(_whole_in(step) or "".join(step) for step in steps)


def _whole_in(texts: Sequence[str]) -> str | None:
    """The last text, if it holds all the others. Laughter, such as ha and ha, only seems to."""
    texts = [*filter(str.strip, texts)]
    if len(texts) < 2 or len(set(last := _unspaced(texts[-1]))) < 3:
        return None
    if last == _unspaced("".join(texts[:-1])):
        return texts[-1]
    grows = all(after.startswith(before) for before, after in pairwise(map(_unspaced, texts)))
    different = len(set(map(str.strip, texts))) if grows else 0
    return texts[-1] if different > 1 and different * _MOST_REPEATS >= len(texts) else None


def _unspaced(text: str) -> str:
    return "".join(text.split())
