"""Calls to a server that speaks OpenAI's protocol, sent as LiteLLM would but without its cost."""

import asyncio
import json
from typing import Any
from urllib.parse import urlsplit

import aiohttp
from pydantic_core import PydanticSerializationError, to_json

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures import faults
from rolecall.gateway.parsing.completions import not_a_completion, read_completion
from rolecall.gateway.sending.addresses import OPENAI, OPENAI_PARAMS, SERVER_PARAMS, Address
from rolecall.gateway.sending.dialect import Request
from rolecall.gateway.sending.pools import Pool, merged

_OLLAMA_PORT = 11434
_AS_THEY_ARE = OPENAI_PARAMS | {"tools"}


class DirectSender:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._url = f"{address.api_base}/chat/completions"
        self._connections = Pool(self._url)
        self._headers = {
            "Accept": "application/json",
            "Authorization": f"Bearer {address.api_key}",
            "Content-Type": "application/json",
        }
        if urlsplit(self._url).port == _OLLAMA_PORT:
            name = address.model.removeprefix(OPENAI)
            watcher().noted(Notice("gateway.ollama_by_openai", address=address.api_base, name=name))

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
        await self._connections.close()

    def _post(self, request: Request) -> Any:
        params = request.params
        body = {
            "model": self._address.model.removeprefix(OPENAI),
            "messages": request.messages,
            # Some gateways stream unless they are told not to.
            "stream": False,
            **{name: value for name, value in params.items() if name in _AS_THEY_ARE},
            **params.get("extra_body", {}),
            **{name: value for name, value in params.items() if name in SERVER_PARAMS},
        }
        headers = {name: str(value) for name, value in params.get("extra_headers", {}).items()}
        return self._connections.request(
            "POST", self._url, data=to_json(body), headers=merged(self._headers, headers)
        )
