"""Time one workload through Rolecall and other tools: frozen questions, 1 model and 2 judges."""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

from figures import Figure, print_table, ratio_of, tell
from inspect_runs import run_inspect
from installs import release_command
from measuring import Measured, measure, scratch
from promptfoo_runs import run_promptfoo
from provider import Provider, Tally, scripted_provider
from rolecall_runs import CONNECTIONS, ROLECALL, ROUNDS, run_conversations, run_rolecall
from workload import CHECKOUT

DIRECT, LITELLM, LONG = "Rolecall, direct", "Rolecall, LiteLLM", "Rolecall, long conversations"
RELEASE, INSPECT, PROMPTFOO, BARE = "The release", "Inspect AI", "promptfoo", "Bare HTTP client"
OPTIONAL = {"litellm": LITELLM, "inspect": INSPECT, "promptfoo": PROMPTFOO}
CPU_RATIOS = {DIRECT: 0.15, LITELLM: 0.4}
FLOOR_RATIO, HELP_SECONDS, QUERY_SECONDS = 1.2, 0.5, 1


def run_bare(folder: Path, provider: Provider, questions: int, connections: int) -> Measured:
    folder.mkdir(parents=True)
    script = CHECKOUT / "benchmarks/bare_client.py"
    return measure([sys.executable, script, provider.url, str(questions), str(connections)], folder)


class Timed(NamedTuple):
    folder: Path
    measured: Measured
    tally: Tally


class Bench:
    """Makes each run in a new folder, and keeps it for the later parts."""

    def __init__(self, folder: Path, args: argparse.Namespace) -> None:
        self.args = args
        self.tools: dict[str, Callable[[Path, Provider, int, int], Measured]] = {
            DIRECT: run_rolecall,
            LITELLM: partial(run_rolecall, litellm=True),
            INSPECT: run_inspect,
            PROMPTFOO: run_promptfoo,
            BARE: run_bare,
            LONG: run_conversations,
        }
        for name in args.without:
            del self.tools[OPTIONAL[name]]
        if args.release:
            self.tools[RELEASE] = partial(run_rolecall, command=release_command(args.release))
        self._folders = (folder / str(number) for number in count())
        self._made: dict[tuple[str, int, float, int], Timed] = {}

    def among(self, *tools: str) -> list[str]:
        return [tool for tool in tools if tool in self.tools]

    def run(self, tool: str, questions: int, latency: float = 0, repeat: int = 0) -> Timed:
        key = (tool, questions, latency, repeat)
        if key not in self._made:
            tell(f"{tool}: {questions:,} questions, {latency:g} s of latency")
            folder = next(self._folders)
            with scripted_provider(latency) as provider:
                measured = self.tools[tool](folder, provider, questions, self.args.connections)
                self._made[key] = Timed(folder, measured, provider.take())
        return self._made[key]

    def small_runs(self, tools: list[str]) -> dict[str, list[Timed]]:
        """The tools take turns, as a machine's speed drifts. A first turn warms their caches."""
        turns = [
            {tool: self.run(tool, self.args.small, repeat=repeat) for tool in tools}
            for repeat in range(1 + self.args.small_repeats)
        ]
        return {tool: [turn[tool] for turn in turns[1:]] for tool in tools}


def small(bench: Bench) -> Iterator[Figure]:
    walls = {}
    tools = bench.among(DIRECT, LITELLM, RELEASE, INSPECT, PROMPTFOO)
    for tool, runs in bench.small_runs(tools).items():
        times = [run.measured.wall for run in runs]
        walls[tool], cpu = median(times), median(run.measured.cpu for run in runs)
        name = f"{tool}: {bench.args.small} questions, {runs[0].tally.calls:,} calls, wall time"
        spread = f"{min(times):.1f} to {max(times):.1f}"
        yield Figure(name, f"{walls[tool]:.1f} s ({spread}), with {cpu:.1f} s of CPU")
    for ours in bench.among(DIRECT, LITELLM):
        for other in bench.among(RELEASE, INSPECT, PROMPTFOO):
            yield ratio_of(f"Wall time, {ours} / {other}", walls[ours], walls[other], None)


