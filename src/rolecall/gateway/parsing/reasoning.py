"""Telling a model's reasoning from its answer, where a server has left both in the text."""

import re

_CLOSE = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_OPEN = re.compile(r"<think(?:ing)?>", re.IGNORECASE)

_HARMONY_START = r"(?:<\|start\|>assistant)?<\|channel\|>"
# Other models' markers, each with the tag that it stands for.
_MARKERS = {
    "<think>": [
        r"\[THINK\]",  # Mistral
        "◁think▷",  # Kimi
        "<seed:think>",
        r"<\|channel>thought",  # Gemma
        r"<\|START_THINKING\|>",  # Cohere
        _HARMONY_START + r"(?:analysis|commentary)<\|message\|>",  # gpt-oss
    ],
    "</think>": [
        r"\[/THINK\]",
        "◁/think▷",
        "</seed:think>",
        r"<channel\|>",
        r"<\|END_THINKING\|>",
        _HARMONY_START + r"final\s*(?:<\|constrain\|>\w+)?<\|message\|>",
    ],
    "": [r"<\|(?:end|return|START_RESPONSE|END_RESPONSE)\|>"],
}
_SPELLINGS = {tag: re.compile("|".join(markers)) for tag, markers in _MARKERS.items()}
# A character may have a <thought> in mid-reply, so these count only where they open it. The second
# is what remains of gpt-oss's channels when a server drops special tokens.
_OPENING_BLOCK = re.compile(
    r"\s*(?:<thought>(.*?)(?:</thought>|\Z)|analysis(.*?)assistantfinal)", re.DOTALL
)


def split_reasoning(content: str) -> tuple[str, str]:
    """The answer and the reasoning in a reply, whose markers may be unopened or unclosed."""
    *closed, rest = _CLOSE.split(_with_think_tags(content))
    # With no opening marker, all that comes before a closing one is reasoning.
    pieces = [_OPEN.split(part) if _OPEN.search(part) else ["", part] for part in closed]
    pieces.append(_OPEN.split(rest))
    answer = "".join(said for said, *_ in pieces)
    reasoning = "\n".join(thought.strip() for _, *thoughts in pieces for thought in thoughts)
    return answer.strip(), reasoning.strip()


def _with_think_tags(content: str) -> str:
    if block := _OPENING_BLOCK.match(content):
        content = f"<think>{block[1] or block[2] or ''}</think>{content[block.end() :]}"
    if not any(mark in content for mark in "<[◁"):
        return content
    tagged = _SPELLINGS["</think>"].sub("</think>", _SPELLINGS["<think>"].sub("<think>", content))
    return content if tagged == content else _SPELLINGS[""].sub("", tagged)
