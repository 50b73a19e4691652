"""The JSON that we ask models for: its schemas, and finding it in what they send back."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from rolecall.base.notices import Notice, catalogue
from rolecall.base.text import storable

Schema = dict[str, Any]
T = TypeVar("T")

# llama.cpp refuses a grammar that repeats anything 2,000 times.
LONGEST_STRING = 1500
SHORTEST_STRING = 24
CHARACTERS_A_TOKEN = 2.5
TOKENS_A_FIELD = 20


class Unreadable(Exception):
    """A reply is not what was asked for. prompts/*/fault.j2 puts each fault into words."""

    def __init__(self, fault: str, **facts: Any) -> None:
        super().__init__(fault)
        self.fault = fault
        self.facts = facts

    def notice(self, *, cut_off: bool) -> Notice:
        """The same for the user."""
        if cut_off and self.fault == "no_json":
            return Notice("calls.fault_cut_off")
        if f"fault_{self.fault}" not in catalogue("en", "calls"):
            return Notice("calls.unparseable")
        facts = {k: list(v) if k == "keys" else str(v) for k, v in self.facts.items()}
        return Notice(f"calls.fault_{self.fault}", **facts)


def record(**fields: Schema) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def array(entry: Schema, count: int) -> Schema:
    return {"type": "array", "items": entry, "minItems": count, "maxItems": count}


def up_to(entry: Schema, count: int) -> Schema:
    return array(entry, count) | {"minItems": 0}


def or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def one_of(choices: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(choices)}


def text(max_tokens: int | None, among: int) -> Schema:
    """A string short enough that `among` of them fit the token limit, so the JSON gets closed."""
    tokens = (max_tokens or LONGEST_STRING * among) / among - TOKENS_A_FIELD
    longest = min(LONGEST_STRING, max(SHORTEST_STRING, int(tokens * CHARACTERS_A_TOKEN)))
    return {"type": "string", "minLength": 1, "maxLength": longest}


def own_objects(reply: str, quoted: Sequence[str] = ()) -> list[dict[str, Any]]:
    """The outermost whole objects in a reply, but for those copied from the `quoted` texts."""
    planted = [
        found
        for source in quoted
        for spelling in {source, source.replace('\\"', '"')}
        for found in _objects(spelling, nested=True)
    ]
    return [found for found in _objects(reply, nested=False) if found not in planted]


def read_one(
    reply: str,
    keys: Sequence[str],
    read: Callable[[dict[str, Any]], T],
    *,
    quoted: Sequence[str] = (),
    same: Callable[[T], object] = lambda value: value,
) -> T:
    """Read the one JSON object with any of `keys` in a reply, amid code fences or prose."""
    values = [read(each) for each in own_objects(reply, quoted) if any(key in each for key in keys)]
    if not values:
        raise Unreadable("no_json", keys=keys)
    if any(same(value) != same(values[0]) for value in values):
        raise Unreadable("two_answers")
    return values[-1]


def refuse_draft(cut_off: str) -> None:
    """JSON in a reply that was cut off further on may be a draft that it was about to take back."""
    if not cut_off.rstrip("` \n").endswith("}"):
        raise Unreadable("no_json", keys=[])


def field(found: Any, name: str) -> Any:
    if not isinstance(found, dict) or found.get(name) is None:
        raise Unreadable("missing", name=name)
    if found[name] is _CONFLICT:
        raise Unreadable("two_answers")
    return found[name]


def nullable_field(found: Any, name: str) -> Any:
    """A field that must be there, and may be null. Models also write null as a word."""
    if isinstance(found, dict) and folded(found.get(name, "-")) in _NULLS:
        return None
    return field(found, name)


def boolean_field(found: Any, name: str) -> bool:
    written = folded(field(found, name))
    if written not in ("true", "false"):
        raise Unreadable("boolean", name=name)
    return written == "true"


def text_field(found: Any, name: str, *, may_be_blank: bool = False) -> str:
    value = field(found, name)
    if not isinstance(value, str) or not (value.strip() or may_be_blank):
        raise Unreadable("missing", name=name)
    return storable(value).strip()


def list_field(found: Any, name: str, count: int | None = None) -> list[Any]:
    value = field(found, name)
    if not isinstance(value, list) or not value:
        raise Unreadable("missing", name=name)
    if count is not None and len(value) != count:
        raise Unreadable("count", name=name, wanted=count, got=len(value))
    return value


def possibly_empty_list(found: Any, name: str) -> list[Any]:
    return list_field(found, name) if nullable_field(found, name) else []


def listed(pick: object, choices: Iterable[str], name: str) -> str:
    for choice in choices:
        if folded(choice) == folded(pick):
            return choice
    raise Unreadable("not_listed", name=name, got=folded(pick)[:80])


def folded(value: object) -> str:
    """A value's text without case, width or padding."""
    return " ".join(unicodedata.normalize("NFKC", storable(str(value))).casefold().split())


_NULLS = ("", "none", "null", "n/a", "无", "不适用")
_CONFLICT = object()
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．", "0123456789.")
_FULL_WIDTH_MARKS = _FULL_WIDTH | str.maketrans("：，", ":,")


def _pairs(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        found[key] = value if found.get(key, value) == value else _CONFLICT
    return found


_decoder = json.JSONDecoder(strict=False, object_pairs_hook=_pairs)


def _objects(source: str, *, nested: bool) -> Iterator[dict[str, Any]]:
    start = source.find("{")
    if start < 0:
        return
    tables = () if source.isascii() else (_FULL_WIDTH, _FULL_WIDTH_MARKS)
    spellings = dict.fromkeys([source, *map(source.translate, tables)])
    while start >= 0:
        end = start + 1
        for spelling in spellings:
            try:
                found, after = _decoder.raw_decode(spelling, start)
            except (ValueError, RecursionError):
                continue
            yield found
            end = end if nested else after
            break
        start = source.find("{", end)
