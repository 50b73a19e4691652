"""Secrets in a model's settings and in providers' errors, which are never stored or shown.

Whatever may be one is hidden. Only what surely is one is left out of a model's identity, as a
header may also choose which model answers.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

HIDDEN = "[key]"

_CREDENTIAL = re.compile(
    r"(^|_)(auth|authorization|bearer|cookie|credentials?|jwt|passw(or)?d|secret|sig|signature"
    r"|(api|access|auth)?(key|token))($|_)"
)
_SAMPLING = re.compile(r"(^|_)(bos|eos|pad|stop|cache)_(key|token)")
_CREDENTIAL_VALUE = re.compile(r"(?i:bearer|basic) \S+$|sk-[\w-]{8,}$")
_PLAIN_NAME = re.compile(
    r"(anthropic|openai)_\w+|accept|content_type|http_referer|user_agent|x_title|api_version"
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_QUERY_PART = re.compile(r"(?<=[?&])([^=&#]+)=([^&#]+)")
_PATH = re.compile(r"(://[^/?#\s]*)([^?#]*)")
_LONG_SEGMENT = re.compile(r"[\w.:~%+=-]{10,}")
_TOKEN = re.compile(r"[\w.:~%+=/-]{10,}", re.ASCII)
# Such as chatMessages, conversation_id and Llama-3.1-8B. Anything else that long may be a token.
_WORD = re.compile(r"[A-Z]?[a-z]{1,15}([A-Z][a-z]{2,})*\d?|v\d(alpha|beta)\d?|\w{,4}")
_LOGIN = re.compile(r"(?<=://)[^\s/:@]+:[^\s@]+(?=@)")
_KEY_SHAPED = re.compile(rf"\b(sk-|Bearer )[\w*.-]{{6,}}|{_LOGIN.pattern}")
_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
# Taking anything shorter out of an error would garble it.
_SHORTEST = 6

_known: set[str] = set()


def hidden(settings: Any) -> Any:
    """Parameters or an address, as they may be written down."""
    return _Replacing(lambda _: HIDDEN, doubtful=True).within(settings)


def without_credentials(settings: Any) -> Any:
    """Parameters or an address, the same whichever key they hold."""
    return _Replacing(lambda _: HIDDEN, doubtful=False).within(settings)


def secrets_in(settings: Any) -> set[str]:
    found: set[str] = set()

    def keep(secret: str) -> str:
        found.update([secret, secret.rpartition(" ")[2]])
        return secret

    _Replacing(keep, doubtful=True).within(settings)
    return {secret for secret in found if len(secret) >= _SHORTEST}


def keep_secret(secrets: Iterable[str]) -> None:
    """From now on `redact` takes these out."""
    _known.update(secrets)


def redact(text: str, *keys: str | None) -> str:
    named = (value.strip() for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
    secrets = {*filter(None, keys), *_known, *(value for value in named if len(value) >= 8)}
    return _KEY_SHAPED.sub(HIDDEN, without(secrets, text))


def without(secrets: Iterable[str], text: str) -> str:
    """Takes each out, also where it is escaped for JSON, for an address or for HTML."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = _spellings(secret).sub(HIDDEN, text)
    return text


def looks_like_token(text: str) -> bool:
    """Whether it is no run of words, such as a name or a password that a character keeps."""
    return bool(_TOKEN.fullmatch(text)) and not _is_words(text)


def _is_words(text: str) -> bool:
    return all(map(_WORD.fullmatch, re.split(r"[_.:/-]", text)))


@cache
def _spellings(secret: str) -> re.Pattern[str]:
    """PHP escapes a key's `/`, and .NET its `+`. JSON within JSON escapes the escapes."""

    def spelt(letter: str) -> str:
        code = ord(letter)
        escaped = rf"\\{{1,2}}u{code:04x}|%(?:25)?{code:02x}|&#x{code:x};|&#{code};"
        return letter if letter.isalnum() else rf"(?:\\{{0,3}}{re.escape(letter)}|(?i:{escaped}))"

    return re.compile("".join(map(spelt, secret)))


class _Replacing:
    def __init__(self, replace: Callable[[str], str], *, doubtful: bool) -> None:
        """With `doubtful`, each header and part of an address counts, unless it is plain."""
        self._replace, self._doubtful = replace, doubtful

    def within(self, value: Any, *, secret: bool = False, headers: bool = False) -> Any:
        if isinstance(value, Mapping):
            return {
                name: self.within(
                    each,
                    secret=secret or self._is_secret(name, is_header=headers),
                    headers="header" in name.lower(),
                )
                for name, each in value.items()
            }
        if isinstance(value, list):
            return [self.within(each, secret=secret) for each in value]
        if secret and type(value) is int and value >= 10**_SHORTEST:
            return self._replace(str(value))
        if not isinstance(value, str):
            return value
        if secret or _CREDENTIAL_VALUE.match(value):
            return self._replace(value)
        return self._in_address(value) if "://" in value else value

    def _in_address(self, address: str) -> str:
        def in_query(part: re.Match[str]) -> str:
            # Azure Functions calls its key `code`.
            secret = part[1] == "code" or self._is_secret(part[1], is_header=True)
            return f"{part[1]}={self._replace(part[2])}" if secret else part[0]

        def in_path(segment: re.Match[str]) -> str:
            return segment[0] if _is_words(segment[0]) else self._replace(segment[0])

        address = _LOGIN.sub(lambda login: self._replace(login[0]), address)
        if self._doubtful:
            address = _PATH.sub(lambda url: url[1] + _LONG_SEGMENT.sub(in_path, url[2]), address)
        return _QUERY_PART.sub(in_query, address)

    def _is_secret(self, name: str, *, is_header: bool) -> bool:
        words = _WORD_BREAK.sub("_", name).lower()
        if _CREDENTIAL.search(words) and not _SAMPLING.search(words):
            return True
        return self._doubtful and is_header and not _PLAIN_NAME.fullmatch(words)
