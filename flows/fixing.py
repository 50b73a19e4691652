"""`rolecall fix`: for each persona, a task that chooses an edit and one that proves it.

They write no shard. Their calls are stored, so a task that runs again pays for nothing twice.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.exceptions import TerminationSignal
from prefect.task_runners import ThreadPoolTaskRunner

from rolecall.base import costs
from rolecall.base.notices import Notice, sentences
from rolecall.base.progress import watcher
from rolecall.comparison.power import MOST_CONVERSATIONS
from rolecall.errors import RunError
from rolecall.fixing import mending
from rolecall.fixing.desk import CountingSession, Desk
from rolecall.fixing.edits import Edit
from rolecall.fixing.jobs import Job
from rolecall.fixing.results import Fix
from rolecall.gateway.core import Gateway, close_gateway, gateway_for
from rolecall.gateway.dry_run import DryRunGateway
from rolecall.gateway.dry_run_costs import reasoning_note, totals
from rolecall.gateway.ping import ping_call
from rolecall.orchestration.logs import drop_expected_tracebacks
from rolecall.spec.items import Item, PersonaBatch
from rolecall.spec.lapses import meant_for_others
from rolecall.spec.runs import Run
from rolecall.spec.script_layout import scripted_items
from rolecall.store.fixes import fix_name
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.tasks.ping import ask_pings
from rolecall.tasks.scripts import fit_script

Mended = tuple[Fix, Edit | None]


@dataclass
class Mending:
    """One persona's. It is passed to no task, so Prefect keeps none of its words."""

    job: Job
    gateway: Gateway
    store: Store

    def choose(self) -> None:
        session = CountingSession(self.gateway)
        self._desk = Desk(self.job, session, _script(self.job, session))
        self._choice = self.gateway.run(mending.choose(self._desk))

    def prove(self) -> None:
        fix = self.gateway.run(mending.prove(self._desk, self._choice, self.store))
        self.mended: Mended = fix, self._choice.edit


def estimate(run: Run, jobs: Sequence[Job], store: Store) -> Notice | None:
    """What is still to pay, from a dry run. None if every call is stored."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Store.at(folder)
        calls = store.calls if store.calls.exists() else scratch.calls
        with closing(DryRunGateway(RunContext(scratch, fix_name(run.name)), calls)) as gateway:
            for job in jobs:
                rehearsed = Mending(job, gateway, store)
                rehearsed.choose()
                rehearsed.prove()
    if not gateway.planned:
        return None
    rows = [row | {"model": key[1]} for key, row in totals(gateway.planned, batch=False).items()]
    asked = Counter(each.model.name for each in gateway.planned)
    by_model = [Notice("fixing.calls_to", calls=asked[name], model=name) for name in sorted(asked)]
    budget = run.config.budget_usd
    return sentences(
        Notice("fixing.cost", calls=len(gateway.planned), each=by_model, cost=costs.spent(rows)),
        costs.unpriced(rows),
        reasoning_note(gateway.planned),
        Notice("fixing.uncapped") if budget is None else Notice("fixing.capped", budget=budget),
    )


def mend_all(run: Run, jobs: Sequence[Job], store: Store) -> list[Mended]:
    """In a flow run of its own, on the Prefect server that is in use."""
    name = fix_name(run.name)
    context = RunContext(store, name, run.config.budget_usd, run.prices)
    each: list[Mending] = []

    @flow(
        name="rolecall fix",
        flow_run_name=name,
        persist_result=False,
        task_runner=ThreadPoolTaskRunner[Any](),
    )
    def fixing() -> None:
        try:
            gateway = gateway_for(context)
            _ping(gateway, jobs[0])
            each.extend(Mending(job, gateway, store) for job in jobs)
            futures = []
            for one in each:
                persona = one.job.persona.id
                watcher().noted(Notice("fixing.searching", persona=persona))
                chosen = _submit(one.choose, "search", persona)
                futures += [chosen, _submit(one.prove, "proof", persona, chosen)]
            for future in futures:
                future.result()
        finally:
            # The runner waits for its threads, and they for the gateway.
            close_gateway(context)

    drop_expected_tracebacks()
    try:
        with taking_turns(store, name, f"another process is working on {name}"):
            fixing()
    except TerminationSignal:
        raise KeyboardInterrupt from None
    return [one.mended for one in each]


def _submit(work: Callable[[], None], name: str, persona: str, *after: Any) -> Any:
    @task(name=name, task_run_name=lambda: f"{name}, {persona}", cache_policy=NO_CACHE)
    def step(*_: None) -> None:
        work()

    return step.submit(*after)


def _ping(gateway: Gateway, job: Job) -> None:
    models = [(job.model, False), *((each, True) for each in (job.generator, *job.judges))]
    calls = [ping_call(model, structured=json) for model, json in models if not model.keeps_state]
    if failures := ask_pings(gateway, calls):
        raise RunError("\n".join(failures))


def _script(job: Job, session: CountingSession) -> list[Item]:
    """The suite's conversations with the persona, in the words that a run gives them."""
    part, persona = job.part, job.persona
    if part.script is None:
        return [item for item in part.items if item.persona_id == persona.id]
    suite = part.suite.replaced(questions_per_task=MOST_CONVERSATIONS)
    unmeant = sorted(meant_for_others(part.rules, persona.id) & part.script.bait.keys())
    items = scripted_items(part.script.without(unmeant), suite, persona)
    batch = PersonaBatch(label="", personas=(persona,), items=tuple(items))
    rows = fit_script.make_rows(
        session, suite, batch, part.script, {persona.id: unmeant}, job.generator
    )
    fitted = {(row["item_id"], row["round"]): row["question"] for row in rows}
    return [
        item.replaced(
            turns=[
                turn.replaced(question=fitted.get((item.id, round_)) or turn.question)
                for round_, turn in enumerate(item.turns, 1)
            ]
        )
        for item in items
    ]
