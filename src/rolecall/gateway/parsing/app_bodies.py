"""The bytes of an app's answer as they arrive, and the events or lines of one that is a stream."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator

Event = tuple[bytes, str, float]
"""Its name, its data, and the seconds after which it had come."""

_EVENT_FIELD = re.compile(r"\s*(data|event|id|retry)?:")
_LINES = ("ndjson", "jsonl", "json-lines", "stream+json")


class Body:
    def __init__(self, kind: str, charset: str, in_pieces: bool) -> None:
        """`kind` is its content type."""
        self.received = bytearray()
        self._charset = charset
        self._is_typed_out = in_pieces and "json" not in kind
        self._is_events = kind == "text/event-stream"
        self.is_stream = self._is_events or kind.endswith(_LINES)
        self._arrivals: list[tuple[int, float]] = []
        """Where each piece ends, and when it came."""
        self._pieces = self._read = self._seen = 0
        self._name = b""
        self._data: list[bytes] = []

    def add(self, piece: bytes, seconds: float) -> None:
        self.received += piece
        self._arrivals.append((len(self.received), seconds))

    @property
    def text(self) -> str:
        return self.received.decode(self._charset, errors="replace").removeprefix("\ufeff")

    @property
    def first_words_at(self) -> float | None:
        """Of plain text that came in pieces."""
        blank = len(self.received) - len(self.received.lstrip())
        later = (seconds for end, seconds in self._arrivals if end > blank)
        return next(later, None) if self._is_typed_out else None

    def take_for_stream(self) -> None:
        """Many apps stream under the content type of plain text or of JSON."""
        text = self.text
        self._is_events = bool(_EVENT_FIELD.match(text))
        self.is_stream = self._is_events or len(text.strip().splitlines()) > 1

    def new_events(self) -> Iterator[Event]:
        """Those that have become whole."""
        received, arrivals = self.received, self._arrivals
        while self.is_stream and self._pieces < len(arrivals):
            start, (end, seconds) = self._seen, arrivals[self._pieces]
            self._pieces, self._seen = self._pieces + 1, end
            last_break = max(received.rfind(b"\n", start, end), received.rfind(b"\r", start, end))
            if last_break >= 0:
                yield from self._events_in(self._unread(last_break + 1), seconds)

    def unclosed_event(self) -> Event | None:
        """What came after the last whole event. Its data may have been cut short."""
        rest = self._unread(len(self.received))
        if not (rest.strip() or self._data):
            return None
        closed = b"\n\n" if self._is_events else b""
        seconds = self._arrivals[-1][1]
        return next(self._events_in(rest + closed, seconds), (b"", "", seconds))

    def _unread(self, end: int) -> bytes:
        start, self._read = self._read, end
        # A piece may end in the middle of a CRLF, which is still one line break.
        if start and self.received.startswith(b"\r\n", start - 1):
            start += 1
        return bytes(self.received[start:end]).removeprefix(BOM_UTF8)

    def _events_in(self, lines: bytes, seconds: float) -> Iterator[Event]:
        for line in lines.splitlines():
            if not self._is_events:
                if line.strip():
                    yield b"", line.strip().decode(self._charset, "replace"), seconds
            elif line:
                field, _, value = line.partition(b":")
                if field == b"data":
                    self._data.append(value.removeprefix(b" "))
                elif field == b"event":
                    self._name = value.strip()
            elif self._data or self._name:
                name, data = self._name, b"\n".join(self._data)
                self._name, self._data = b"", []
                yield name, data.decode(self._charset, "replace"), seconds
