"""Telling a model's reasoning from its answer, where a server or an app left both in the text."""

import re

# MiniMax and Seed put a name of their own before the tag, as in <mm:think>.
_THINK = r"(?:\w{1,20}:)?think(?:ing)?"
_CLOSE = re.compile(rf"</{_THINK}\s?>", re.IGNORECASE)
_OPEN = re.compile(rf'<{_THINK}(?: \w+="[^"<>]*")*\s?>', re.IGNORECASE)

_HARMONY_START = r"(?:<\|start\|>assistant)?<\|channel\|>"
# Other markers, each with the tag that it stands for.
_MARKERS = {
    "<think>": [
        r"\[THINK\]",  # Mistral
        "◁think▷",  # Kimi
        "<Thoughts>",  # RisuAI
        r"<\|begin_of_thought\|>",  # OpenThinker
        r"<\|channel>thought",  # Gemma
        r"<\|START_THINKING\|>",  # Cohere
        _HARMONY_START + r"(?:analysis|commentary)<\|message\|>",  # gpt-oss
    ],
    "</think>": [
        r"\[/THINK\]",
        "◁/think▷",
        "</Thoughts>",
        r"<\|end_of_thought\|>",
        r"<channel\|>",
        r"<\|END_THINKING\|>",
        _HARMONY_START + r"final\s*(?:<\|constrain\|>\w+)?<\|message\|>",
    ],
    "": [r"<\|(?:end|return|START_RESPONSE|END_RESPONSE|(?:begin|end)_of_solution)\|>"],
}
_SPELLINGS = {tag: re.compile("|".join(markers)) for tag, markers in _MARKERS.items()}

# Open WebUI folds reasoning away as a quotation. A <details> with no such type is the character's.
_FOLDED = re.compile(
    r"""<details\s[^<>]{0,200}?\btype=["']?reasoning\b[^<>]{0,200}>"""
    r"\s*(?:<summary>[^<]*</summary>)?(.*?)(?:</details>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_QUOTATION_MARK = re.compile("^(?:>|&gt;) ?", re.MULTILINE)

# A character may have a <thought> in mid-reply, so these count only where they open it. The second
# is what remains of gpt-oss's channels when a server drops special tokens.
_ASIDE = "(?i:thoughts?|reason(?:ing)?)"
_OPENING_BLOCK = re.compile(
    rf"\s*(?:<{_ASIDE}>(.*?)(?:</{_ASIDE}>|\Z)|analysis(.*?)assistantfinal)", re.DOTALL
)
_ASIDE_TAG = re.compile(f"<(/?){_ASIDE}>")


def split_reasoning(content: str) -> tuple[str, str]:
    """The answer and the reasoning in a reply, whose markers may be unopened or unclosed."""
    if not (_has_marks(content) or "assistantfinal" in content):
        return content.strip(), ""
    *closed, rest = _CLOSE.split(_with_think_tags(content))
    # With no opening marker, all that comes before a closing one is reasoning.
    pieces = [_OPEN.split(part) if _OPEN.search(part) else ["", part] for part in closed]
    pieces.append(_OPEN.split(rest))
    answer = "".join(said for said, *_ in pieces)
    reasoning = "\n".join(thought.strip() for _, *thoughts in pieces for thought in thoughts)
    return answer.strip(), reasoning.strip()


def _has_marks(content: str) -> bool:
    return "<" in content or "[" in content or "◁" in content


def _with_think_tags(content: str) -> str:
    content = _with_opening_tagged(content)
    if not _has_marks(content):
        return content
    content = _FOLDED.sub(lambda block: _tagged(_QUOTATION_MARK.sub("", block[1])), content)
    tagged = _SPELLINGS["</think>"].sub("</think>", _SPELLINGS["<think>"].sub("<think>", content))
    return content if tagged == content else _SPELLINGS[""].sub("", tagged)


def _with_opening_tagged(content: str) -> str:
    if (first := _ASIDE_TAG.search(content)) and first[1]:
        return _tagged(content[: first.start()]) + content[first.end() :]
    thoughts, end = [], 0
    while block := _OPENING_BLOCK.match(content, end):
        thoughts.append(_tagged(block[1] or block[2] or ""))
        end = block.end()
    return "".join(thoughts) + content[end:]


def _tagged(thought: str) -> str:
    return f"<think>{thought}</think>"
