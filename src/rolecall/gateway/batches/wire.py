"""A batch's lines, translated both ways by LiteLLM as it would translate a direct call."""

import json
from collections.abc import Collection
from typing import Any

from rolecall.base.notices import Notice
from rolecall.gateway import prompt_cache
from rolecall.gateway.calls import Call
from rolecall.gateway.failures.faults import Fault, Kind, shown
from rolecall.gateway.model_client import ModelClient
from rolecall.gateway.sending import litellm_internals, through_litellm
from rolecall.gateway.sending.dialect import Request, build_request, change_for


def translated(
    call: Call,
    client: ModelClient,
    most: int | None,
    shared: Collection[bytes],
    headers: dict[str, str],
) -> tuple[Request, dict[str, Any]]:
    """A call's request, and that in the provider's own form. Its headers are added to `headers`.

    `most` is the highest token limit that the budget allows.
    """
    while True:
        changes = client.dialect.changes_for(call)
        request = client.reply_limits.applied(call, build_request(call, changes))
        if most and most < (request.limit or 0):
            request = request.with_limit(most)
        try:
            return request, _body_of(call, request, shared, headers)
        except Exception as error:
            if not (change := change_for(str(error), call, changes)):
                cause = Notice("calls.untranslatable", words=shown(str(error)))
                raise Fault(Kind.DENIED, cause, Notice("stops.check_params")) from None
            client.dialect.keep(call, {change})


def _body_of(
    call: Call, request: Request, shared: Collection[bytes], headers: dict[str, str]
) -> dict[str, Any]:
    maker = str(call.model.batch_api)
    name = call.model.model.removeprefix(f"{maker}/")
    messages, params = prompt_cache.marked(call, request, only=shared)
    # LiteLLM edits a schema in place, and ours is part of other calls' keys.
    params = json.loads(json.dumps(params))
    own = {key: str(value) for key, value in params.pop("extra_headers", {}).items()}
    body = litellm_internals.request_body(maker, name, messages, params, own)
    if refusal := through_litellm.altered_prompt(request, body):
        raise refusal
    betas = {beta for each in (headers, own) for beta in each.get("anthropic-beta", "").split(",")}
    headers |= own | ({"anthropic-beta": ",".join(sorted(betas - {""}))} if any(betas) else {})
    return body


def completion_of(message: dict[str, Any]) -> dict[str, Any]:
    """One of Anthropic's messages as a chat completion."""
    return through_litellm.as_completion(litellm_internals.anthropic_response(message), message)
