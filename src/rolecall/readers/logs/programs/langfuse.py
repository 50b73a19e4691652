"""Langfuse's observations and traces: from blob storage (snake case), or its API (camel case)."""

import re
from typing import Any

from rolecall.readers.formats.loose import decoded, has_any, label, listed, mapping
from rolecall.readers.logs.api_records import MESSAGE_LISTS, read_call
from rolecall.readers.logs.messages import ROLE_KEYS
from rolecall.readers.logs.transcripts import Entry, Read
from rolecall.spec.logs import Omission

_OBSERVATIONS = (
    *("GENERATION", "SPAN", "EVENT", "AGENT", "TOOL", "CHAIN"),
    *("RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL"),
)
_FIELDS = (
    *("id", "user_id", "session_id", "environment", "release", "version", "tags", "metadata"),
    *("model", "provided_model_name", "prompt_name", "prompt_version", "trace_name"),
)


def recognises(value: Any) -> bool:
    if has_any(value, MESSAGE_LISTS):
        return False
    if has_any(value, ("trace_id", "traceId")):
        return label(value.get("type")).upper() in _OBSERVATIONS
    return has_any(value, ("htmlPath", "bookmarked")) or (
        has_any(value, ("project_id", "projectId"))
        and {"timestamp", "environment", "input"} <= value.keys()
    )


def read(entry: Entry) -> Read:
    record = _snake_case(entry.value)
    yield from _call(entry, record)
    inherited = {key: record.get(key) for key in _FIELDS[1:]} | {"trace_id": record.get("id")}
    for number, observation in enumerate(listed(record.get("observations")), 1):
        own = {key: value for key, value in _snake_case(observation).items() if value}
        yield from _call(entry.part(number, observation), inherited | own)


def _call(entry: Entry, record: dict[str, Any]) -> Read:
    kind, sent = label(record.get("type")).upper(), decoded(record.get("input"))
    if kind not in ("", "GENERATION") or not _is_chat(sent):
        yield Omission.NOT_A_CALL
        return
    fields = {key: record.get(key) for key in _FIELDS} | {
        "metadata": decoded(record.get("metadata"))
    }
    transcript = read_call(entry, sent, _reply(record.get("output")), **fields)
    transcript.tie(id=label(record.get("trace_id") or record.get("id")), outline=not kind)
    yield transcript


def _reply(output: Any) -> Any:
    """A reply in plain text may itself begin and end with a quotation mark."""
    return output if isinstance(inner := decoded(output), str) else inner


def _is_chat(sent: Any) -> bool:
    if isinstance(sent, list):
        return bool(sent) and has_any(sent[0], ROLE_KEYS)
    return bool(sent) and (isinstance(sent, str) or has_any(sent, (*MESSAGE_LISTS, *ROLE_KEYS)))


def _snake_case(value: Any) -> dict[str, Any]:
    return {re.sub("(?<=[a-z])(?=[A-Z])", "_", k).lower(): v for k, v in mapping(value).items()}
