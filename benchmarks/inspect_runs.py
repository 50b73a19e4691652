"""Installs Inspect AI apart from the project, and drives it against the scripted provider."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from figures import tell
from measuring import Measured, measure
from provider import Provider
from rolecall_runs import GENERATOR, JUDGES, model_names
from workload import CHECKOUT, mark, write_questions

PINS = ("inspect-ai==0.3.298", "openai==3.76.1", "jinja2==3.1.6")


def inspect_command() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve()
    venv = cache / "rolecall-benchmarks" / f"inspect-{mark(*PINS, sys.version)}"
    installed = venv / "installed"
    if not installed.exists():
        tell(f"Installing {', '.join(PINS)} into {venv}")
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "-q", *PINS], stdout=sys.stderr, check=True)
        installed.touch()
    return venv / "bin/inspect"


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
