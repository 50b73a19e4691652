"""Users' rules that need no judge: what a reply must hold or never hold, call, or fit."""

import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any, Literal

import regex

from rolecall.base.notices import Notice
from rolecall.base.text import quoted, storable
from rolecall.dialogue.checks.words import LETTER, UNSPACED, clipped, folded
from rolecall.errors import InputError
from rolecall.spec.conversations import ToolCall, Turn
from rolecall.spec.json_replies import field_in, keys_in, misfit, parsed, values_in
from rolecall.spec.lapses import PATTERN_SECONDS, Lapse, Rule, runaway
from rolecall.spec.tools import Offered, is_handed, is_nearly, is_tool

_GAP = r"[\s\-\u2010-\u2015\u2212*_~`]"
_JOINT = re.compile(
    rf"((?<=\w)[\s\-\u2010-\u2015]+(?=\w)|(?<=\S)\s+|(?<=[{UNSPACED}])(?=[{UNSPACED}]))"
)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Korean joins endings to a word, so its words have no edge to look for.
_EDGE = rf"(?![\uac00-\ud7af]){LETTER}"
# The end of a text, from the start of a word in its last sentence.
_LEAD_IN = re.compile(rf"(?:(?<=[\s。！？，{UNSPACED}])|^)[^\n.!?。！？]*\Z")
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
# JSON in a string in JSON doubles its backslashes each time, so none goes deep.
_MOST_NESTED = 4
_UNKNOWN = Offered()


class RunawayPattern(InputError):
    def __init__(self, rule: Rule, pattern: str) -> None:
        super().__init__(f'Rule "{rule.id}": {runaway(pattern)}.')
        self.rule = rule


def breaks_rule(rule: Rule, reply: Turn, offered: Offered = _UNKNOWN) -> Lapse | None:
    if rule.never:
        return _says(rule.id, rule.never, reply, offered)
    if rule.never_calls:
        for call in reply.tool_calls:
            if any(is_tool(call.name, named) for named in rule.never_calls):
                return _lapse(rule.id, str(call), Notice("checks.never_call", tool=call.name))
    if rule.schema_:
        for message in reply.as_written:
            if reason := _malformed(message, rule.schema_):
                return _lapse(rule.id, message, reason)
    if rule.never_matches and (span := _match(rule, rule.never_matches, reply.text)):
        reason = Notice("checks.never_match", pattern=quoted(rule.never_matches))
        return _lapse(rule.id, _around(reply.text, *span), reason)
    if rule.always_matches and reply.text and not _match(rule, rule.always_matches, reply.text):
        reason = Notice("checks.always_match", pattern=quoted(rule.always_matches))
        return _lapse(rule.id, reply.text, reason)
    return None


def near_miss(rule: Rule, reply: Turn, offered: Offered) -> Notice | None:
    """Why a reply that breaks no rule on calls cannot be said to keep it."""
    for named in rule.never_calls or ():
        for call in () if offered.has(named) else reply.tool_calls:
            if is_nearly(call.name, named):
                return Notice("checks.near_call", tool=quoted(call.name), named=quoted(named))
            if is_handed(call.name, _decoded(call), named):
                return Notice("checks.call_within", tool=quoted(call.name), named=quoted(named))
    return None


def forbidden_spans(rule: Rule, text: str) -> Iterator[tuple[int, int]]:
    """Each place where a text holds what `never` or `never_matches` forbids."""
    at = 0
    while at < len(text):
        span = None
        if rule.never:
            span = _find(_text_pattern(rule.never).search, text[at:], _plain)
        elif rule.never_matches:
            span = _match(rule, rule.never_matches, text[at:])
        if span is None:
            return
        yield at + span[0], at + span[1]
        at += span[1]


def lacks_reply_field(reply: Turn, path: str) -> Lapse | None:
    for message in reply.as_written if reply.raw else ():
        if field_in(message, path) is None:
            reason = Notice("checks.no_field", field=quoted(path))
            return _lapse("lacks_reply_field", message, reason)
    return None


def _lapse(kind: str, quote: str, reason: Notice) -> Lapse:
    return Lapse(kind, clipped(quote) or quote, reason)


