"""Time a large run against a tenth of it, then the same run again, then its report."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from figures import Figure, print_table, ratio_of, tell
from measuring import measure, scratch
from provider import Provider, scripted_provider
from rolecall_runs import CONFIG, CONNECTIONS, ROLECALL, run_config, run_rolecall

MB = 10**6
PEAK_MB, MEMORY_RATIO, TIME_RATIO = 1000, 1.5, 11
RERUN_SECONDS, REPORT_MB, REPORT_SECONDS = 60, 15, 20
# A stored reply is keyed by its endpoint, so a kept store needs the same one again.
KEPT_PORT = 18765
BAD_INPUT = 2


def runs(folder: Path, provider: Provider, args: argparse.Namespace) -> Iterator[Figure]:
    measured = []
    for size, questions in (("tenth", args.questions // 10), ("full", args.questions)):
        name = f"{questions:,} questions x {args.models} models"
        tell(f"Running {name}")
        run = run_rolecall(folder / size, provider, questions, args.connections, args.models)
        measured.append(run)
        peak = run.peak_bytes / MB
        target = (f"under {PEAK_MB:,} MB", peak < PEAK_MB) if size == "full" else ()
        yield Figure(f"{name}: calls", f"{provider.take().calls:,}")
        yield Figure(f"{name}: wall time", f"{run.wall:,.1f} s")
        yield Figure(f"{name}: peak RSS of the largest process", f"{peak:,.0f} MB", *target)
    tenth, full = measured
    yield ratio_of("Memory, full / tenth", full.peak_bytes, tenth.peak_bytes, MEMORY_RATIO)
    yield ratio_of("Time, full / tenth", full.wall, tenth.wall, TIME_RATIO)


def rerun(folder: Path, provider: Provider, args: argparse.Namespace) -> Iterator[Figure]:
    tell("Running it again")
    wall = run_config(folder / "full").wall
    calls = provider.take().calls
    yield Figure("Again: calls", f"{calls:,}", "0", calls == 0)
    yield Figure(
        "Again: wall time", f"{wall:.1f} s", f"at most {RERUN_SECONDS} s", wall <= RERUN_SECONDS
    )


def report(folder: Path, provider: Provider, args: argparse.Namespace) -> Iterator[Figure]:
    file = folder / "full" / "report.html"
    file.unlink(missing_ok=True)
    made = measure([ROLECALL, "report", "--out", file], file.parent, allowed=(0, BAD_INPUT))
    if made.status == BAD_INPUT:
        tell(made.errors.strip())
        yield Figure("Report", "not available")
        return
    size, wall = file.stat().st_size / MB, made.wall
    yield Figure("Report: size", f"{size:.1f} MB", f"under {REPORT_MB} MB", size < REPORT_MB)
    yield Figure(
        "Report: wall time", f"{wall:.1f} s", f"under {REPORT_SECONDS} s", wall < REPORT_SECONDS
    )


PARTS = {"runs": runs, "rerun": rerun, "report": report}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=10_000)
    parser.add_argument("--models", type=int, default=6)
    parser.add_argument("--reply", type=int, default=2000, help="characters in each")
    parser.add_argument("--connections", type=int, default=CONNECTIONS, help="for each model")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the stores for later parts")
    parser.add_argument("--port", type=int, default=KEPT_PORT, help="the provider's, with --keep")
    args = parser.parse_args()
    port = args.port if args.keep else 0
    with scratch() as temporary, scripted_provider(port=port, reply=args.reply) as provider:
        folder = args.keep.resolve() if args.keep else temporary
        config = folder / "full" / CONFIG
        if "runs" in args.parts:
            if (folder / "tenth").exists() or config.parent.exists():
                parser.error(f"{folder} holds a run. Keep another folder, or --parts rerun report")
        elif not config.exists():
            parser.error("these parts need --keep, with the folder of an earlier run")
        elif provider.url not in config.read_text("utf-8"):
            parser.error(f"give the --port that {config} names")
        parts = [part for name, part in PARTS.items() if name in args.parts]
        return print_table(figure for part in parts for figure in part(folder, provider, args))


if __name__ == "__main__":
    sys.exit(main())
