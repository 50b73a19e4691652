"""Drives the `rolecall` command against the scripted provider."""

import math
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from measuring import Measured, measure
from provider import Provider
from workload import write_card, write_questions

ROLECALL = Path(sys.executable).with_name("rolecall")
CONFIG = "rolecall.yaml"
GENERATOR = "writer"
JUDGES = ("judge-a", "judge-b")
CONNECTIONS = 16
CARD, CONVERSATIONS, ROUNDS = 20_000, 5, 40


def model_names(count: int) -> list[str]:
    return [f"model-{number}" for number in range(1, count + 1)]


def write_config(
    folder: Path,
    provider: Provider,
    models: Sequence[str],
    connections: int,
    suites: Mapping[str, object],
    **settings: object,
) -> None:
    """`settings` go into every model's entry."""

    def entry(name: str) -> dict[str, object]:
        address = {"model": f"openai/{name}", "api_base": provider.url}
        return {"name": name, **address, "concurrency": connections, **settings}

    config = {
        "name": "benchmark",
        "models": [entry(name) for name in models],
        "generator": entry(GENERATOR),
        "judges": [entry(name) for name in JUDGES],
        "min_coverage": 1,
        "suites": suites,
    }
    (folder / CONFIG).write_text(yaml.safe_dump(config), "utf-8")


def run_config(folder: Path, command: Path = ROLECALL) -> Measured:
    return measure([command, "run", CONFIG], folder)


def run_rolecall(
    folder: Path,
    provider: Provider,
    questions: int,
    connections: int,
    models: int = 1,
    command: Path = ROLECALL,
    **settings: object,
) -> Measured:
    """A first run, in a new folder, on made-up questions."""
    folder.mkdir(parents=True)
    file = write_questions(folder / "questions.jsonl", questions)
    suites = {"personagym": {"questions": file.name}}
    write_config(folder, provider, model_names(models), connections, suites, **settings)
    return run_config(folder, command)


def run_conversations(folder: Path, provider: Provider, replies: int, connections: int) -> Measured:
    """A first run of the `character` suite on long cards, with about so many replies."""
    (folder / "cards").mkdir(parents=True)
    conversations = math.ceil(replies / ROUNDS)
    for number in range(math.ceil(conversations / CONVERSATIONS)):
        write_card(folder / f"cards/person{number}.json", CARD)
    sizes = {"conversations": min(conversations, CONVERSATIONS), "rounds": ROUNDS}
    suites = {"character": {"personas": "cards", **sizes}}
    write_config(folder, provider, model_names(1), connections, suites)
    return run_config(folder)
