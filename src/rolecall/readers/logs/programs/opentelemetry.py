"""Spans with OpenInference's or OpenTelemetry's GenAI attributes: one a line, or in OTLP's JSON."""

from collections import defaultdict
from typing import Any

from rolecall.readers.formats.loose import at, decoded, first, has_any, label, listed, mapping
from rolecall.readers.logs.api_records import MESSAGE_LISTS, read_call
from rolecall.readers.logs.transcripts import Entry, Read
from rolecall.spec.logs import Omission

_SPAN_IDS = ("spanId", "span_id", "context.span_id")
_NOT_IN_SPANS = (*MESSAGE_LISTS, "type", "request", "input", "prompt")
_SENT = ("llm.input_messages", "gen_ai.input.messages", "gen_ai.prompt")
_REPLY = ("llm.output_messages", "gen_ai.output.messages", "gen_ai.completion")
_SYSTEM = "gen_ai.system_instructions"
_CALLS = ("", "llm", "chat", "generate_content", "text_completion")
_NOT_FIELDS = (
    *(*_SENT, *_REPLY, _SYSTEM, "input.", "output.", "llm.tools", "gen_ai.tool"),
    *("llm.token_count", "gen_ai.usage", "openinference.span.kind"),
)
_EVENT_ROLES = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
_IN_MESSAGES = ("content", "tool_calls", "id")
_IN_PARTS = ("role", "content", "tool_calls", "type", "text", "toolUse", "toolResult")
# OpenInference repeats the name of each level in the keys below it.
_LEVELS = ("message.", "message_content.", "tool_call.")


def recognises(value: Any) -> bool:
    has_id = has_any(value, _SPAN_IDS) or has_any(at(value, "context"), _SPAN_IDS)
    is_span = has_id and "name" in value and not has_any(value, _NOT_IN_SPANS)
    return is_span or has_any(value, ("resourceSpans",))


def read(entry: Entry) -> Read:
    if "resourceSpans" not in entry.value:
        yield from _span(entry)
        return
    spans = [
        mapping(span)
        for resource in listed(entry.value["resourceSpans"])
        for scope in listed(at(resource, "scopeSpans"))
        for span in listed(at(scope, "spans"))
    ]
    for number, span in enumerate(spans, 1):
        yield from _span(entry.part(number, span))


def _span(entry: Entry) -> Read:
    span = _dotted(entry.value | {"attributes": _from_otlp(entry.value.get("attributes"))})
    attributes = {k.removeprefix("attributes."): v for k, v in span.items() if k not in _SPAN_IDS}
    attributes = _from_events(listed(entry.value.get("events"))) | attributes
    kind = label(first(attributes, ("openinference.span.kind", "gen_ai.operation.name"))).lower()
    sent, reply = (
        next(filter(None, (_messages(attributes, key) for key in keys)), None)
        for keys in (_SENT, _REPLY)
    )
    if not sent or kind not in (*_CALLS, "invoke_agent"):
        is_call = kind in _CALLS and (kind or "gen_ai.request.model" in attributes)
        yield Omission.NO_MESSAGES if is_call else Omission.NOT_A_CALL
        return
    fields = {
        key: value
        for key, value in attributes.items()
        if f"attributes.{key}" in span and not key.startswith(_NOT_FIELDS)
    }
    fields |= {
        "id": first(span, _SPAN_IDS),
        "metadata": decoded(fields.get("metadata")),
        "system": decoded(attributes.get(_SYSTEM)),
    }
    transcript = read_call(entry, sent, reply, **fields)
    transcript.tie(
        id=label(first(span, ("traceId", "trace_id", "context.trace_id"))),
        user=label(attributes.get("gen_ai.conversation.id")),
        outline=kind not in _CALLS,
    )
    yield transcript


def _from_events(events: list[Any]) -> dict[str, Any]:
    """The attributes that a span would have, if its messages were not in its events.

    Up to version 1.36 of the conventions each message is an event. Before and since, one event
    has all that was sent.
    """
    found: dict[str, Any] = {}
    for event in map(mapping, events):
        name, fields = label(event.get("name")), mapping(_from_otlp(event.get("attributes")))
        found |= {key: fields[key] for key in (*_SENT, *_REPLY, _SYSTEM) if key in fields}
        # Azure's libraries keep the event's body in one attribute.
        body = mapping(decoded(fields.get("gen_ai.event.content"))) or fields
        if name == "gen_ai.choice":
            reply = _parts_in(body.get("message") or body.get("content"))
            said = reply if has_any(reply, ("content", "tool_calls")) else {"content": reply}
            found.setdefault("gen_ai.completion", []).append(
                {"finish_reason": "", "message": said | {"role": "assistant"}}
            )
        elif role := _EVENT_ROLES.get(name):
            message = {key: _parts_in(body[key]) for key in _IN_MESSAGES if key in body}
            found.setdefault("gen_ai.prompt", []).append(message | {"role": role})
    return found


def _parts_in(value: Any) -> Any:
    """An attribute cannot be nested, so parts and messages are JSON. Other JSON is only text."""
    parsed = decoded(value)
    parts = parsed if isinstance(parsed, list) else [parsed]
    return parsed if parts and all(has_any(each, _IN_PARTS) for each in parts) else value


def _from_otlp(value: Any) -> Any:
    """OTLP writes a mapping as a list of keys and values, and wraps each value in its type."""
    if isinstance(value, list):
        return {label(at(each, "key")): _typed(at(each, "value")) for each in value}
    return value


def _typed(value: Any) -> Any:
    kind, inner = next(iter(mapping(value).items()), ("", None))
    if kind == "arrayValue":
        return [_typed(each) for each in listed(at(inner, "values"))]
    return _from_otlp(listed(at(inner, "values"))) if kind == "kvlistValue" else inner


def _dotted(fields: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in fields.items():
        found |= (
            _dotted(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return found


def _messages(attributes: dict[str, Any], key: str) -> Any:
    """The list under `key`: as it is, as JSON in a string, or with a key for each of its values."""
    numbered = {
        k.removeprefix(f"{key}."): v for k, v in attributes.items() if k.startswith(f"{key}.")
    }
    return _nested(numbered or decoded(attributes.get(key)))


def _nested(value: Any) -> Any:
    """Undoes the flattening, which gives messages in OpenAI's form."""
    if isinstance(value, list):
        return [_nested(each) for each in value]
    if not isinstance(value, dict):
        return value
    plain, groups = {}, defaultdict[str, dict[str, Any]](dict)
    for written, each in value.items():
        if (name := f"{written}.") in _LEVELS and isinstance(each, dict):
            return _nested(each)
        name = next((written.removeprefix(n) for n in _LEVELS if written.startswith(n)), written)
        head, _, rest = name.partition(".")
        head = "parts" if head == "contents" else head
        if rest:
            groups[head][rest] = each
        else:
            plain[head] = each if head in ("arguments", "response", "result") else _nested(each)
    found = plain | {head: _nested(group) for head, group in groups.items()}
    if found and all(key.isdecimal() for key in found):
        return [found[key] for key in sorted(found, key=lambda key: (len(key), key))]
    return found
