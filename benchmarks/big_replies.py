"""Measure the memory and CPU time that long replies take on their way to the report.

The real stages write the shards, from replies that are made up in this process, so no call is
sent. A second process then takes the steps that end every run.
"""

import argparse
import json
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rolecall.base.environment import release_memory, switch_off_telemetry, tune_collector
from rolecall.flows.graph import Step
from rolecall.flows.preparing import graph_of
from rolecall.flows.walking import walk_in_order
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.dry_run import DryRunGateway
from rolecall.gateway.session import Session
from rolecall.loading.runs import load_run
from rolecall.reporting.stored_report import renew_report
from rolecall.spec.runs import Run
from rolecall.store.manifests import Entry, Manifest, versions
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.store.shards import Shard
from rolecall.tasks.aggregate import aggregate
from rolecall.tasks.data_checks import check_data
from rolecall.tasks.stage import Job

from figures import Figure, print_table, tell
from measuring import Measured, measure, scratch

MB = 10**6
PEAK_MB, TIME_RATIO = 1500, 11
REPLIES_A_PERSONA = 100
SYLLABLES = [first + last for first in "bdfgklmnprstvz" for last in ("a", "en", "il", "or", "us")]


class LongWinded(DryRunGateway):
    """Gives every reply its own text, as Parquet would store a repeated one only once."""

    def __init__(self, context: RunContext, size: int) -> None:
        super().__init__(context, context.calls)
        self._size = size
        self._chance = chance = random.Random(0)
        words = ["".join(chance.choices(SYLLABLES, k=3)) for _ in range(5000)]
        words += ["the", "and", "of", "you", "is", "that"] * 400
        self._sentences = [" ".join(chance.choices(words, k=16)) + "." for _ in range(50_000)]

    async def ask(self, call: Call) -> Reply:
        if call.stage not in ("responses", "decisions"):
            return await super().ask(call)
        text = " ".join(self._chance.choices(self._sentences, k=self._size // 80))[: self._size]
        if call.stage == "responses":
            return Reply(content=text)
        action = self._chance.choice(["BUY", "HOLD", "SELL"])
        decision = {"action": action, "confidence": 0.5, "rationale": text[:200]}
        return Reply(content=json.dumps(decision), thinking=text)


def config(suite: str, replies: int) -> dict[str, Any]:
    def entry(name: str) -> dict[str, str]:
        return {"model": f"openai/{name}", "api_base": "http://127.0.0.1:9/v1"}

    if suite == "theatron":
        return {"name": "big", "models": [entry("trader")], "suites": {suite: {}}}
    count = replies // REPLIES_A_PERSONA
    personas = [{"id": f"p{n}", "persona": f"The keeper of lighthouse {n}."} for n in range(count)]
    options = {"personas": personas, "conversations": REPLIES_A_PERSONA // 10, "rounds": 10}
    return {"name": "big", "models": [entry("talker")], "suites": {suite: options}}


def write_shards(run: Run, context: RunContext, size: int) -> None:
    gateway, seconds = LongWinded(context, size), Counter[str]()

    def timed(step: Step, job: Job) -> Shard:
        began = time.process_time()
        shard = job.write(Session(gateway, lambda _: None))
        seconds[step.stage.name] += round(1000 * (time.process_time() - began))
        return shard

    shards = walk_in_order(graph_of(run, context.store).steps, timed)
    gateway.close()
    Manifest(
        run=run.name,
        name=run.config.name,
        snapshot=run.snapshot,
        started=datetime.now(UTC),
        config=run.config.model_dump(mode="json"),
        versions=versions(),
        shards=[Entry(owner=step.owner, shard=shard) for step, shard in shards.items()],
    ).save(context.store)
    print(json.dumps({stage: milliseconds / 1000 for stage, milliseconds in seconds.items()}))


def finish(run: Run, context: RunContext) -> None:
    manifest = Manifest.load(context.store, run.name)
    manifest.data_checks = check_data.fn(context, manifest.shards)
    release_memory()
    aggregate.fn(context, run, manifest)
    release_memory()
    renew_report(context.store, run.name)
    assert context.store.report(run.name).exists()


def in_own_process(folder: Path, step: str, size: int) -> Measured:
    return measure([sys.executable, Path(__file__).resolve(), step, "--bytes", str(size)], folder)


def figures(folder: Path, args: argparse.Namespace) -> Iterator[Figure]:
    for suite in args.suites:
        cpu = []
        for size in (args.bytes // 10, args.bytes):
            name, own = f"{suite}, {size:,} bytes a reply", folder / f"{suite}-{size}"
            tell(name)
            own.mkdir(parents=True)
            (own / "big.yaml").write_text(json.dumps(config(suite, args.replies)))
            written = in_own_process(own, "shards", size)
            stages = json.loads(written.output)
            checks = sum(stages.get(stage, 0) for stage in ("lapses", "phrases", "voices"))
            ended = in_own_process(own, "finish", size)
            peak = max(written.peak_bytes, ended.peak_bytes) / MB
            cpu.append(checks + ended.cpu)
            yield Figure(f"{name}: CPU of the lapse checks", f"{checks:.0f} s")
            yield Figure(f"{name}: CPU from shards to report", f"{ended.cpu:.0f} s")
            target = (f"under {PEAK_MB:,} MB", peak < PEAK_MB)
            yield Figure(f"{name}: peak RSS", f"{peak:,.0f} MB", *target)
        ratio = cpu[1] / cpu[0]
        target = (f"at most {TIME_RATIO}", ratio <= TIME_RATIO)
        yield Figure(f"{suite}: CPU for ten times the bytes", f"{ratio:.1f} times", *target)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", nargs="?", choices=["shards", "finish"], help=argparse.SUPPRESS)
    parser.add_argument("--replies", type=int, default=20_000, help="of the character suite")
    parser.add_argument("--bytes", type=int, default=30_000, help="of each reply")
    parser.add_argument("--suites", nargs="+", default=["character", "theatron"])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the stores")
    args = parser.parse_args()
    if args.step is None:
        with scratch() as temporary:
            return print_table(figures(args.keep.resolve() if args.keep else temporary, args))
    switch_off_telemetry()
    tune_collector()
    run, store = load_run(Path("big.yaml").absolute(), "base", need_keys=False), Store.at("results")
    store.create()
    context = RunContext(store, run.name)
    if args.step == "shards":
        write_shards(run, context, args.bytes)
    else:
        finish(run, context)
    return 0


if __name__ == "__main__":
    sys.exit(main())
