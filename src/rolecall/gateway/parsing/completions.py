"""Reading a chat completion in OpenAI's form, whether a server or LiteLLM made it."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.templates import Message
from rolecall.base.text import storable
from rolecall.gateway.calls import Reply
from rolecall.gateway.failures.faults import Fault, Kind, classify
from rolecall.gateway.parsing.tool_calls import read_tool_calls
from rolecall.spec.conversations import ToolCall

# Half a reply with one of these endings would be graded as whole. They are OpenRouter's and
# Cohere's, vLLM's, DeepSeek's, Zhipu's and Gemini's.
_BROKEN_OFF = re.compile("error|abort|insufficient_system_resource|network_error|malformed_.*")
# Anthropic's docs say to discard such a reply, and to send the request again.
_OFF_SCHEMA = "schema_enforcement_failed"
# Reasoning that must go back with a tool's result: Anthropic's by way of LiteLLM, and OpenRouter's.
_SIGNED = ("thinking_blocks", "reasoning_details")
# Servers that stand in front of other providers pass on those providers' own endings.
_ENDINGS = {
    "length": re.compile(
        "length|max_tokens|model_length|model_context_window_exceeded|compaction|pause_turn"
    ),
    "content_filter": re.compile(
        "content_filter(ed)?|sensitive|refusal|guardrail_intervened|error_toxic"
        "|safety|recitation|blocklist|prohibited_content|spii|language|other"
    ),
}


def read_completion(body: Any, sent: str, key: str | None, prompt: Sequence[Message] = ()) -> Reply:
    """Raises `Fault` if it is an error with the status of a success, or no completion at all."""
    if isinstance(body, dict) and not body.get("choices") and (error := _error_in(body)):
        code = str(error.get("code")) if isinstance(error, dict) else ""
        status = int(code) if code.isdecimal() and 400 <= int(code) < 600 else 422
        raise classify(status, json.dumps({"error": error}), None, key, prompt)
    try:
        reply = _reply(body["choices"], sent)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise not_a_completion() from None
    # A reply is kept whatever its usage says. If that is unreadable or partial, it is not known.
    with suppress(AttributeError, TypeError, ValueError):
        counts = _counts(body.get("usage") or {})
        if counts.get("output_tokens") or not reply.content:
            return replace(reply, **counts)
    return reply


def _error_in(body: dict[str, Any]) -> Any:
    # MiniMax puts this in every answer, with a code of 0 for a success.
    outcome = body.get("base_resp")
    failed = isinstance(outcome, dict) and outcome.get("status_code")
    return outcome if failed else body.get("error")


def not_a_completion() -> Fault:
    return Fault(Kind.PASSING, Notice("calls.not_a_completion"))


def _reply(choices: list[Any], sent: str) -> Reply:
    if choices == []:
        return Reply(sent=sent)
    choice, message = choices[0], choices[0]["message"]
    endings = [str(choice.get(name)) for name in ("native_finish_reason", "finish_reason")]
    for ending in endings:
        if _BROKEN_OFF.fullmatch(ending.lower()):
            raise Fault(Kind.LOST, Notice("calls.broken_off", ending=ending))
    if _OFF_SCHEMA in endings:
        return Reply(finish="off_schema", sent=sent)
    known = (ours for ours, sign in _ENDINGS.items() if sign.fullmatch(endings[1].lower()))
    return read_message(message, next(known, "stop"), sent)


def read_message(message: dict[str, Any], finish: str = "stop", sent: str = "{}") -> Reply:
    """An assistant's message. Raises ValueError for a tool call that cannot be read."""
    content = message.get("content")
    thinking = _text(message.get("reasoning_content") or message.get("reasoning"))
    return Reply(
        content=_text(content),
        finish=finish,
        tool_calls=_calls_in(message),
        thinking=thinking or _parts(content, "thinking", "reasoning"),
        refusal=_text(message.get("refusal")) or _parts(content, "refusal"),
        sent=sent,
    )


def _calls_in(message: dict[str, Any]) -> tuple[ToolCall, ...]:
    parts = content if isinstance(content := message.get("content"), list) else []
    used = [part for part in parts if isinstance(part, dict) and part.get("type") == "tool_use"]
    calls = read_tool_calls(message.get("tool_calls") or message.get("function_call") or used)
    if calls and (signed := {name: message[name] for name in _SIGNED if message.get(name)}):
        return replace(calls[0], thoughts=json.dumps(signed)), *calls[1:]
    return calls


def _text(content: Any) -> str:
    if isinstance(content, list):
        return _parts(content, "text", "output_text")
    return storable(str(content or ""))


def _parts(content: Any, *kinds: str) -> str:
    """Content may be a list of parts. Each holds its text under its type's name, or `text`."""
    parts = content if isinstance(content, list) else []
    parts = [{"text": part} if isinstance(part, str) else part for part in parts]
    return "".join(
        _text(part.get(kind) or part.get("text"))
        for part in parts
        if (kind := part.get("type", "text")) in kinds
    )


def _counts(usage: dict[str, Any]) -> dict[str, Any]:
    # LiteLLM fills in zeros where the provider gave no usage, and no prompt has zero tokens.
    if not usage.get("prompt_tokens"):
        return {}
    prompt, details = int(usage["prompt_tokens"]), usage.get("prompt_tokens_details") or {}
    cached = details.get("cached_tokens")
    written = details.get("cache_write_tokens") or usage.get("cache_creation_input_tokens")
    # Gemini's and xAI's reasoning is billed as output, but counted only in the total.
    beyond_prompt = int(usage.get("total_tokens") or 0) - prompt
    return {
        "input_tokens": prompt,
        "cached_tokens": int(cached or usage.get("prompt_cache_hit_tokens") or 0),
        "output_tokens": max(int(usage.get("completion_tokens") or 0), beyond_prompt),
        "cache_write_tokens": int(written or 0),
    }
