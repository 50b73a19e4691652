"""An API's response as loggers keep it: as JSON in a string, as a stream's chunks, or an error."""

from typing import Any

from rolecall.readers.formats.loose import at, decoded, first, has_any, label, listed, mapping

_CHOICES = ("choices", "candidates")
_CHOICE_MARKS = ("message", "delta", "finish_reason", "content", "finishReason")
_STATUSES = ("status", "status_code", "statusCode")
_FIRST_ERROR_STATUS = 400


def is_response(value: Any) -> bool:
    """Whether it has an API's marks. A game's own JSON may have `choices` too, but not these."""
    fields = mapping(value)
    if fields.get("type") == "message" and fields.get("role") == "assistant":
        return True
    return has_any(_choice(fields), _CHOICE_MARKS)


def whole_response(reply: Any) -> Any:
    """Anything that is no API's response stays as it is."""
    if is_response(inner := decoded(reply)):
        return inner
    chunks = [mapping(each) for each in listed(inner)]
    if any(_is_chunk(each) for each in chunks):
        message = {"role": "assistant", "content": "".join(map(_text_of, chunks))}
        return {"choices": [{"message": message}]}
    return reply


def is_failure(record: dict[str, Any], reply: Any) -> bool:
    response = mapping(reply)
    statuses = [*map(record.get, _STATUSES), *map(response.get, (*_STATUSES, "code"))]
    codes = [int(code) for code in map(label, statuses) if code.isdecimal() and len(code) == 3]
    failed = bool(response.get("error")) and not is_response(response)
    return failed or any(code >= _FIRST_ERROR_STATUS for code in codes)


def _choice(fields: dict[str, Any]) -> dict[str, Any]:
    return mapping(next(iter(listed(first(fields, _CHOICES))), None))


def _is_chunk(value: dict[str, Any]) -> bool:
    """OpenAI's, Anthropic's or Gemini's."""
    has_delta = any(isinstance(each.get("delta"), dict) for each in (value, _choice(value)))
    return has_delta or ("candidates" in value and is_response(value))


def _text_of(chunk: dict[str, Any]) -> str:
    choice = _choice(chunk)
    parts = [mapping(each) for each in listed(at(choice, "content", "parts"))]
    texts = [at(choice, "delta", "content"), at(chunk, "delta", "text")]
    texts += [part.get("text") for part in parts if not part.get("thought")]
    return "".join(text for text in texts if isinstance(text, str))
