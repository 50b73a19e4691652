"""The two batch protocols. Every method makes its requests once, and raises `Fault`."""

import json
import os
import ssl
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import httpx

from rolecall.base.notices import Notice
from rolecall.base.secrets import HIDDEN, keep_secret, redact
from rolecall.gateway.batches.records import Record
from rolecall.gateway.failures import faults
from rolecall.gateway.failures.faults import Fault, Kind
from rolecall.gateway.sending.addresses import named_key
from rolecall.spec.models import Model

Json = dict[str, Any]
Outcome = Json | Fault
"""A chat completion, or why a request has none."""

_CHAT = "/v1/chat/completions"
# Direct calls heed these, through LiteLLM and OpenAI's SDK, so batches go on the same bill.
_OPENAI_ACCOUNT = {
    "OPENAI_ORG_ID": "OpenAI-Organization",
    "OPENAI_ORGANIZATION": "OpenAI-Organization",
    "OPENAI_PROJECT_ID": "OpenAI-Project",
}
_ANTHROPIC_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
}


@dataclass(frozen=True)
class Remote:
    """A batch as its provider describes it."""

    id: str
    state: str
    ended: bool
    cancelled: bool
    size: int
    answered: int = 0
    label: str | None = None
    results: tuple[str, ...] = ()
    error: str = ""
    over_quota: bool = False
    """It was turned away because the account may not queue so many tokens."""


class BatchApi(Protocol):
    labels_batches: bool
    key: str

    def prepare(self, bodies: Sequence[tuple[str, bytes]]) -> bytes:
        """What `create` sends, given each request's id and body. Nothing is billed yet."""

    def create(self, prepared: bytes, record: Record, headers: dict[str, str]) -> Remote: ...

    def newest_first(self) -> Iterator[Remote]: ...

    def retrieve(self, id_: str) -> Remote: ...

    def results(self, batch: Remote) -> Iterator[tuple[str, Outcome]]: ...

    def cancel(self, id_: str) -> None: ...


def api_of(model: Model) -> BatchApi:
    keep_secret(model.secrets)
    variable = model.api_key_env or f"{str(model.batch_api).upper()}_API_KEY"
    key = named_key(model) or os.environ.get(variable, "").strip()
    if not key:
        raise Fault(
            Kind.DENIED, Notice("calls.key_unset", variable=variable), Notice("stops.export_key")
        )
    return _OpenAI(model, key) if model.batch_api == "openai" else _Anthropic(model, key)


def unanswered(words: str) -> Fault:
    return Fault(Kind.PASSING, Notice("calls.batch_unanswered", words=words))


class _Http:
    def __init__(self, model: Model, base: str, key: str, headers: dict[str, str]) -> None:
        own = model.request_params.get("extra_headers", {})
        # A record holds no secret, so outside a run those headers are left out.
        self._headers = headers | {name: str(v) for name, v in own.items() if v != HIDDEN}
        self._base, self._key, self._timeout = base, key, model.timeout

    def send(self, method: str, path: str, headers: Json | None = None, **options: Any) -> bytes:
        try:
            response = httpx.request(
                method,
                f"{self._base}{path}",
                headers=self._headers | (headers or {}),
                timeout=self._timeout,
                follow_redirects=method == "GET",
                verify=_authorities(),
                **options,
            )
        except httpx.HTTPError as error:
            fault = faults.of_connection(error, self._base, self._timeout)
            raise fault or faults.unsendable(error, self._key, Kind.LOST) from None
        if response.status_code >= 300:
            raise faults.classify(response.status_code, response.text, response.headers, self._key)
        return response.content

    def json(self, method: str, path: str, **options: Any) -> Json:
        return _parsed(self.send(method, path, **options))

    def lines(self, path: str) -> list[Json]:
        return [_parsed(line) for line in self.send("GET", path).split(b"\n") if line.strip()]

    def pages(self, path: str, cursor: str) -> Iterator[Json]:
        page = self.json("GET", path, params={"limit": 100})
        yield from page["data"]
        while page.get("has_more") and page["data"]:
            page = self.json("GET", path, params={"limit": 100, cursor: page["data"][-1]["id"]})
            yield from page["data"]


@cache
def _authorities() -> ssl.SSLContext:
    """Loading them takes far longer than a request."""
    return httpx.create_ssl_context()


def _parsed(content: bytes) -> Json:
    try:
        return dict(json.loads(content))
    except (TypeError, ValueError):
        raise Fault(Kind.LOST, Notice("calls.batch_not_json")) from None


