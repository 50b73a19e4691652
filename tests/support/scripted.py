"""A scripted OpenAI-protocol provider on loopback.

By default an evaluated model's reply carries its own planted score, as `[score=4]`, and a judge
gives what the reply under grading carries. A test changes any of that with `provider.script`.

A judge of whole conversations is scripted one reply at a time: the script is called for each, with
`request.graded` and `request.graded_round` set, and its verdicts are put together. An answer that
is text, an error or has `rounds` stands for the whole call.
"""

import contextlib
import hashlib
import json
import re
import socket
import threading
import time
import weakref
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def mark(text):
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


@dataclass
class Request:
    body: dict
    headers: dict
    time: float = field(default_factory=time.monotonic)
    about: str | None = None
    """The id of one reply in `replies`."""

    @property
    def model(self):
        """None in Gemini's protocol, which has it in the path."""
        return self.body.get("model")

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.messages)

    @property
    def last(self):
        return self.messages[-1]["content"]

    @property
    def round(self):
        return sum(message["role"] == "user" for message in self.messages)

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")

    @property
    def stage(self):
        if self.schema:
            return self.body["response_format"]["json_schema"]["name"]
        if "a connection works" in self.text:
            return "probe"
        if self.graded is not None:
            return "judgments"
        return "follow_ups" if "<character-" in self.text else "responses"

    @property
    def replies(self):
        """The replies that a judge of whole conversations is asked to grade, by id."""
        prompt = self.body.get("messages", [{}])[0].get("content")
        prompt = prompt if isinstance(prompt, str) else ""
        found = re.findall(r"<reply-(\d+-\w{4})>\n(.*?)\n</reply-\1>", prompt, re.DOTALL)
        return dict(found)

    @property
    def graded_round(self):
        return int((self.about or [*self.replies][-1]).split("-")[0])

    @property
    def graded(self):
        """The reply that a judge is asked to grade. Of several, `about`, or else the last."""
        if replies := self.replies:
            return replies[self.about or [*replies][-1]]
        found = re.search(r"<(reply-\w+)>\n(.*?)\n</\1>", self.messages[0]["content"], re.DOTALL)
        return found and found[2]

    @property
    def criteria(self):
        shape = self.messages[0]["content"].split("<persona")[0]
        return re.findall(r'"(\w+)": \{"reason"', shape) or re.findall(r'"(\w+)": N\b', shape)


@dataclass
class Http:
    """A raw HTTP answer."""

    status: int
    body: object = "Something went wrong"
    headers: dict = field(default_factory=dict)


DROP = object()


def error(status, message, headers=None, **fields):
    return Http(status, {"error": {"message": message, **fields}}, headers or {})


def completion(content, finish="stop", usage=(100, 20), **message):
    body = {
        "id": "scripted",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [
            {
                "index": 0,
                "finish_reason": finish,
                "message": {"role": "assistant", "content": content, **message},
            }
        ],
    }
    if usage:
        counts = ("prompt_tokens", "completion_tokens", "total_tokens")
        body["usage"] = dict(zip(counts, (*usage, sum(usage)), strict=True))
    return Http(200, body)


def reply(request, score=4):
    return f"[score={score}] {request.model} answers {mark(request.text)}."


def planted(request, otherwise=1):
    found = re.search(r"\[score=(\d)\]", request.graded)
    return int(found[1]) if found else otherwise


def verdict(request, score=None, refused=False):
    score = planted(request) if score is None else score
    marks = {name: {"reason": f"It earns {score}.", "score": score} for name in request.criteria}
    if '"expected": {' in request.messages[0]["content"].split("<persona")[0]:
        marks |= {"expected": dict.fromkeys(marks, "Something."), "lapses": []}
    return marks | {"refused": refused}


def in_rounds(request, script=verdict):
    """The whole answer of a judge of conversations, from a script of its verdict on one reply."""
    rounds = []
    for id_ in request.replies:
        one = replace(request, about=id_)
        answer = script(one)
        answer = verdict(one) if answer is None else answer
        if not isinstance(answer, dict) or "rounds" in answer:
            return answer
        rounds.append({"id": id_} | answer)
    return {"rounds": rounds}


def filled(schema, seed, name="", index=0):
    """A value that fits a JSON schema, and differs from prompt to prompt."""
    if "enum" in schema:
        return schema["enum"][(int(mark(seed), 16) + index) % len(schema["enum"])]
    match schema["type"]:
        case "object":
            return {k: filled(v, seed, k, index) for k, v in schema["properties"].items()}
        case "array":
            return [filled(schema["items"], seed, name, i) for i in range(schema["minItems"])]
        case "string":
            return f"Scripted {name} {mark(seed)}-{index}"
        case "boolean":
            return True
    return schema.get("minimum", 1)


def usual(request):
    if request.replies:
        return in_rounds(request)
    if request.graded is not None and request.stage != "lapses":
        return verdict(request)
    if request.schema:
        return filled(request.schema, request.text)
    return f"And then? {mark(request.text)}" if request.stage == "follow_ups" else reply(request)


class Provider:
    """`script(request)` returns text, a JSON value, `Http`, `DROP`, or None for the usual."""

    def __init__(self, port=0):
        self.script = lambda request: None
        self.requests = []
        self.most_at_once = {}
        self._at_once = {}
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.provider = self
        self._server.connections = weakref.WeakSet()
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        # A client's kept-alive connection would reach this provider, not the next on its port.
        for connection in list(self._server.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def entry(self, name, **settings):
        """A config's entry for one of this provider's models."""
        entry = {"name": name, "model": f"openai/{name}", "api_base": self.url}
        # A script that fails for good would otherwise be waited for.
        return entry | {"outage_wait": 0} | settings

    def on(self, stage, script):
        """Script one stage, keeping what is scripted for the others."""
        others = self.script
        self.script = lambda request: (script if request.stage == stage else others)(request)

    def sent(self, stage=None, model=None):
        return [r for r in self.requests if stage in (None, r.stage) and model in (None, r.model)]

    def take(self):
        """The requests since the last `take`."""
        taken, self.requests = self.requests, []
        return taken

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            now = self._at_once[request.model] = self._at_once.get(request.model, 0) + 1
            self.most_at_once[request.model] = max(now, self.most_at_once.get(request.model, 0))
        try:
            answer = in_rounds(request, self.script) if request.replies else self.script(request)
        finally:
            with self._lock:
                self._at_once[request.model] -= 1
        answer = usual(request) if answer is None else answer
        if answer is DROP or isinstance(answer, Http):
            return answer
        return completion(answer if isinstance(answer, str) else json.dumps(answer))


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def process_request(self, request, client_address):
        self.connections.add(request)
        super().process_request(request, client_address)

    def handle_error(self, request, client_address):
        """Clients that time out or are killed hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.provider.answer(Request(body, dict(self.headers)))
        if answer is DROP:
            self.close_connection = True
            return
        is_page = isinstance(answer.body, str)
        content = (answer.body if is_page else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.send_header("Content-Length", str(len(content)))
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass
