"""A real gateway with no flow and no Prefect around it."""

import asyncio

from rolecall.gateway.calls import Call
from rolecall.gateway.core import Gateway
from rolecall.gateway.session import Session
from rolecall.loading.models import look_up
from rolecall.spec.entries import ModelEntry
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext


class Caller:
    """Puts calls to configs' entries. Each instance is one attempt at a run."""

    def __init__(self, folder, run="run", **context):
        self.folder = folder
        store = Store(folder / "results")
        store.create()
        self.gateway = Gateway(RunContext(store, run, **context), store.calls)
        self.session = Session(self.gateway, lambda _: None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.gateway.close()

    def model(self, entry, role="judges"):
        entry = ModelEntry.model_validate(entry)
        return look_up(entry, self.folder / "rolecall.yaml", [role, 0], need_key=True)

    def call(self, entry, said="Hello", schema=None, stage="responses", **sample):
        """`said` is the user's message, or all the messages."""
        messages = [{"role": "user", "content": said}] if isinstance(said, str) else said
        return Call(self.model(entry), stage, messages, schema, sample)

    def ask(self, *args, **options):
        return self.ask_all([self.call(*args, **options)])[0]

    def ask_all(self, calls):
        async def together():
            return await asyncio.gather(*map(self.gateway.ask, calls))

        return self.gateway.run(together())

    def answer(self, call, read=str, about=()):
        """As a stage asks: again where that may help."""

        async def ask(call):
            return [await self.session.ask(call, read, "en")]

        return self.session.each(call.model, ask, [call], about=lambda _: about)[0]

    def stopped(self, entry):
        return self.gateway.client(self.model(entry)).stopped
