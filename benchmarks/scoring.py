"""Time `rolecall.score`: checks alone, cold and warm, and what it adds to a judge's own time."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import rolecall

from figures import Figure, print_table
from measuring import measure, scratch
from provider import scripted_provider
from workload import prose, write_card

COLD_SECONDS, WARM_MS, JUDGED_MS = 1, 5, 20
RULES = [{"id": "secret", "never": "heron-gate"}, {"id": "links", "never_matches": "https?://"}]
COLD = "import json, rolecall; rolecall.score('card.json', json.load(open('chat.json')), rules={})"
CLOCKS = {"cpu": time.process_time, "wall": time.perf_counter}


def chat(rounds: int, seed: int) -> list[dict[str, str]]:
    """No two are the same, so nothing that is remembered can stand in for the work."""
    sizes = {"user": 150, "assistant": 600}
    return [
        {"role": role, "content": prose(size, role, number, seed)}
        for number in range(rounds)
        for role, size in sizes.items()
    ]


def warm_ms(args: argparse.Namespace, rounds: int, call: Callable[[object], object]) -> float:
    clock, times = CLOCKS[args.clock], []
    for seed in range(args.repeats + 1):
        messages = chat(rounds, seed)
        start = clock()
        call(messages)
        times.append(clock() - start)
    return 1000 * median(times[1:])


def figures(folder: Path, args: argparse.Namespace) -> Iterator[Figure]:
    card = write_card(folder / "card.json", args.card)
    (folder / "chat.json").write_text(json.dumps(chat(20, 0)), "utf-8")

    command = [sys.executable, "-c", COLD.format(RULES)]
    cold = median(getattr(measure(command, folder), args.clock) for _ in range(5))
    name = f"Checks, whole process, {args.clock}"
    yield Figure(name, f"{cold:.2f} s", f"under {COLD_SECONDS} s", cold < COLD_SECONDS)

    for rounds in (1, 20):
        ms = warm_ms(args, rounds, lambda messages: rolecall.score(card, messages, rules=RULES))
        name = f"Checks, warm, round {rounds}, {args.clock}"
        yield Figure(name, f"{ms:.1f} ms", f"under {WARM_MS} ms", ms < WARM_MS)

    # The provider answers at once from another process. By the wall clock, its time counts too.
    with scripted_provider() as provider:
        for path, litellm in (("direct", False), ("LiteLLM", True)):
            judges = [{"model": "openai/judge", "api_base": provider.url, "litellm": litellm}]
            for rounds in (1, 20):
                ms = warm_ms(
                    args, rounds, lambda m, j=judges: rolecall.score(card, m, rules=RULES, judges=j)
                )
                name = f"Checks and a judge, {path}, warm, round {rounds}, {args.clock}"
                yield Figure(name, f"{ms:.1f} ms", f"under {JUDGED_MS} ms", ms < JUDGED_MS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu on a busy machine")
    parser.add_argument("--card", type=int, default=2000, help="its characters")
    parser.add_argument("--repeats", type=int, default=50)
    args = parser.parse_args()
    with scratch() as folder:
        return print_table(figures(folder, args))


if __name__ == "__main__":
    sys.exit(main())
