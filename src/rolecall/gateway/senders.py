"""Who answers a model's calls: a hosted provider, the embedded server or the user's agent."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from rolecall.gateway.agents import Agent, load_agent
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.dialect import Request
from rolecall.gateway.faults import Fault, Kind
from rolecall.spec.models import AGENT, Model

Sender = Callable[[Call, Request], Awaitable[Reply]]


def connect(model: Model) -> Sender:
    """Slow, as it imports LiteLLM and may load weights: it waits until a call has to be made."""
    if model.agent_folder:
        function, source = load_agent(model.model.removeprefix(AGENT), model.agent_folder)
        if model.agent_source not in (None, source):
            fix = "Its score would mix two versions: undo the edit, or start a new run."
            raise Fault(Kind.DENIED, "its module was edited after this run began", fix)
        return Agent(function)

    from rolecall.gateway import provider

    if model.weights_path:
        from rolecall.gateway.local.server import serve

        endpoint = serve(Path(model.weights_path), slots=model.concurrency, context=model.context)
        address = {"model": "openai/embedded", **vars(endpoint)}
    else:
        address = provider.address_of(model)

    async def send(call: Call, request: Request) -> Reply:
        return await provider.send(address, request, call.model.timeout)

    return send
