"""LiteLLM's standard logging payload (docs.litellm.ai/docs/proxy/logging_spec)."""

from typing import Any

from rolecall.errors import InputError
from rolecall.readers.formats.loose import decoded, label, mapping
from rolecall.readers.logs.api_records import read_call
from rolecall.readers.logs.transcripts import Entry, Read
from rolecall.spec.logs import Omission

_CHAT_CALLS = ("completion", "responses", "messages", "generate_content")
# These are about the proxy, and would make hundreds of attributes.
_NOT_FIELDS = ("messages", "response", "model_map_information", "hidden_params", "cost_breakdown")


def recognises(value: Any) -> bool:
    return {"call_type", "messages", "response"} <= mapping(value).keys()


def read(entry: Entry) -> Read:
    payload = entry.value
    if not any(kind in label(payload["call_type"]).lower() for kind in _CHAT_CALLS):
        yield Omission.NOT_A_CALL
        return
    reply = None if payload.get("status") == "failure" else decoded(payload["response"])
    response, parameters = mapping(reply), mapping(payload.get("model_parameters"))
    beside = {key: value for key, value in payload.items() if key not in _NOT_FIELDS}
    beside["system"] = response.get("instructions") or parameters.get("instructions")
    transcript = read_call(entry, decoded(payload["messages"]), reply, **beside)
    if any(message.text == "redacted-by-litellm" for message in transcript.messages):
        raise InputError(
            f"{entry.place}: LiteLLM has redacted this call's messages. "
            "Log them without `turn_off_message_logging`, or delete the call."
        )
    transcript.tie(
        id=label(response.get("id") or payload.get("id")),
        user=label(payload.get("end_user")),
        after=label(response.get("previous_response_id")),
    )
    yield transcript
