"""A scripted application on loopback, which logs every message that reaches it."""

import json
import threading
import time
from collections import Counter
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scripted import DROP, Http

BODY = {
    "user": "{{ user_id }}",
    "chat": "{{ conversation_id }}",
    "character": "{{ persona_id }}",
    "text": "{{ question }}",
}


@dataclass
class Heard:
    path: str
    headers: dict
    body: object
    round: int
    """How many messages its conversation holds, with this one."""

    @property
    def text(self):
        return self.body["text"]


@dataclass
class Stream:
    """Its pieces are texts or bytes, seconds to wait, or `DROP` to hang up."""

    pieces: object
    kind: str = "text/event-stream"


def event(**fields):
    return f"data: {json.dumps(fields)}\n\n"


class App:
    """`script(heard)` returns a JSON value, `Http`, `Stream`, `DROP`, or None for the usual."""

    def __init__(self):
        self.script = lambda heard: None
        self.log = []
        self._rounds = Counter()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.app = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def entry(self, http=(), **settings):
        http = {"url": f"{self.url}/chat", "body": BODY, "reply": "text", **dict(http)}
        return {"name": "app", "version": 1, "outage_wait": 0, "http": http} | settings

    def conversations(self):
        held = {}
        for heard in self.log:
            held.setdefault(heard.body["chat"], []).append(heard.text)
        return list(held.values())

    def answer(self, path, headers, body):
        with self._lock:
            chat = body.get("chat") if isinstance(body, dict) else None
            self._rounds[chat] += 1
            heard = Heard(path, headers, body, self._rounds[chat])
            self.log.append(heard)
        answer = self.script(heard)
        return {"text": f"Reply {heard.round}."} if answer is None else answer


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """Clients that time out or are killed hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(sent) if "json" in self.headers.get("Content-Type", "") else sent.decode()
        answer = self.server.app.answer(self.path, dict(self.headers), body)
        if answer is DROP:
            self.close_connection = True
        elif isinstance(answer, Stream):
            self._stream(answer)
        else:
            self._whole(answer if isinstance(answer, Http) else Http(200, answer))

    def do_PUT(self):
        self.do_POST()

    def _whole(self, answer):
        is_text = isinstance(answer.body, str)
        content = (answer.body if is_text else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        ours = {"Content-Type": "text/plain" if is_text else "application/json"}
        for name, value in (ours | answer.headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def _stream(self, stream):
        self.send_response(200)
        self.send_header("Content-Type", stream.kind)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in stream.pieces:
            if piece is DROP:
                self.close_connection = True
                return
            if isinstance(piece, float):
                time.sleep(piece)
            else:
                data = piece.encode() if isinstance(piece, str) else piece
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *args):
        pass
