"""What a failed request means, and so what to do next."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from rolecall.base.templates import Message
from rolecall.base.text import storable
from rolecall.gateway.failures.error_bodies import read_error
from rolecall.gateway.failures.error_table import Meaning, meaning_of


class Kind(Enum):
    BUSY = auto()  # rate-limited: wait, and use fewer connections
    PASSING = auto()  # the server said that it failed: try again
    LOST = auto()  # no answer came, so the call may have been billed: try again
    UNREACHABLE = auto()  # no connection: try again, then wait for the model or stop it
    DENIED = auto()  # no call to this model can succeed: stop it
    REJECTED = auto()  # this request was refused: change it, or give up on it
    FILTERED = auto()
    TOO_LONG = auto()


TEMPORARY = (Kind.BUSY, Kind.PASSING, Kind.LOST, Kind.UNREACHABLE)
FINAL = {Kind.FILTERED: "content_filter", Kind.TOO_LONG: "too_long"}
"""These are stored as replies, each with this `finish`, and are not asked again."""


class Fault(Exception):
    """A failed request. Its message holds no key."""

    def __init__(self, kind: Kind, message: str, fix: str = "", wait: float | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.fix = fix
        self.wait = wait
        self.words = message
        """All that the provider itself said, to be searched but not shown."""


_PROXY_FIX = "Check the proxy in HTTPS_PROXY or HTTP_PROXY, or add the host to NO_PROXY."
_ACTIONS = {
    Meaning.THROTTLED: (Kind.BUSY, ""),
    Meaning.NO_CREDIT: (Kind.DENIED, "The account has no credit left. Add some."),
    Meaning.USED_UP: (Kind.DENIED, "The account's allowance is used up. Run again once it resets."),
    Meaning.BAD_KEY: (
        Kind.DENIED,
        "Check the key, and that `api_key_env` names the variable that holds it.",
    ),
    Meaning.PROXY_LOGIN: (Kind.DENIED, _PROXY_FIX),
    Meaning.UNKNOWN_MODEL: (Kind.DENIED, "Check `model`, and `api_base` (most end in /v1)."),
    Meaning.FILTERED: (Kind.FILTERED, ""),
    Meaning.TOO_LONG: (Kind.TOO_LONG, ""),
    Meaning.REFUSED: (Kind.REJECTED, ""),
    Meaning.BROKEN_OFF: (Kind.LOST, ""),
    Meaning.SERVER_FAILED: (Kind.PASSING, ""),
}
# Google gives its wait in the body.
_RETRY_DELAY = re.compile(r"(?:retryDelay\W+|retry in )(\d+(?:\.\d+)?)s", re.IGNORECASE)

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_KEY_SHAPED = re.compile(r"\b(sk-|Bearer )[\w*.-]{6,}|(?<=://)[^\s/:@]+:[^\s@]+(?=@)")

# By name, as they come from aiohttp, from httpx and from LiteLLM.
_NO_CONNECTION = {"ClientConnectorError", "ClientHttpProxyError", "ConnectError", "ProxyError"} | {
    "ConnectTimeout",
    "ConnectionTimeoutError",
}
_TIMED_OUT = {"TimeoutError", "Timeout"}
_DROPPED = {"ClientConnectionError", "ClientPayloadError", "ConnectionError"} | {
    "ReadError",
    "WriteError",
    "RemoteProtocolError",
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
        fix = "Start the server, or correct `api_base`." if api_base else "Check the network."
        if any("Proxy" in name for name in names):
            fix = _PROXY_FIX
        elif "SSLCertVerificationError" in names:
            fix = "Its certificate is not trusted. Name your authority's file in SSL_CERT_FILE."
        return Fault(Kind.UNREACHABLE, f"cannot connect to {api_base or 'its provider'}", fix)
    if names & _TIMED_OUT:
        message = f"no reply within {timeout:g} s. If it is only slow, raise `timeout`"
        return Fault(Kind.LOST, message)
    return Fault(Kind.LOST, "the connection was dropped") if names & _DROPPED else None


def unsendable(error: Exception, key: str | None) -> Fault:
    return Fault(Kind.PASSING, f"the request failed: {_shown(str(error), key)}")


def _shown(words: str, key: str | None) -> str:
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
    kind, fix = _ACTIONS[meaning_of(status, error)]
    in_body = _RETRY_DELAY.search(body) if kind is Kind.BUSY else None
    wait = seconds_until((headers or {}).get("retry-after") or (in_body[1] if in_body else None))
    fault = Fault(kind, f"HTTP {status}: {_shown(error.message, key)}", fix, wait)
    fault.words = redact(error.words, key)
    return fault


def seconds_until(retry_after: str | None) -> float | None:
    """Read a Retry-After header: seconds, or a date."""
    if not retry_after:
        return None
    if re.fullmatch(r"\s*\d+(\.\d+)?\s*", retry_after):
        return float(retry_after)
    try:
        moment = parsedate_to_datetime(retry_after)
    except ValueError:
        return None
    moment = moment.replace(tzinfo=moment.tzinfo or UTC)
    return max(0.0, (moment - datetime.now(UTC)).total_seconds())


def redact(text: str, *secrets: str | None) -> str:
    named = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for secret in (*secrets, *(value.strip() for value in named if len(value.strip()) >= 8)):
        if secret:
            text = text.replace(secret, "[key]")
    return _KEY_SHAPED.sub("[key]", text)
