"""Drives the `rolecall` command against the scripted provider."""

import sys
from collections.abc import Sequence
from pathlib import Path

import yaml

from measuring import Measured, measure
from provider import Provider
from workload import write_questions

ROLECALL = Path(sys.executable).with_name("rolecall")
CONFIG = "rolecall.yaml"
GENERATOR = "writer"
JUDGES = ("judge-a", "judge-b")
CONNECTIONS = 16


def model_names(count: int) -> list[str]:
    return [f"model-{number}" for number in range(1, count + 1)]


def write_config(
    folder: Path, provider: Provider, models: Sequence[str], connections: int, **suite: object
) -> None:
    def entry(name: str) -> dict[str, object]:
        address = {"model": f"openai/{name}", "api_base": provider.url}
        return {"name": name, **address, "concurrency": connections}

    config = {
        "name": "benchmark",
        "models": [entry(name) for name in models],
        "generator": entry(GENERATOR),
        "judges": [entry(name) for name in JUDGES],
        "min_coverage": 1,
        "suites": {"personagym": suite},
    }
    (folder / CONFIG).write_text(yaml.safe_dump(config), "utf-8")


def run_config(folder: Path) -> Measured:
    return measure([ROLECALL, "run", CONFIG], folder)


def run_rolecall(
    folder: Path, provider: Provider, questions: int, connections: int, models: int = 1
) -> Measured:
    """A first run, in a new folder, on made-up questions."""
    folder.mkdir(parents=True)
    file = write_questions(folder / "questions.jsonl", questions)
    write_config(folder, provider, model_names(models), connections, questions=file.name)
    return run_config(folder)
