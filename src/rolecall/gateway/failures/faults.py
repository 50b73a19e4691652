"""What a failed request means, and so what to do next."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from rolecall.base.notices import Notice
from rolecall.base.secrets import hidden, redact
from rolecall.base.templates import Message
from rolecall.base.text import storable
from rolecall.gateway.failures.error_bodies import read_error
from rolecall.gateway.failures.error_table import Kind as Kind
from rolecall.gateway.failures.error_table import Meaning, meaning_of
from rolecall.gateway.failures.waits import seconds_to_wait

TEMPORARY = (Kind.BUSY, Kind.PASSING, Kind.LOST, Kind.UNREACHABLE)
FINAL = {Kind.FILTERED: "content_filter", Kind.TOO_LONG: "too_long"}
"""These are stored as replies, each with this `finish`, and are not asked again."""


class Fault(Exception):
    """A failed request. Its notice holds no key."""

    def __init__(
        self, kind: Kind, notice: Notice, fix: str = "", wait: float | None = None
    ) -> None:
        super().__init__(notice)
        self.kind = kind
        self.notice = notice
        self.fix = fix
        self.wait = wait
        self.status: int | None = None
        self.words: str = notice
        """All that the provider itself said, to be searched but not shown."""

    def __reduce__(self) -> tuple[object, ...]:
        return Fault, (self.kind, self.notice), vars(self)


# Whatever its words, a rate limit that lasts longer than this is an allowance that is used up.
_LONGEST_THROTTLE = 3600

# By name, as they come from aiohttp, from httpx and from LiteLLM.
_NO_CONNECTION = {
    *("ClientConnectorError", "ClientHttpProxyError", "ConnectError", "ProxyError"),
    *("ConnectTimeout", "ConnectionTimeoutError"),
}
_TIMED_OUT = {"TimeoutError", "Timeout"}
_DROPPED = {
    *("ClientConnectionError", "ClientPayloadError", "ConnectionError"),
    *("ReadError", "WriteError", "RemoteProtocolError"),
}


def causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def of_connection(error: Exception, api_base: str | None, timeout: float) -> Fault | None:
    """The fault that a request with no answer stands for, if the connection was to blame."""
    names = {kind.__name__ for cause in causes(error) for kind in type(cause).__mro__}
    if names & _NO_CONNECTION:
        fix = Notice("stops.start_server") if api_base else Notice("stops.check_network")
        if any("Proxy" in name for name in names):
            fix = Notice("stops.check_proxy")
        elif "SSLCertVerificationError" in names:
            fix = Notice("stops.trust_certificate")
        address = hidden(api_base) or Notice("calls.its_provider")
        return Fault(Kind.UNREACHABLE, Notice("calls.no_connection", address=address), fix)
    if names & _TIMED_OUT:
        return Fault(Kind.LOST, Notice("calls.timed_out", seconds=timeout))
    return Fault(Kind.LOST, Notice("calls.dropped")) if names & _DROPPED else None


def unsendable(error: Exception, key: str | None, kind: Kind = Kind.PASSING) -> Fault:
    return Fault(kind, Notice("calls.unsendable", words=shown(str(error), key)))


def shown(words: str, key: str | None = None) -> str:
    """Another program's words, as they may be stored."""
    return " ".join(redact(storable(words), key).split())[:300]


def classify(
    status: int,
    body: str,
    headers: Mapping[str, str] | None,
    key: str | None,
    prompt: Sequence[Message] = (),
) -> Fault:
    """The fault that an HTTP error stands for."""
    error = read_error(body, prompt)
    meaning, wait = meaning_of(status, error), seconds_to_wait(body, headers or {})
    if meaning is Meaning.THROTTLED and (wait or 0) > _LONGEST_THROTTLE:
        meaning = Meaning.USED_UP
    kind, fix = meaning.value
    if meaning is Meaning.USED_UP and wait is not None:
        # The minute is rounded up.
        moment = datetime.now().astimezone() + timedelta(seconds=wait + 59)
        fix = Notice("stops.come_back", moment=f"{moment:%Y-%m-%d %H:%M %Z}")
    notice = Notice("calls.http", status=status, words=shown(error.message, key))
    fault = Fault(kind, notice, fix, wait)
    fault.status, fault.words = status, redact(error.words, key)
    return fault
