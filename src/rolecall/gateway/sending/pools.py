"""The connections to one server, by way of the proxy and the authorities that LiteLLM uses."""

import os
import ssl
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi

from rolecall.base.environment import is_loopback

# vLLM and llama.cpp close an idle connection after 5 s, and a call sent just then is lost.
_IDLE_SECONDS = 4


class Stopwatch:
    """Runs from when a request is written, so making a connection is no part of its time."""

    def __init__(self) -> None:
        self.began = time.perf_counter()

    def seconds(self) -> float:
        return time.perf_counter() - self.began


class Pool:
    def __init__(self, url: str, *, timed: bool = False) -> None:
        """If `timed`, each request is given a `Stopwatch` as its `trace_request_ctx`."""
        self._traces = [_timing()] if timed else []
        self._proxy = _proxy_for(url)
        self._tls = _tls() if url.startswith("https") else None
        self._session: aiohttp.ClientSession | None = None

    def request(self, method: str, url: Any, **options: Any) -> Any:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=self._tls or True
            ),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
            trace_configs=self._traces,
        )
        return self._session.request(method, url, proxy=self._proxy, **options)

    async def close(self) -> None:
        if self._session:
            await self._session.close()


def merged(*headers: dict[str, str]) -> dict[str, str]:
    """The last of each name, whatever its case."""
    return dict({name.lower(): (name, each[name]) for each in headers for name in each}.values())


def _timing() -> aiohttp.TraceConfig:
    async def restart(_session: object, context: Any, _sent: object) -> None:
        context.trace_request_ctx.began = time.perf_counter()

    trace = aiohttp.TraceConfig()
    trace.on_request_headers_sent.append(restart)
    trace.on_request_chunk_sent.append(restart)
    return trace


def _proxy_for(url: str) -> str | None:
    """Looked up once, as aiohttp's `trust_env` would do it on a thread for every call."""
    parts = urlsplit(url)
    if is_loopback(parts.hostname or "") or proxy_bypass(parts.netloc):
        return None
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _tls() -> ssl.SSLContext:
    """The authorities that LiteLLM trusts."""
    own = os.environ.get("SSL_CERT_FILE", "")
    return ssl.create_default_context(cafile=own if Path(own).is_file() else certifi.where())
