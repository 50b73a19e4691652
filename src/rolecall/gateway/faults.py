"""What a failed request means, and so what to do next."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from rolecall.base.text import storable


class Kind(Enum):
    BUSY = auto()  # rate-limited: wait, and use fewer connections
    PASSING = auto()  # the server said that it failed: try again
    LOST = auto()  # no answer came, so the call may have been billed: try again
    UNREACHABLE = auto()  # no connection: try again briefly, then stop the model
    DENIED = auto()  # no call to this model can succeed: stop it
    REJECTED = auto()  # this request was refused: change it, or give up on it
    FILTERED = auto()
    TOO_LONG = auto()


class Fault(Exception):
    """A failed request. Its message holds no key."""

    def __init__(self, kind: Kind, message: str, fix: str = "", wait: float | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.fix = fix
        self.wait = wait


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


_NO_CREDIT = _pattern(
    r"insufficient.(quota|credit|balance|funds)",
    r"credit balance",
    r"no credits?\b",
    r"out of credit",
    r"billing.hard.limit",
    r"specified API usage limits",
)
# OpenAI's words for an empty account are also Google's for a limit that passes in a minute.
_QUOTA = _pattern(r"exceeded your current quota")
_PASSING_QUOTA = _pattern(r"resource_exhausted", r"retry in", r"per.?minute")
_FILTERED = _pattern(
    r"content.?(filter|policy|management)",
    r"ResponsibleAIPolicyViolation",
    r"safety system",
    r"data_inspection_failed",
    r"content exists risk",
    r"\bflagged\b",
)
_TOO_LONG = _pattern(
    r"context.?(length|window|size)", r"(prompt|input) is too long", r"too many tokens"
)
_UNKNOWN_MODEL = _pattern(
    r"model_not_found",
    r"(unknown|invalid|no such) model",
    r"not a valid model",
    r"\bmodel\b[^.]{0,80}(not found|not exist)",
)
# Google gives its wait in the body.
_RETRY_DELAY = _pattern(r"(?:retryDelay\W+|retry in )(\d+(?:\.\d+)?)s")
_GATEWAY_TIMEOUTS = (504, 524)
_BAD_KEY = _pattern(r"api.key.(not.valid|invalid)", r"invalid.api.key")

_SECRET_NAME = _pattern("KEY", "TOKEN", "SECRET", "PASSWORD")
_KEY_SHAPED = re.compile(r"\b(sk-|Bearer )[\w*.-]{6,}")

_KEY_FIX = "Check the key, and that `api_key_env` names the variable that holds it."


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
            fix = "Check the proxy in HTTPS_PROXY or HTTP_PROXY, or add the host to NO_PROXY."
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
    status: int, evidence: str, headers: Mapping[str, str] | None, key: str | None
) -> Fault:
    """The fault that an HTTP error stands for. `evidence` is its body."""
    try:
        words = str(json.loads(evidence)["error"]["message"])
    except (KeyError, TypeError, ValueError):
        words = evidence
    message = f"HTTP {status}: {_shown(words, key)}"
    retry_after = headers.get("retry-after") if headers else None
    refused = 400 <= status < 500 and status not in (408, 409, 425, 429)
    out_of_quota = _QUOTA.search(evidence) and not _PASSING_QUOTA.search(evidence)
    if status == 402 or (status < 500 and (_NO_CREDIT.search(evidence) or out_of_quota)):
        return Fault(Kind.DENIED, message, "The account has no credit left. Add some.")
    if status == 429:
        in_body = _RETRY_DELAY.search(evidence)
        return Fault(
            Kind.BUSY, message, wait=seconds_until(retry_after or (in_body and in_body[1]))
        )
    if status in _GATEWAY_TIMEOUTS:
        return Fault(Kind.LOST, message)
    if not refused:
        return Fault(Kind.PASSING, message, wait=seconds_until(retry_after))
    if status != 401 and _FILTERED.search(evidence):
        return Fault(Kind.FILTERED, message)
    if status in (401, 403) or _BAD_KEY.search(evidence):
        return Fault(Kind.DENIED, message, _KEY_FIX)
    if status == 413 or _TOO_LONG.search(evidence):
        return Fault(Kind.TOO_LONG, message)
    if status in (404, 405) or _UNKNOWN_MODEL.search(evidence):
        return Fault(Kind.DENIED, message, "Check `model`, and `api_base` (most end in /v1).")
    return Fault(Kind.REJECTED, message)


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
