"""Time the quickstart on a new store, beside an earlier release's. Its download is not timed."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from rolecall.base.resources import QUICKSTART
from rolecall.loading.runs import load_run

from figures import Figure, print_table, ratio_of, tell
from installs import release_command
from measuring import Measured, measure, scratch
from rolecall_runs import ROLECALL

RATIO = 0.4


def run_quickstart(command: Path, folder: Path) -> Measured:
    tell(f"Running {command}")
    folder.mkdir()
    return measure([command, "run"], folder)


def figures(folder: Path, args: argparse.Namespace) -> Iterator[Figure]:
    # This downloads and converts the model, into a cache that releases share.
    load_run(QUICKSTART, "base")
    runs = [run_quickstart(ROLECALL, folder / str(number)) for number in range(args.repeats)]
    yield from (figure_of("The quickstart", run) for run in runs)
    if args.release:
        before = run_quickstart(release_command(args.release), folder / "release")
        yield figure_of("The release's quickstart", before)
        wall = median(run.wall for run in runs)
        yield ratio_of("Median wall time / the release's", wall, before.wall, RATIO)


def figure_of(name: str, run: Measured) -> Figure:
    return Figure(name, f"{run.wall:.0f} s, with {run.cpu:.0f} s of CPU")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", help="an earlier `rolecall` command, or its git revision")
    parser.add_argument("--repeats", type=int, default=2, help="timings of this checkout's")
    args = parser.parse_args()
    if args.repeats < 1:
        parser.error("--repeats should be above 0")
    with scratch() as folder:
        return print_table(figures(folder, args))


if __name__ == "__main__":
    sys.exit(main())