class _OpenAI:
    """https://developers.openai.com/api/docs/guides/batch"""

    labels_batches = True

    def __init__(self, model: Model, key: str) -> None:
        self.key = key
        headers = {"Authorization": f"Bearer {key}"}
        for variable, header in _OPENAI_ACCOUNT.items():
            if value := os.environ.get(variable):
                headers[header] = value
        self._http = _Http(model, model.api_base or "https://api.openai.com/v1", key, headers)

    def prepare(self, bodies: Sequence[tuple[str, bytes]]) -> bytes:
        line = b'{"custom_id":"%s","method":"POST","url":"%s","body":%s}\n'
        content = b"".join(line % (id_.encode(), _CHAT.encode(), body) for id_, body in bodies)
        upload = {"files": {"file": ("rolecall.jsonl", content)}, "data": {"purpose": "batch"}}
        return str(self._http.json("POST", "/files", **upload)["id"]).encode()

    def create(self, prepared: bytes, record: Record, headers: dict[str, str]) -> Remote:
        order = {
            "input_file_id": prepared.decode(),
            "endpoint": _CHAT,
            "completion_window": "24h",
            "metadata": {"rolecall": record.id, "run": record.run[:512]},
        }
        return self._read(self._http.json("POST", "/batches", json=order))

    def newest_first(self) -> Iterator[Remote]:
        return map(self._read, self._http.pages("/batches", "after"))

    def retrieve(self, id_: str) -> Remote:
        return self._read(self._http.json("GET", f"/batches/{id_}"))

    def results(self, batch: Remote) -> Iterator[tuple[str, Outcome]]:
        for file in batch.results:
            for line in self._http.lines(f"/files/{file}/content"):
                yield line["custom_id"], self._outcome(line)

    def cancel(self, id_: str) -> None:
        self._http.send("POST", f"/batches/{id_}/cancel")

    def _outcome(self, line: Json) -> Outcome:
        if not (response := line.get("response")):
            return unanswered(str((line.get("error") or {}).get("code")))
        status, body = response["status_code"], response.get("body") or {}
        return body if status < 300 else faults.classify(status, json.dumps(body), None, self.key)

    def _read(self, batch: Json) -> Remote:
        counts = batch.get("request_counts") or {}
        errors = (batch.get("errors") or {}).get("data") or [{}]
        return Remote(
            id=batch["id"],
            state=batch["status"],
            ended=batch["status"] in ("completed", "failed", "expired", "cancelled"),
            cancelled=batch["status"] in ("cancelling", "cancelled"),
            size=counts.get("total", 0),
            answered=counts.get("completed", 0),
            label=(batch.get("metadata") or {}).get("rolecall"),
            results=tuple(filter(None, map(batch.get, ("output_file_id", "error_file_id")))),
            error=redact(errors[0].get("message") or "", self.key),
            over_quota=errors[0].get("code") == "token_limit_exceeded",
        )


class _Anthropic:
    """https://platform.claude.com/docs/en/build-with-claude/batch-processing"""

    labels_batches = False

    def __init__(self, model: Model, key: str) -> None:
        self.key = key
        host = (model.api_base or "https://api.anthropic.com").removesuffix("/messages")
        headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
        self._http = _Http(model, f"{host.removesuffix('/v1')}/v1/messages/batches", key, headers)

    def prepare(self, bodies: Sequence[tuple[str, bytes]]) -> bytes:
        requests = (
            b'{"custom_id":"%s","params":%s}' % (id_.encode(), body) for id_, body in bodies
        )
        return b'{"requests":[%s]}' % b",".join(requests)

    def create(self, prepared: bytes, record: Record, headers: dict[str, str]) -> Remote:
        headers = headers | {"Content-Type": "application/json"}
        return self._read(self._http.json("POST", "", content=prepared, headers=headers))

    def newest_first(self) -> Iterator[Remote]:
        return map(self._read, self._http.pages("", "after_id"))

    def retrieve(self, id_: str) -> Remote:
        return self._read(self._http.json("GET", f"/{id_}"))

    def results(self, batch: Remote) -> Iterator[tuple[str, Outcome]]:
        for line in self._http.lines(f"/{batch.id}/results"):
            yield line["custom_id"], self._outcome(line["result"])

    def cancel(self, id_: str) -> None:
        self._http.send("POST", f"/{id_}/cancel")

    def _outcome(self, result: Json) -> Outcome:
        from rolecall.gateway.batches.wire import completion_of

        if result["type"] == "succeeded":
            return completion_of(result["message"])
        if result["type"] != "errored":
            return unanswered(result["type"])
        status = _ANTHROPIC_STATUSES.get(result["error"].get("error", {}).get("type"), 500)
        return faults.classify(status, json.dumps(result["error"]), None, self.key)

    def _read(self, batch: Json) -> Remote:
        return Remote(
            id=batch["id"],
            state=batch["processing_status"],
            ended=batch["processing_status"] == "ended",
            cancelled=bool(batch.get("cancel_initiated_at")),
            size=sum(batch["request_counts"].values()),
            answered=batch["request_counts"]["succeeded"],
        )
