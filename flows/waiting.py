"""The Prefect tasks that show, in the UI, which batches a run is waiting for."""

from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE

from rolecall.base.progress import watcher
from rolecall.flows.batching import fill_from_batches
from rolecall.flows.graph import Graph
from rolecall.gateway.batches.records import Record
from rolecall.gateway.batches.waves import Waves
from rolecall.gateway.calls import Call
from rolecall.spec.runs import Run
from rolecall.store.run_context import RunContext


# The records in the store, not Prefect's cache, keep a batch from being sent twice.
@task(name="batches", task_run_name="send the calls in batches", cache_policy=NO_CACHE)
def send_batches(context: RunContext, run: Run, graph: Graph, pings: list[Call]) -> dict[str, str]:
    return fill_from_batches(context, run, graph, pings, _say, _wait)


def _say(message: str) -> None:
    watcher().noted(message)
    get_run_logger().info("%s", message)


def _wait(waves: Waves, records: list[Record]) -> None:
    calls = sum(len(record.lines) for record in records)
    names = ", ".join(dict.fromkeys(record.model.name for record in records))

    @task(
        name="wave",
        task_run_name=lambda: f"wait for {calls:,} batched calls to {names}",
        cache_policy=NO_CACHE,
    )
    def wait() -> None:
        waves.wait(records)

    wait()