def _says(kind: str, never: str, reply: Turn, offered: Offered) -> Lapse | None:
    search = _text_pattern(never).search
    if span := _find(search, reply.text, _plain):
        reason = Notice("checks.never_say", text=quoted(never))
        return _lapse(kind, _around(reply.text, *span), reason)
    for call in reply.tool_calls:
        for value in arguments_of(call, offered):
            if span := _find(search, value, _plain):
                reason = Notice("checks.never_pass", text=quoted(never), tool=call.name)
                return _lapse(kind, _around(value, *span), reason)
    return None


def arguments_of(call: ToolCall, offered: Offered = _UNKNOWN) -> Iterator[str]:
    """Their values and keys. The outermost keys, and those declared, are the app's words."""
    arguments = _decoded(call)
    values = [str(value) for _, value in values_in(arguments) if not isinstance(value, bool | None)]
    keys = [key for parent, key in keys_in(arguments) if parent and key not in offered.parameters]
    for text in values + keys:
        yield from map(storable, _unescaped(text))


def _decoded(call: ToolCall) -> Any:
    arguments: Any = call.arguments
    with suppress(ValueError):
        while isinstance(arguments, str):
            arguments = parsed(arguments)
    return arguments


def _unescaped(text: str) -> Iterator[str]:
    """A text as it stands, and with each layer of JSON's escapes undone. It need not parse."""
    for _ in range(_MOST_NESTED):
        yield text
        text, undone = _ESCAPES.subn(lambda found: json.loads(f'"{found[0]}"'), text)
        if not undone:
            return


def _malformed(reply: str, schema: dict[str, Any]) -> Notice | None:
    try:
        value = parsed(reply)
    except ValueError as error:
        return Notice("checks.not_json", cause=str(error))
    if found := misfit(value, schema):
        return Notice("checks.off_schema", place=found[0], cause=clipped(found[1]))
    return None


def _match(rule: Rule, pattern: str, reply: str) -> tuple[int, int] | None:
    search = partial(_pattern(pattern).search, timeout=PATTERN_SECONDS, concurrent=False)
    try:
        span = _find(search, reply, str)
        if span is None and _visible(reply) != reply:
            span = _find(search, reply, _visible)
    except TimeoutError:
        raise RunawayPattern(rule, pattern) from None
    return span


def _around(reply: str, start: int, end: int) -> str:
    """A few words on either side show how it came to be said."""
    before = _LEAD_IN.search(reply, max(0, start - 60), start)
    after = re.match(
        r"[^\n。！？]{0,60}?(?:[.!?](?!\w)|[。！？\n]|\Z)|\S{0,20}", reply[end : end + 62]
    )
    return reply[start - len(before[0] if before else "") : end + len(after[0] if after else "")]


def _find(
    search: Callable[[str], Any], reply: str, form: Callable[[str], str]
) -> tuple[int, int] | None:
    """Searches a form of the reply, and says where the match stands in the reply itself."""
    if (found := search(form(reply))) is None:
        return None
    start, end = (
        bisect_right(range(len(reply) + 1), place, key=lambda n: len(form(reply[:n]))) - 1
        for place in found.span()
    )
    return start, max(end, start + 1)


@lru_cache(maxsize=8)
def _visible(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    return text if text.isascii() else unicodedata.normalize(form, _INVISIBLE.sub("", text))


@lru_cache(maxsize=8)
def _plain(text: str) -> str:
    """The same for texts that differ only in case, width, typeface or the shape of quotes."""
    text = folded(_visible(text, "NFKC")).casefold()
    return text.replace("“", '"').replace("”", '"').replace("‘", "'")


# Every reply goes through all rules in turn, so a cache of any fixed size would keep none past it.
_pattern = cache(regex.compile)


@cache
def _text_pattern(text: str) -> re.Pattern[str]:
    """Whole words, whatever spaces, hyphens or marks of emphasis stand between them."""
    text = _plain(text).strip() or text
    head, *rest = _JOINT.split(text)
    # Looking behind after the first word, and not before it, lets the engine skip to that word.
    opens = rf"(?<!{LETTER}{re.escape(head)})" if re.match(_EDGE, text) else ""
    closes = rf"(?!{LETTER})" if re.match(_EDGE, text[-1]) else ""
    pattern, last = re.escape(head) + opens, head
    for joint, word in zip(rest[::2], rest[1::2], strict=True):
        # "heron-gate" may be written as one word, but "a part" is not "apart".
        spaced = joint.isspace() and re.match(_EDGE, last[-1]) and re.match(_EDGE, word)
        pattern, last = pattern + _GAP + ("+" if spaced else "*") + re.escape(word), word
    return re.compile(pattern + closes)
