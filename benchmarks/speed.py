"""Time one workload through Rolecall and Inspect AI: frozen questions, 1 model and 2 judges."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from figures import Figure, print_table, tell
from inspect_runs import run_inspect
from measuring import Measured, measure, scratch
from provider import Provider, Tally, scripted_provider
from rolecall_runs import CONNECTIONS, ROLECALL, run_rolecall

TOOLS: dict[str, Callable[[Path, Provider, int, int], Measured]] = {
    "Rolecall": run_rolecall,
    "Inspect AI": run_inspect,
}
CPU_RATIO, FLOOR_RATIO, HELP_SECONDS, QUERY_SECONDS = 0.5, 1.2, 0.5, 1


def run(
    tool: str, folder: Path, questions: int, connections: int, latency: float = 0
) -> tuple[Measured, Tally]:
    tell(f"{tool}: {questions:,} questions, {latency:g} s of latency")
    with scripted_provider(latency) as provider:
        return TOOLS[tool](folder, provider, questions, connections), provider.take()


def cpu(folder: Path, args: argparse.Namespace) -> Iterator[Figure]:
    costs = {}
    for tool in TOOLS:
        # Cold caches would make the small run dearer, and so a call look cheaper.
        run(tool, folder / tool / "warm-up", args.small, args.connections)
        small, few = run(tool, folder / tool / "small", args.small, args.connections)
        full, many = run(tool, folder / tool / "full", args.questions, args.connections)
        costs[tool] = (full.cpu - small.cpu) / (many.calls - few.calls)
        for measured, tally in ((small, few), (full, many)):
            yield Figure(f"{tool}: CPU for {tally.calls:,} calls", f"{measured.cpu:.1f} s")
        yield Figure(f"{tool}: characters a prompt", f"{many.prompt_characters / many.calls:,.0f}")
        yield Figure(f"{tool}: CPU a call, start-up excluded", f"{costs[tool] * 1000:.1f} ms")
    yield Figure(
        "Provider: CPU a call, counted in neither", f"{many.cpu / many.calls * 1e3:.2f} ms"
    )
    ratio = costs["Rolecall"] / costs["Inspect AI"]
    # With too few questions, noise in the start-up can make a difference negative.
    met = min(costs.values()) > 0 and ratio <= CPU_RATIO
    yield Figure("CPU a call, Rolecall / Inspect AI", f"{ratio:.2f}", f"at most {CPU_RATIO}", met)


def latency(folder: Path, args: argparse.Namespace, tool: str = "Rolecall") -> Iterator[Figure]:
    measured, tally = run(
        tool, folder / tool / "latency", args.questions, args.connections, args.latency
    )
    busiest = max(tally.by_model.values())
    floor = busiest * args.latency / args.connections
    wall = measured.ended - tally.first
    sum_ = f"{busiest:,} calls x {args.latency:g} s / {args.connections} connections"
    yield Figure(f"{tool}: floor, {sum_}", f"{floor:.1f} s")
    yield Figure(f"{tool}: first request to last", f"{tally.last - tally.first:.1f} s")
    yield Figure(f"{tool}: first request to exit", f"{wall:.1f} s")
    target = (f"at most {FLOOR_RATIO}", wall <= FLOOR_RATIO * floor) if tool == "Rolecall" else ()
    yield Figure(f"{tool}: first request to exit / floor", f"{wall / floor:.2f}", *target)


def inspect_latency(folder: Path, args: argparse.Namespace) -> Iterator[Figure]:
    return latency(folder, args, "Inspect AI")


def commands(folder: Path, args: argparse.Namespace) -> Iterator[Figure]:
    full = folder / "Rolecall" / "full"
    if not full.exists():
        run("Rolecall", full, args.questions, args.connections)
    for name, words, most in (
        ("--help", ["--help"], HELP_SECONDS),
        ('query "from leaderboard"', ["query", "from leaderboard"], QUERY_SECONDS),
    ):
        wall = median(measure([ROLECALL, *words], full).wall for _ in range(args.repeats))
        name = f"`rolecall {name}`, median of {args.repeats}"
        yield Figure(name, f"{wall:.2f} s", f"at most {most} s", wall <= most)


PARTS = {"cpu": cpu, "latency": latency, "inspect-latency": inspect_latency, "commands": commands}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=2000)
    parser.add_argument("--small", type=int, default=50, help="questions in the run subtracted")
    parser.add_argument("--connections", type=int, default=CONNECTIONS, help="for each model")
    parser.add_argument("--latency", type=float, default=1, help="seconds, in the latency parts")
    parser.add_argument("--repeats", type=int, default=9, help="timings of each short command")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["cpu", "latency", "commands"])
    args = parser.parse_args()
    if "cpu" in args.parts and args.small >= args.questions:
        parser.error("--small should be less than --questions")
    if args.latency <= 0:
        parser.error("--latency should be above 0")
    with scratch() as folder:
        parts = [part for name, part in PARTS.items() if name in args.parts]
        return print_table(figure for part in parts for figure in part(folder, args))


if __name__ == "__main__":
    sys.exit(main())
