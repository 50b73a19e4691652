"""OpenAI's and Anthropic's own protocols on loopback: direct calls, batches and prompt caches.

They follow the makers' docs and SDK types. No hosted API was called to check them. The text of a
reply comes from `script`, as with the scripted provider, and every reply is put on the `bill`.
"""

import json
import random
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from scripted import DROP, Http, Request, completion, error, usual

OPENAI, ANTHROPIC = "openai/gpt-6.2-sol", "anthropic/claude-sonnet-5-5"
# Neither maker says how it works through a batch. Requests in one group miss each other's writes.
# The clock is the mock's own: a batch queues for an hour, and then takes this long for each group.
AT_ONCE, GROUP_SECONDS, QUEUE_SECONDS = 32, 15, 3600
_KEPT_SECONDS = {"openai": 1800, "anthropic": 300}
_MARKERS = {"openai": "prompt_cache_breakpoint", "anthropic": "cache_control"}
_FIELDS = {
    "openai": {
        "max_completion_tokens",
        "max_tokens",
        "response_format",
        "stream",
        "prompt_cache_options",
        "prompt_cache_key",
    },
    "anthropic": {"max_tokens", "system", "output_format", "output_config"},
}


@dataclass(frozen=True)
class Charge:
    maker: str
    model: str
    stage: str
    prompt: int
    """A hash of the text."""
    input: int
    read: int
    written: int
    output: int
    batched: bool


@dataclass
class Batch:
    id: str
    maker: str
    requests: list
    metadata: dict | None = None
    state: str = "in_progress"
    cancelled: bool = False
    errors: dict | None = None
    lines: list = field(default_factory=list)


def blocks_of(body):
    """A prompt's blocks in the order that the model reads them, each with its message's place."""
    system = [{"role": "system", "content": body["system"]}] if body.get("system") else []
    for place, message in enumerate(system + body["messages"]):
        content = message["content"]
        for block in [{"text": content}] if isinstance(content, str) else content:
            yield place, message["role"], block


def as_request(body):
    """Either maker's request, as the scripted provider's."""
    messages = {}
    for place, role, block in blocks_of(body):
        messages.setdefault(place, {"role": role, "content": ""})["content"] += block["text"]
    plain = body | {"messages": list(messages.values())}
    if shape := body.get("output_format") or body.get("output_config", {}).get("format"):
        names = shape["schema"]["properties"]
        stages = {"ready": "probe", "refused": "judgments", "questions": "items"}
        stage = next((stages[name] for name in stages if name in names), "exemplars")
        plain["response_format"] = {"json_schema": {"name": stage, "schema": shape["schema"]}}
    return Request(plain, {})


