"""Bill one workload at list prices, with rotation, prompt caching and batches all off or all on.

The real graph and stages make the calls, with no Prefect. The tests' mock of OpenAI and Anthropic
counts the tokens with a real tokenizer and applies each maker's cache rules, by a clock of
its own. So the bill does not depend on the machine.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import lru_cache
from os import environ
from pathlib import Path
from typing import Any
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from makers import Charge, Makers
from rolecall.base.environment import switch_off_telemetry, tune_collector
from rolecall.flows.plan import Plan
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.model_list import listings
from rolecall.gateway.sending.dialect import Request
from walks import Walk

from figures import Figure, print_table, tell
from workload import prose, write_questions

# Each maker's large, middle and small model.
MODELS = [f"openai/gpt-{name}" for name in ("6.2-astra", "6.2-sol", "6.1-terra")] + [
    f"anthropic/claude-{name}-5-5" for name in ("opus", "sonnet", "haiku")
]
JUDGES = ["openai/gpt-6.2-sol", "anthropic/claude-sonnet-5-5"]
# The shortest and longest texts, in characters.
REPLY, EXEMPLAR, REASON = (400, 2000), (150, 450), (100, 300)
# The lowest rate of cache hits in a batch that Anthropic's guide reports.
FEWEST_HITS = 0.3


def script(request: Any) -> Any:
    seed = (request.model, request.text)
    dice = random.Random(repr(seed))
    if request.stage == "probe":
        return None
    if not request.schema:
        return prose(dice.randint(*REPLY), dice.random())
    fields = request.schema["properties"]
    if "refused" not in fields:
        return {name: prose(dice.randint(*EXEMPLAR), dice.random()) for name in fields}
    mark = {"reason": prose(dice.randint(*REASON), dice.random()), "score": dice.randint(1, 5)}
    return dict.fromkeys(fields, mark) | {"refused": False}


@lru_cache(maxsize=4096)
def _paragraph_tokens(text: str) -> int:
    import litellm

    return len(litellm.encode(text=text))


def tokens(text: str) -> int:
    return sum(map(_paragraph_tokens, text.split("\n\n"))) + text.count("\n\n")


def listing(maker: str, model: str) -> dict[str, Any]:
    return listings(f"{maker}/{model}", maker)[0]


def fewest(model: str) -> int:
    maker = "anthropic" if "claude" in model else "openai"
    return listing(maker, model).get("prompt_cache_min_tokens", 1024)


def dollars(charge: Charge) -> float:
    prices, suffix = listing(charge.maker, charge.model), "_batches" if charge.batched else ""
    counts = {
        "input_cost_per_token": charge.input - charge.read - charge.written,
        "cache_read_input_token_cost": charge.read,
        "cache_creation_input_token_cost": charge.written,
        "output_cost_per_token": charge.output,
    }
    return sum(count * prices[name + suffix] for name, count in counts.items())


def unmarked(charge: Charge) -> Charge:
    """The same call, sent directly with no markers."""
    written = charge.maker == "openai" and charge.input >= fewest(charge.model)
    return replace(charge, batched=False, read=0, written=charge.input * written)


def seldom_hit(charge: Charge) -> Charge:
    missed = charge.read * (1 - FEWEST_HITS)
    return replace(charge, read=charge.read - missed, written=charge.written + missed)


@contextmanager
def workload(questions: int, **entry: bool) -> Iterator[tuple[Makers, Walk]]:
    """The mock, and a folder with the config. Each of its entries has the settings in `entry`."""
    with tempfile.TemporaryDirectory() as folder, closing(Makers(tokens, fewest)) as makers:
        makers.script = script
        environ.update(makers.environment)
        items = write_questions(Path(folder) / "questions.jsonl", questions)
        walk = Walk(Path(folder), MODELS[0], 0)
        walk.config = {
            "models": [{"model": name, **entry} for name in MODELS],
            "judges": [{"model": name, **entry} for name in JUDGES],
            "generator": {"model": JUDGES[0], **entry},
            "suites": {"personagym": {"questions": items.name}},
        }
        yield makers, walk


class InProcess:
    """Spares direct calls LiteLLM's CPU. They carry no markers, so nothing is lost."""

    def __init__(self, makers: Makers) -> None:
        self._makers = makers

    async def __call__(self, call: Call, request: Request) -> Reply:
        maker, name = call.model.model.split("/")
        body = {"model": name, "messages": request.messages}
        if call.schema:
            shape = request.params["response_format"]
            own = {"output_format": shape["json_schema"]}
            body |= own if maker == "anthropic" else {"response_format": shape}
        answer = self._makers.answer(maker, body).body
        if maker == "anthropic":
            return Reply(answer["content"][0]["text"])
        return Reply(answer["choices"][0]["message"]["content"])

    async def close(self) -> None:
        pass


def all_off(questions: int, command: str | None = None) -> list[Charge]:
    """By this checkout, or by a whole run of another version's `rolecall` command."""
    with workload(questions, **({} if command else {"cache": False})) as (makers, walk):
        if command:
            (walk.folder / "rolecall.yaml").write_text(json.dumps(walk.config))
            run = [command, "run", "rolecall.yaml", "--store", "other"]
            subprocess.run(run, cwd=walk.folder, stdout=sys.stderr, check=True)
        else:
            with patch("rolecall.gateway.model_client.connect", lambda model: InProcess(makers)):
                walk.finish()
        return makers.bill


def all_on(questions: int) -> tuple[list[Charge], float, float]:
    """The charges, what `plan` expected, and what the run's ledger booked."""
    with workload(questions, batch=True) as (makers, walk):
        walk.config["panel"], walk.on_say = "rotate", tell
        planned = Plan([walk.run], walk.store).cost()
        stopped = walk.fill()
        assert not stopped, stopped
        return makers.bill, planned, 1e6 - walk.room(1e6)


def figures(off: list[Charge], on: list[Charge], planned: float, booked: float) -> list[Figure]:
    before, after = sum(map(dollars, off)), sum(map(dollars, on))

    def of(name: str, charges: Iterable[Charge], *target: Any) -> Figure:
        cost = sum(map(dollars, charges))
        return Figure(name, f"${cost:,.2f}, {cost / before:.1%}", *target)

    error = planned / after - 1
    return [
        of(f"All off, {len(off):,} calls", off),
        of("All off, if cache writes cost no extra", (replace(each, written=0) for each in off)),
        of(f"Rotation, {len(on):,} calls", map(unmarked, on)),
        of("Rotation and caching", (replace(each, batched=False) for each in on)),
        of("All three", on, "at most a third", after <= before / 3),
        of(f"All three, with {FEWEST_HITS:.0%} of those cache hits", map(seldom_hit, on)),
        Figure("plan", f"${planned:,.2f}, {error:+.1%}", "within 15%", abs(error) <= 0.15),
        Figure("The run's ledger", f"${booked:,.2f}", "the bill", abs(booked - after) < 0.005),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=2000)
    parser.add_argument("--against", help="another version's `rolecall`, to make the all-off run")
    given = parser.parse_args()
    switch_off_telemetry()
    tune_collector()
    baseline = all_off(given.questions, given.against)
    sys.exit(print_table(figures(baseline, *all_on(given.questions))))
