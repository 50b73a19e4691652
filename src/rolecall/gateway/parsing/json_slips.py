"""Mending the slips in a model's JSON that have only one meaning."""

import re
from collections.abc import Sequence

from rolecall.base.templates import Message

_START = re.compile(r'\{\s*"')
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}]|\b(?:True|False|None)\b|,(?=\s*[}\]])', re.DOTALL)
# Each is as long as its slip, so places in the text stay as they are.
_MENDS = {"True": "true", "False": "false", "None": "null", ",": " "}
# If so many characters up to a slip also stand in the prompt, the model is quoting it.
_QUOTATION = 60


def mended(reply: str, prompt: Sequence[Message]) -> str:
    """The reply with Python's constants respelt, trailing commas gone and a last brace added.

    JSON that was copied from the prompt is left broken, so that a graded reply cannot plant it.
    """
    text = reply.rstrip("` \n")
    told = _squeezed("".join(each["content"] for each in prompt if each["role"] != "assistant"))
    end = 0
    while opening := _START.search(text, end):
        start, depth, end = opening.start(), 0, len(text)
        slips: list[tuple[int, int, str]] = []
        for token in _TOKEN.finditer(text, start):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if token[0] in _MENDS:
                slips.append((*token.span(), _MENDS[token[0]]))
            if depth == 0:
                end = token.end()
                break
        if depth == 1:
            slips.append((end, end, "}"))
        if any(_is_quoted(text[start:], upto - start, mend, told) for _, upto, mend in slips):
            continue
        for at, upto, mend in slips:
            text = text[:at] + mend + text[upto:]
    return text


def _is_quoted(source: str, slip_end: int, mend: str, told: str) -> bool:
    # A comma is a slip only with the bracket that follows it.
    after = _squeezed(source[slip_end:])[:1] if mend == " " else ""
    return _squeezed(source[:slip_end])[-_QUOTATION:] + after in told


def _squeezed(text: str) -> str:
    return "".join(text.replace("\\", "").split())