class Makers:
    def __init__(self, tokens=lambda text: len(text) // 4, fewest=None):
        self.script = lambda request: None
        self.on_create = lambda create: create()
        """Wraps the creation of a batch, and returns the answer to it."""
        self.on_poll = self.finish
        self.bill, self.direct, self.batches = [], [], []
        self._tokens, self._files, self._cache, self._now = tokens, {}, {}, 0
        self._fewest = fewest or (lambda model: 512 if "claude" in model else 1024)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.makers = self
        url = f"http://127.0.0.1:{self._server.server_port}"
        self.environment = {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_API_BASE": url} | {
            "OPENAI_API_KEY": "test-openai-key",
            "ANTHROPIC_API_KEY": "test-anthropic-key",
        }
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, maker, body, batched=False, writes=None):
        """One request's answer. The fronts that it writes go to `writes`, or else the cache."""
        if unknown := body.keys() - _FIELDS[maker] - {"model", "messages", "temperature"}:
            return error(400, f"Unknown fields: {unknown}", type="invalid_request_error")
        request = as_request(body)
        sent, read, written, fronts = self._usage(maker, body, request)
        said = self.script(request)
        said = usual(request) if said is None else said
        if isinstance(said, Http):
            return said
        kept = dict.fromkeys(fronts, self._now + _KEPT_SECONDS[maker])
        (self._cache if writes is None else writes).update(kept)
        text = said if isinstance(said, str) else json.dumps(said)
        counts = (sent, read, written, output := self._tokens(text))
        prompt = hash(request.text)
        self.bill.append(Charge(maker, body["model"], request.stage, prompt, *counts, batched))
        if maker == "openai":
            answer = completion(text, usage=(sent, output))
            details = {"cached_tokens": read, "cache_write_tokens": written}
            answer.body["usage"]["prompt_tokens_details"] = details
            return answer
        usage = {"input_tokens": sent - read - written, "output_tokens": output}
        usage |= {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
        content = [{"type": "text", "text": text}]
        return Http(200, message | {"content": content, "stop_reason": "end_turn", "usage": usage})

    def _usage(self, maker, body, request):
        """A front is found only if it ends at a marker, and is written only if it is long."""
        schema = json.dumps(request.schema) if request.schema else ""
        front, total, marks = hash((body["model"], schema)), self._tokens(schema), []
        for _, role, block in blocks_of(body):
            assert block["text"].strip(), "text content blocks must be non-empty"
            front, total = hash((front, role, block["text"])), total + self._tokens(block["text"])
            if _MARKERS[maker] in block:
                marks.append((front, total))
        assert len(marks) <= 4
        if maker == "openai" and body.get("prompt_cache_options") != {"mode": "explicit"}:
            marks.append((front, total))
        marks = [(front, size) for front, size in marks if size >= self._fewest(body["model"])]
        found = [size for front, size in marks if self._cache.get(front, 0) > self._now]
        read = max(found, default=0)
        written = max((size for _, size in marks), default=0) - read
        return total, read, written, [front for front, _ in marks]

    def finish(self, batch, share=1.0):
        """End a batch with this share of its requests run, and the results out of order."""
        count = int(share * len(batch.requests))
        self._now += QUEUE_SECONDS
        for start in range(0, count, AT_ONCE):
            writes = {}
            for id_, body in batch.requests[start : min(count, start + AT_ONCE)]:
                batch.lines.append((id_, self.answer(batch.maker, body, True, writes)))
            self._cache |= writes
            self._now += GROUP_SECONDS
        batch.lines += [(id_, None) for id_, _ in batch.requests[count:]]
        random.Random(0).shuffle(batch.lines)
        batch.state = "cancelled" if batch.cancelled else "completed" if share == 1 else "expired"

    def fail(self, batch, code="server_error"):
        """OpenAI fails a batch whole. Anthropic's ends, with an error for each request."""
        batch.state, batch.errors = "failed", {"data": [{"code": code, "message": "It failed."}]}
        if batch.maker == "anthropic":
            batch.lines = [(id_, error(500, "Oh", type="api_error")) for id_, _ in batch.requests]

    def add(self, maker, requests, metadata=None):
        assert len(dict(requests)) == len(requests)
        assert all(0 < len(id_) <= 64 and id_.isalnum() for id_, _ in requests)
        self.batches.append(Batch(f"batch_{len(self.batches)}", maker, requests, metadata))
        return Http(200, _described(self.batches[-1]))

    def route(self, method, url, headers, content):
        maker = "anthropic" if url.path.startswith("/v1/messages") else "openai"
        key = headers.get("x-api-key") or headers.get("Authorization", "").removeprefix("Bearer ")
        if key != f"test-{maker}-key":
            return error(401, "invalid key", type="authentication_error")
        named = {batch.id: batch for batch in self.batches}
        match method, *url.path.replace("/messages/batches", "/batches").split("/")[2:]:
            case ("POST", "messages") | ("POST", "chat", "completions"):
                self.direct.append(json.loads(content))
                return self.answer(maker, self.direct[-1])
            case "POST", "files":
                head = f"Content-Type: {headers['Content-Type']}\n\n".encode()
                parts = BytesParser().parsebytes(head + content).get_payload()
                purpose, file = (part.get_payload(decode=True) for part in parts)
                assert purpose == b"batch"
                self._files[id_ := f"file-{len(self._files)}"] = file
                return Http(200, {"id": id_, "object": "file"})
            case "POST", "batches":
                return self.on_create(lambda: self._create(maker, json.loads(content)))
            case "GET", "batches":
                own = [batch for batch in reversed(self.batches) if batch.maker == maker]
                after = parse_qs(url.query).get("after" if maker == "openai" else "after_id")
                rest = own[own.index(named[after[0]]) + 1 :] if after else own
                for batch in rest[:2]:
                    self._poll(batch)
                page = list(map(_described, rest[:2]))
                return Http(200, {"data": page, "has_more": len(rest) > 2})
            case "GET", "batches", id_ if id_ in named:
                self._poll(named[id_])
                return Http(200, _described(named[id_]))
            case "POST", "batches", id_, "cancel":
                named[id_].cancelled = True
                return Http(200, _described(named[id_]))
            case "GET", "batches", id_, "results":
                return Http(200, "\n".join(map(_anthropic_line, named[id_].lines)))
            case "GET", "files", file, "content":
                kind, id_ = file.split("-")
                return Http(200, "\n".join(map(_openai_line, _files_of(named[id_])[kind])))
        return error(404, "Not found", type="not_found_error")

    def _poll(self, batch):
        if batch.state == "in_progress":
            self.on_poll(batch)

    def _create(self, maker, order):
        if maker == "anthropic":
            return self.add(maker, [(r["custom_id"], r["params"]) for r in order["requests"]])
        lines = list(map(json.loads, self._files[order["input_file_id"]].splitlines()))
        assert order["completion_window"] == "24h"
        assert {(line["method"], line["url"]) for line in lines} == {("POST", order["endpoint"])}
        assert len({line["body"]["model"] for line in lines}) == 1
        return self.add(maker, [(r["custom_id"], r["body"]) for r in lines], order["metadata"])


def _files_of(batch):
    good = {id_ for id_, answer in batch.lines if answer and answer.status == 200}
    return {
        "output": [line for line in batch.lines if line[0] in good],
        "error": [line for line in batch.lines if line[0] not in good],
    }


def _described(batch):
    files, running = _files_of(batch), batch.state == "in_progress"
    done, size = len(files["output"]), len(batch.requests)
    if batch.maker == "openai":
        return {f"{kind}_file_id": f"{kind}-{batch.id}" for kind in files if files[kind]} | {
            "id": batch.id,
            "status": "cancelling" if running and batch.cancelled else batch.state,
            "request_counts": {"total": size, "completed": done, "failed": len(files["error"])},
            "metadata": batch.metadata,
            "errors": batch.errors,
        }
    status = ("canceling" if batch.cancelled else "in_progress") if running else "ended"
    return {
        "id": batch.id,
        "processing_status": status,
        "cancel_initiated_at": "2026-01-01T00:00:00Z" if batch.cancelled else None,
        "request_counts": {"succeeded": done, "processing" if running else "expired": size - done},
    }


def _openai_line(line):
    id_, answer = line
    response = answer and {"status_code": answer.status, "body": answer.body}
    expired = None if answer else {"code": "batch_expired", "message": "It was not run in time."}
    return json.dumps({"custom_id": id_, "response": response, "error": expired})


def _anthropic_line(line):
    id_, answer = line
    result = {"type": "expired"}
    if answer and answer.status == 200:
        result = {"type": "succeeded", "message": answer.body}
    elif answer:
        result = {"type": "errored", "error": {"type": "error", **answer.body}}
    return json.dumps({"custom_id": id_, "result": result})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.makers.route(self.command, urlsplit(self.path), self.headers, content)
        if answer is DROP:
            return
        text = answer.body if isinstance(answer.body, str) else json.dumps(answer.body)
        self.send_response(answer.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text.encode())))
        # A client that is interrupted hangs up.
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(text.encode())

    def do_GET(self):
        self.do_POST()

    def log_message(self, *args):
        pass
