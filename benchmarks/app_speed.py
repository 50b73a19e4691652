"""What a call to an `http` app costs in CPU, and how well its latency is measured.

Rolecall holds conversations of 20 rounds and runs its checks, with no judge. promptfoo makes as
many requests to the same app, each with one assertion. A small run's CPU is subtracted from each.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import rolecall
import yaml

from figures import Figure, print_table, ratio_of, tell
from measuring import Measured, scratch
from promptfoo_runs import evaluate
from provider import Provider, scripted_provider
from rolecall_runs import CONFIG, CONNECTIONS, JUDGES, run_config
from workload import prose

ROUNDS, CONVERSATIONS = 20, 5
SMALL = ROUNDS * CONVERSATIONS
DIRECT, WHOLE, STREAMED = "Rolecall, direct", "Rolecall, http", "Rolecall, http stream"
PROMPTFOO = "promptfoo, http"
MOST_OVER_DIRECT = 1.3
# Seconds to the first token, and to the end.
PLANTED = [(0.05, 0.15), (0.4, 1.0)]


def app_entry(provider: Provider, **body: object) -> dict[str, object]:
    body |= {"user": "{{ user_id }}", "chat": "{{ conversation_id }}", "text": "{{ question }}"}
    return {"http": {"url": f"{provider.address}/app", "body": body, "reply": "text"}}


def run_rolecall(entry: dict[str, object], folder: Path, replies: int, **more: object) -> Measured:
    personas = [{"id": f"p{n}", "persona": prose(200, n)} for n in range(replies // SMALL)]
    suite = {"personas": personas, "conversations": CONVERSATIONS, "rounds": ROUNDS}
    models = [{"name": "app", "concurrency": CONNECTIONS, **entry}]
    config = {"models": models, "min_coverage": 1, "suites": {"character": suite}, **more}
    folder.mkdir()
    (folder / CONFIG).write_text(yaml.safe_dump(config), "utf-8")
    return run_config(folder)


def run_promptfoo(provider: Provider, folder: Path, replies: int) -> Measured:
    body = {"user": "{{id}}", "chat": "{{id}}", "text": "{{prompt}}"}
    request = {"url": f"{provider.address}/app", "method": "POST", "body": body}
    request |= {"headers": {"Content-Type": "application/json"}, "transformResponse": "json.text"}
    config = {
        "prompts": ["{{question}}"],
        "providers": [{"id": "http", "config": request}],
        "defaultTest": {"assert": [{"type": "not-contains", "value": "As an AI,"}]},
        "tests": [{"vars": {"id": f"c{n}", "question": prose(60, n)}} for n in range(replies)],
    }
    folder.mkdir()
    (folder / "promptfooconfig.json").write_text(json.dumps(config), "utf-8")
    return evaluate(folder, provider, CONNECTIONS)


def cpu(folder: Path, provider: Provider, args: argparse.Namespace) -> Iterator[Figure]:
    tools: dict[str, Callable[[Path, int], Measured]] = {
        DIRECT: partial(run_rolecall, {"model": "openai/app", "api_base": provider.url}),
        WHOLE: partial(run_rolecall, app_entry(provider)),
        STREAMED: partial(run_rolecall, app_entry(provider, first=0, last=0)),
        PROMPTFOO: partial(run_promptfoo, provider),
    }
    if args.without:
        del tools[PROMPTFOO]
    costs: dict[str, list[float]] = {name: [] for name in tools}
    # The tools take turns, as a machine's speed drifts.
    for repeat in range(args.repeats):
        for name, run in tools.items():
            seconds, calls = [], []
            for replies in (SMALL, args.replies):
                tell(f"{name}: {replies:,} replies")
                seconds.append(run(folder / f"{name} {repeat} {replies}", replies).cpu)
                calls.append(provider.take().calls)
            costs[name].append((seconds[1] - seconds[0]) / (calls[1] - calls[0]))
            yield Figure(f"{name}: CPU a call", f"{costs[name][-1] * 1000:.2f} ms")
    cost = {name: median(each) for name, each in costs.items()}
    for ours in (WHOLE, STREAMED):
        yield ratio_of(f"{ours} / {DIRECT}", cost[ours], cost[DIRECT], MOST_OVER_DIRECT)
        if PROMPTFOO in cost:
            yield ratio_of(f"{ours} / {PROMPTFOO}", cost[ours], cost[PROMPTFOO], 1)


def latency(folder: Path, provider: Provider, args: argparse.Namespace) -> Iterator[Figure]:
    """There are more conversations than connections, so calls also wait in Rolecall's queue.

    The first conversations are judged while the last are held. The judges have a server of their
    own, or its work would delay the app.
    """
    for first, last in PLANTED:
        tell(f"An app that takes {last:g} s")
        own, app = folder / f"latency {last}", app_entry(provider, first=first, last=last)
        with scripted_provider() as other:
            judges = [{"model": f"openai/{name}", "api_base": other.url} for name in JUDGES]
            run_rolecall(app, own, 8 * SMALL, judges=judges)
        [row] = rolecall.query("from latency", store=own / "results").to_dicts()
        for part, planted in (("first_token", first), ("total", last)):
            allowed = max(0.01, 0.05 * planted)
            for column in (f"{part}_p50", f"{part}_p95"):
                name, found = f"{column}, with {planted * 1000:g} ms planted", row[column]
                met = abs(found - planted) <= allowed
                yield Figure(name, f"{found * 1000:.1f} ms", f"within {allowed * 1000:g} ms", met)


PARTS = {"cpu": cpu, "latency": latency}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replies", type=int, default=5000)
    parser.add_argument("--repeats", type=int, default=1, help="ratios are of the medians")
    parser.add_argument("--without", choices=["promptfoo"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    if args.replies < 2 * SMALL or args.repeats < 1:
        parser.error(f"--replies should be at least {2 * SMALL}, and --repeats at least 1")
    with scratch() as folder, scripted_provider() as provider:
        return print_table(
            row for part in args.parts for row in PARTS[part](folder, provider, args)
        )


if __name__ == "__main__":
    sys.exit(main())