def cpu(bench: Bench) -> Iterator[Figure]:
    costs = {}
    tools = bench.among(DIRECT, RELEASE, LITELLM, INSPECT, PROMPTFOO, BARE)
    smaller = bench.small_runs(tools)
    turns = [
        {tool: bench.run(tool, bench.args.questions, repeat=repeat) for tool in tools}
        for repeat in range(bench.args.full_repeats)
    ]
    for tool in tools:
        runs = sorted((turn[tool] for turn in turns), key=lambda run: run.measured.cpu)
        each = [cpu_a_call(run, smaller[tool]) for run in runs]
        costs[tool] = median(each)
        yield from cost_figures(tool, runs[len(runs) // 2], costs[tool])
        yield Figure(f"{tool}: CPU a call, each run", ", ".join(f"{c * 1000:.2f}" for c in each))
        peak = median(run.measured.peak_bytes for run in smaller[tool])
        yield Figure(f"{tool}: peak memory of a small run", f"{peak / 1e6:,.0f} MB")
    for ours in bench.among(*CPU_RATIOS):
        for other in bench.among(RELEASE, INSPECT, PROMPTFOO, BARE):
            name = f"CPU a call, {ours} / {other}"
            most = CPU_RATIOS[ours] if other == INSPECT else None
            yield ratio_of(name, costs[ours], costs[other], most)


def long(bench: Bench) -> Iterator[Figure]:
    """20 KB cards. The run that is subtracted holds one conversation."""
    one = [bench.run(LONG, ROUNDS, repeat=repeat) for repeat in range(2)][1:]
    full = bench.run(LONG, bench.args.replies)
    yield from cost_figures(LONG, full, cpu_a_call(full, one))


def cpu_a_call(full: Timed, smaller: list[Timed]) -> float:
    start_up = median(run.measured.cpu for run in smaller)
    return (full.measured.cpu - start_up) / (full.tally.calls - smaller[0].tally.calls)


def cost_figures(tool: str, full: Timed, cost: float) -> Iterator[Figure]:
    calls, characters = full.tally.calls, full.tally.prompt_characters
    name = f"{tool}: {calls:,} calls, with prompts of {characters / calls:,.0f} characters"
    yield Figure(name, f"{full.measured.wall:.1f} s, with {full.measured.cpu:.1f} s of CPU")
    yield Figure(f"{tool}: peak memory", f"{full.measured.peak_bytes / 1e6:,.0f} MB")
    yield Figure(f"{tool}: CPU a call, start-up excluded", f"{cost * 1000:.2f} ms")


def latency(bench: Bench, tool: str = DIRECT) -> Iterator[Figure]:
    args = bench.args
    _, measured, tally = bench.run(tool, args.questions, args.latency)
    busiest = max(tally.by_model.values())
    floor = busiest * args.latency / args.connections
    wall = measured.ended - tally.first
    sum_ = f"{busiest:,} calls x {args.latency:g} s / {args.connections} connections"
    yield Figure(f"{tool}: floor, {sum_}", f"{floor:.1f} s")
    yield Figure(f"{tool}: first request to last", f"{tally.last - tally.first:.1f} s")
    yield Figure(f"{tool}: first request to exit", f"{wall:.1f} s")
    most = FLOOR_RATIO if tool == DIRECT else None
    yield ratio_of(f"{tool}: first request to exit / floor", wall, floor, most)


def commands(bench: Bench) -> Iterator[Figure]:
    folder, repeats = bench.run(DIRECT, bench.args.questions).folder, bench.args.repeats
    for name, words, most in (
        ("--help", ["--help"], HELP_SECONDS),
        ('query "from leaderboard"', ["query", "from leaderboard"], QUERY_SECONDS),
    ):
        wall = median(measure([ROLECALL, *words], folder).wall for _ in range(repeats))
        name = f"`rolecall {name}`, median of {repeats}"
        yield Figure(name, f"{wall:.2f} s", f"at most {most} s", wall <= most)


PARTS = {"small": small, "cpu": cpu, "long": long, "latency": latency, "commands": commands}
ONLY_IF_NAMED = {"inspect-latency": partial(latency, tool=INSPECT)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=2000)
    parser.add_argument("--small", type=int, default=50, help="questions in a small run")
    parser.add_argument("--small-repeats", type=int, default=3, help="timings of each small run")
    parser.add_argument("--full-repeats", type=int, default=1, help="of each full run, for CPU")
    parser.add_argument("--replies", type=int, default=4000, help="in the long conversations")
    parser.add_argument("--release", help="an earlier `rolecall` command, or its git revision")
    parser.add_argument("--without", nargs="+", choices=OPTIONAL, default=[], help="other tools")
    parser.add_argument("--connections", type=int, default=CONNECTIONS, help="for each model")
    parser.add_argument("--latency", type=float, default=1, help="seconds, in the latency parts")
    parser.add_argument("--repeats", type=int, default=9, help="timings of each short command")
    parser.add_argument("--parts", nargs="+", choices=PARTS | ONLY_IF_NAMED, default=list(PARTS))
    args = parser.parse_args()
    if "cpu" in args.parts and args.small >= args.questions:
        parser.error("--small should be less than --questions")
    if "long" in args.parts and args.replies <= ROUNDS:
        parser.error(f"--replies should be above {ROUNDS}")
    if args.latency <= 0 or min(args.small_repeats, args.full_repeats) < 1:
        parser.error("--latency, --small-repeats and --full-repeats should be above 0")
    with scratch() as folder:
        bench = Bench(folder, args)
        parts = [part for name, part in (PARTS | ONLY_IF_NAMED).items() if name in args.parts]
        return print_table(figure for part in parts for figure in part(bench))


if __name__ == "__main__":
    sys.exit(main())
