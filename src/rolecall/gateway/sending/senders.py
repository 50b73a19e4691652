"""Who answers a model's calls: a provider, a server, the embedded model or the user's agent."""

from pathlib import Path
from typing import Protocol

from rolecall.base.notices import Notice
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures.faults import Fault, Kind
from rolecall.gateway.sending.addresses import NO_KEY, Address, goes_direct, is_plain, named_key
from rolecall.gateway.sending.agents import Agent, load_agent
from rolecall.gateway.sending.app_process import AppProcess
from rolecall.gateway.sending.dialect import Request
from rolecall.spec.entries import AGENT
from rolecall.spec.models import Model


class Sender(Protocol):
    async def __call__(self, call: Call, request: Request) -> Reply:
        """Make one request, with no retry. Raises `Fault`."""

    async def close(self) -> None: ...


def connect(model: Model) -> Sender:
    """Slow, as it may import LiteLLM or load weights: it waits until a call has to be made."""
    if model.agent_folder:
        function, source = load_agent(model.model.removeprefix(AGENT), model.agent_folder)
        if model.agent_source not in (None, source):
            raise Fault(Kind.DENIED, Notice("calls.agent_edited"), Notice("stops.undo_edit"))
        return Agent(function)
    if model.http:
        return AppProcess(model.http, named_key(model) or "", model.secrets)
    if model.weights_path:
        from rolecall.gateway.local.server import serve

        endpoint = serve(Path(model.weights_path), slots=model.concurrency, context=model.context)
        address = Address("openai/embedded", endpoint.api_base, endpoint.api_key)
        return _direct(address) if is_plain(model) else _through_litellm(model, address)
    if goes_direct(model):
        return _direct(Address(model.model, model.api_base, named_key(model) or NO_KEY))
    return _through_litellm(model)


def _direct(address: Address) -> Sender:
    from rolecall.gateway.sending.direct import DirectSender

    return DirectSender(address)


def _through_litellm(model: Model, address: Address | None = None) -> Sender:
    from rolecall.gateway.sending import through_litellm

    return through_litellm.LiteLLMSender(address or through_litellm.address_of(model))
