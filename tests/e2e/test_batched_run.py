"""A whole batched run, through the command line and Prefect, against both makers' protocols."""

import os
import signal

import pytest

import rolecall
from makers import ANTHROPIC, OPENAI
from scripted import DROP
from walks import cost_of

TABLES = ("leaderboard", "task_scores", "judgments", "responses", "status_counts")


@pytest.mark.usefixtures("one_verdict")
def test_an_interrupted_batched_run_gives_a_direct_runs_tables(project, makers):
    def configure(batch):
        entries = [{"model": name, "batch": batch} for name in (OPENAI, ANTHROPIC)]
        project.save(models=entries, judges=entries, generator=entries[0], judge_checks=2)

    def interrupt(batch):
        makers.on_poll = lambda batch: None
        os.kill(os.getpid(), signal.SIGINT)

    def unreliable(batch):
        """Each maker's first batch half expires, and its second fails."""
        own = [each for each in makers.batches if each.maker == batch.maker]
        if own.index(batch) == 1:
            return makers.fail(batch)
        return makers.finish(batch, 0.5 if batch is own[0] else 1)

    project.ask("One?", "Two?", "Three?", exemplars=True)
    configure(batch=True)
    assert "`batch: true` saves $0." in project.cli("plan", "rolecall.yaml").stderr
    makers.on_poll = lambda batch: len(makers.batches) > 2 and interrupt(batch)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        stopped = project.run(status=130).stderr
    finally:
        signal.signal(signal.SIGINT, before)
    assert "These go on at the provider, and are billed:\n  batch batch_" in stopped
    assert "rolecall batches --cancel" in stopped

    makers.on_poll, makers.on_create = unreliable, lambda create: create() and DROP
    cost = project.run().stdout
    bill = [charge for charge in makers.bill if charge.stage != "probe"]
    assert len({(charge.model, charge.prompt) for charge in bill}) == len(bill)
    for maker in ("openai", "anthropic"):
        states = {batch.state for batch in makers.batches if batch.maker == maker}
        assert states == {"expired", "failed", "completed"}
    assert f"(${cost_of(makers.bill):.2f})" in cost
    assert project.rows("select sum(batch_calls), sum(cost_usd) from usage") == [
        pytest.approx((sum(charge.batched for charge in bill), cost_of(makers.bill)))
    ]
    report = rolecall.report()
    assert f"<dd>${cost_of(makers.bill):.2f}" in report.read_text("utf-8")

    configure(batch=False)
    assert "0 calls made now" in project.run().stdout
    makers.bill = []
    project.run("--store", "direct")
    assert sum(charge.stage != "probe" for charge in makers.bill) == len(bill)
    for table in TABLES:
        query = f"from {table} order by all"
        assert project.query(query) == project.query(query, "--store", "direct") != []
