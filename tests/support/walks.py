"""A run's batches and stages, taken in order with no Prefect around them."""

import json
from contextlib import closing

from rolecall.flows.batching import fill_from_batches
from rolecall.flows.preparing import graph_of
from rolecall.flows.walking import walk_in_order
from rolecall.gateway.core import Gateway
from rolecall.gateway.ledger import Ledger
from rolecall.gateway.session import Session
from rolecall.loading.runs import load_run
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.store.shards import read_shard
from rolecall.tasks.ping import ask_pings, pings_of


def cost_of(bill):
    """Both test models list at $2 in, $0.10 to read, $2.50 to write and $10 out, a million."""
    return sum(
        (2 * (c.input - c.read - c.written) + 0.1 * c.read + 2.5 * c.written + 10 * c.output)
        / (2e6 if c.batched else 1e6)
        for c in bill
    )


class Walk:
    def __init__(self, folder, model, questions, persona="A ferry mechanic.", name="t", **entry):
        self.folder, self.model = folder, model
        self.store = Store(folder / "results")
        self.store.create()
        self.on_say = lambda message: None
        row = {"persona": persona, "task": "expected_action"}
        rows = [row | {"question": f"Question number {n}?"} for n in range(questions)]
        (folder / "items.json").write_text(json.dumps(rows))
        entry = {"model": model, "batch": True} | entry
        suite = {"items": "items.json", "tasks": ["expected_action"], "exemplars": False}
        self.config = {
            "name": name,
            "models": [entry | {"name": "alpha"}],
            "judges": [entry | {"name": "judge", "params": {"max_tokens": 2000}}],
            "judge_checks": 0,
            "suites": {"personagym": suite},
        }

    @property
    def run(self):
        (self.folder / "rolecall.yaml").write_text(json.dumps(self.config))
        return load_run(self.folder / "rolecall.yaml", "base")

    def fill(self, budget=None):
        run = self.run
        context = RunContext(self.store, run.name, budget, run.prices)
        graph, pings = graph_of(run, self.store), pings_of(run, self.store).due
        return fill_from_batches(context, run, graph, pings, self.on_say)

    def probe(self):
        with closing(self._gateway(run := self.run)) as gateway:
            ask_pings(gateway, pings_of(run, self.store).due)

    def finish(self, **context):
        """Every step's rows, without their timings. Calls that are not stored are made directly."""
        with closing(self._gateway(run := self.run, **context)) as gateway:
            ask_pings(gateway, pings_of(run, self.store).due)
            steps = graph_of(run, self.store).steps
            done = walk_in_order(steps, lambda _, job: job.write(Session(gateway, lambda _: None)))
        frames = (read_shard(self.store, shard) for shard in done.values())
        return [frame.drop("first_token", "seconds", strict=False).rows() for frame in frames]

    def room(self, budget):
        run = self.run
        with closing(Ledger(self.store.ledger(run.name), budget, run.prices, "")) as ledger:
            return ledger.room()

    def _gateway(self, run, **context):
        return Gateway(RunContext(self.store, run.name, **context), self.store.calls)
