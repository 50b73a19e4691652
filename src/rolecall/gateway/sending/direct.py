"""Calls to a server that speaks OpenAI's protocol, sent as LiteLLM would but without its cost."""

import asyncio
import json
import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
from pydantic_core import PydanticSerializationError, to_json

from rolecall.base.environment import is_loopback
from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures import faults
from rolecall.gateway.parsing.completions import not_a_completion, read_completion
from rolecall.gateway.sending.addresses import OPENAI, OPENAI_PARAMS, SERVER_PARAMS, Address
from rolecall.gateway.sending.dialect import Request

# vLLM and llama.cpp close an idle connection after 5 s, and a call sent just then is lost.
_IDLE_SECONDS = 4
_OLLAMA_PORT = 11434


class DirectSender:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._url = f"{address.api_base}/chat/completions"
        self._proxy = _proxy_for(self._url)
        self._tls = _tls() if self._url.startswith("https") else None
        if urlsplit(self._url).port == _OLLAMA_PORT:
            name = address.model.removeprefix(OPENAI)
            watcher().noted(Notice("gateway.ollama_by_openai", address=address.api_base, name=name))
        self._session: aiohttp.ClientSession | None = None

    async def __call__(self, call: Call, request: Request) -> Reply:
        """Make one request, with no retry. Raises `Fault`."""
        key = self._address.api_key
        try:
            async with asyncio.timeout(call.model.timeout), self._post(request) as response:
                text = (await response.read()).decode("utf-8-sig", errors="replace")
        except (aiohttp.ClientError, OSError, ValueError, PydanticSerializationError) as error:
            fault = faults.of_connection(error, self._address.api_base, call.model.timeout)
            raise fault or faults.unsendable(error, key) from None
        if response.status >= 300:
            raise faults.classify(response.status, text, response.headers, key, request.messages)
        try:
            body = json.loads(text)
        except ValueError:
            raise not_a_completion() from None
        return read_completion(body, request.summary, key, request.messages)

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    def _post(self, request: Request) -> Any:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=self._tls or True
            ),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={
                "Accept": "application/json",
                "Authorization": f"Bearer {self._address.api_key}",
                "Content-Type": "application/json",
            },
        )
        params = request.params
        body = {
            "model": self._address.model.removeprefix(OPENAI),
            "messages": request.messages,
            # Some gateways stream unless they are told not to.
            "stream": False,
            **{name: value for name, value in params.items() if name in OPENAI_PARAMS},
            **params.get("extra_body", {}),
            **{name: value for name, value in params.items() if name in SERVER_PARAMS},
        }
        headers = {name: str(value) for name, value in params.get("extra_headers", {}).items()}
        return self._session.post(self._url, data=to_json(body), headers=headers, proxy=self._proxy)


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
