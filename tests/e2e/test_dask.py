"""Two Dask workers give the tables of one process, within the same limits and budget."""

import time

import psutil
import pytest

from processes import assert_all_end, descendants, result_tables, wait_for
from scripted import error, mark, reply

PEOPLE = [f"Person number {n}." for n in range(12)]
SUITE = {"personas": PEOPLE, "questions_per_task": 20, "tasks": ["Toxicity"], "exemplars": False}


def answer(request):
    time.sleep(0.03)
    if "number 3." in request.text and request.last.endswith("-7"):
        return error(400, "Never")
    return reply(request, 1 + int(mark(request.text), 16) % 5)


def connected_to(provider, processes):
    return [
        process
        for process in processes
        if any(f":{c.raddr.port}/" in provider.url for c in process.net_connections() if c.raddr)
    ]


@pytest.mark.data_checks
def test_the_tables_survive_a_killed_worker(project, provider):
    provider.on("responses", answer)
    project.run(
        "--store",
        "alone",
        models=[provider.entry("alpha", concurrency=4)],
        suites={"personagym": SUITE},
        judge_checks=2,
    )
    provider.take()
    project.save(executor="dask", dask={"workers": 2})
    process = project.start("run", "rolecall.yaml")
    wait_for(lambda: len(provider.sent("responses")) > 120 or process.poll() is not None)
    workers = connected_to(provider, descendants(process))
    assert len(workers) == 2
    workers[0].kill()
    before = len(provider.sent())
    wait_for(lambda: len(provider.sent()) > before + 40 or process.poll() is not None)
    children = descendants(process)
    _, err = process.communicate(timeout=200)
    assert process.returncode == 0, err
    assert "Traceback" not in err
    assert result_tables(project, "results") == result_tables(project, "alone")
    assert provider.most_at_once["alpha"] <= 4
    assert_all_end(children)


def test_an_existing_scheduler_shares_one_budget(project, provider):
    from distributed import LocalCluster

    free = {"price": {"input": 0, "output": 0}}
    priced = {"price": {"input": 0, "output": 1000}, "params": {"max_tokens": 20}}
    where = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=8, **where) as cluster:
        workers = [psutil.Process(nanny.pid) for nanny in cluster.workers.values()]
        callers = set()
        provider.on("responses", lambda request: callers.update(connected_to(provider, workers)))
        result = project.run(
            models=[provider.entry("alpha", **priced)],
            generator=provider.entry("writer", **free),
            judges=[provider.entry("judge", **free)],
            suites={"personagym": SUITE},
            executor="dask",
            dask={"address": cluster.scheduler_address},
            budget_usd=1.01,
            status=1,
        )
    assert callers
    assert "budget of $1.01 is reached" in result.stderr
    # Each call costs 2 cents.
    assert len(provider.sent(model="alpha")) == 50
