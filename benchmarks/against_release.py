"""CPU a call against an earlier release, to within a few percent. It needs Linux.

A machine's speed drifts more from one run to the next than two versions differ. So both run at
once, taking turns on one core, and the drift falls on both alike. The workload is speed.py's.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median

from figures import Figure, print_table, ratio_of, tell
from installs import release_command
from measuring import Measured, scratch
from provider import scripted_provider
from rolecall_runs import CONNECTIONS, ROLECALL, run_rolecall

SMALL = 50


def on_one_core(folder: Path, command: Path, questions: int) -> tuple[Measured, int]:
    """The run, and its calls. A process inherits the cores of the thread that starts it."""
    first, *others = sorted(os.sched_getaffinity(os.getpid()))
    os.sched_setaffinity(0, others or [first])
    with scripted_provider() as provider:
        os.sched_setaffinity(0, [first])
        measured = run_rolecall(folder, provider, questions, CONNECTIONS, command=command)
        return measured, provider.take().calls


def figures(folder: Path, args: argparse.Namespace) -> Iterator[Figure]:
    commands = {"This version": ROLECALL, "The release": release_command(args.release)}

    def together(questions: int, repeat: int) -> dict[str, tuple[Measured, int]]:
        tell(f"{questions:,} questions")
        with ThreadPoolExecutor() as pool:
            runs = {
                name: pool.submit(
                    on_one_core, folder / f"{name} {questions} {repeat}", c, questions
                )
                for name, c in commands.items()
            }
        return {name: run.result() for name, run in runs.items()}

    # A first turn warms their caches.
    _, *small = [together(SMALL, repeat) for repeat in range(1 + args.repeats)]
    full = [together(args.questions, repeat) for repeat in range(args.repeats)]
    costs, peaks = {}, {}
    for name in commands:
        start_up, fewest = mean(turn[name][0].cpu for turn in small), small[0][name][1]
        runs = [turn[name] for turn in full]
        costs[name] = [(run.cpu - start_up) / (calls - fewest) for run, calls in runs]
        peaks[name] = median(run.peak_bytes for run, _ in runs)
        yield Figure(f"{name}: CPU of a small run", f"{start_up:.1f} s")
        yield Figure(f"{name}: CPU a call", ", ".join(f"{c * 1000:.2f} ms" for c in costs[name]))
        yield Figure(f"{name}: peak memory", f"{peaks[name] / 1e6:,.0f} MB")
    ours, theirs = map(sum, costs.values())
    yield ratio_of("CPU a call, this version / the release", ours, theirs, 1)
    ours, theirs = peaks.values()
    yield ratio_of("Peak memory, this version / the release", ours, theirs, 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="an earlier `rolecall` command, or its git revision")
    parser.add_argument("--questions", type=int, default=6000)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    if args.questions <= SMALL or args.repeats < 1:
        parser.error(f"--questions should be above {SMALL}, and --repeats at least 1")
    with scratch() as folder:
        return print_table(figures(folder, args))


if __name__ == "__main__":
    sys.exit(main())
