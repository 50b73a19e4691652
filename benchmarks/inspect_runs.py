"""Drives Inspect AI against the scripted provider."""

import json
import shutil
import sys
from pathlib import Path

from installs import inspect_command
from measuring import Measured, measure
from provider import Provider
from rolecall_runs import GENERATOR, JUDGES, model_names
from workload import CHECKOUT, write_questions


def run_inspect(folder: Path, provider: Provider, questions: int, connections: int) -> Measured:
    folder.mkdir(parents=True)
    write_questions(folder / "questions.jsonl", questions)
    # Inspect takes a task only by a relative path.
    shutil.copy(CHECKOUT / "benchmarks/inspect_task.py", folder)
    [model] = model_names(1)
    settings = {
        "checkout": str(CHECKOUT),
        "url": provider.url,
        "model": model,
        "generator": GENERATOR,
        "judges": JUDGES,
        "connections": connections,
    }
    (folder / "settings.json").write_text(json.dumps(settings), "utf-8")
    # Inspect's default is as many samples as one model has connections, which would leave most of
    # the four models' connections idle.
    samples = connections * len([model, GENERATOR, *JUDGES])
    options = ["--task-config=settings.json", "--display=none", f"--max-samples={samples}"]
    inspect = inspect_command()
    measured = measure([inspect, "eval", "inspect_task.py", *options], folder)
    # Its exit status is 0 even when the task has failed.
    if not measure([inspect, "log", "list", "--status=success"], folder).output.strip():
        sys.exit(f"{measured.output}{measured.errors}\nInspect's task did not succeed.")
    return measured
