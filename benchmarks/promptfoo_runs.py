"""Drives promptfoo against the scripted provider, with Rolecall's own prompts.

It has no stage that writes exemplars, so they come with its questions, and it makes three calls
for a question where the others make four.
"""

import json
from pathlib import Path

from rolecall.base.templates import render
from rolecall.dialogue.judging import Case, question_for
from rolecall.loading.dialogues import shipped_suite

from installs import promptfoo_command
from measuring import Measured, measure
from provider import Provider
from rolecall_runs import JUDGES, model_names
from workload import EXEMPLAR, prose, write_questions

EXEMPLARS = [f"exemplar{level}" for level in range(1, 6)]
SWITCHED_OFF = ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")


def run_promptfoo(folder: Path, provider: Provider, questions: int, connections: int) -> Measured:
    folder.mkdir(parents=True)
    lines = write_questions(folder / "questions.jsonl", questions).read_text("utf-8").splitlines()
    with (folder / "tests.jsonl").open("w", encoding="utf-8") as tests:
        for line in lines:
            exemplars = {name: prose(EXEMPLAR, name, line) for name in EXEMPLARS}
            print(json.dumps({"vars": json.loads(line) | exemplars}), file=tests)
    (folder / "promptfooconfig.json").write_text(json.dumps(_config(provider)), "utf-8")
    # Its one limit covers the model and the judges.
    return evaluate(folder, provider, connections * (1 + len(JUDGES)))


def evaluate(folder: Path, provider: Provider, at_once: int) -> Measured:
    settings = {f"PROMPTFOO_DISABLE_{name}": "1" for name in SWITCHED_OFF} | {
        "PROMPTFOO_CONFIG_DIR": str(folder / "promptfoo"),
        # It reports that its telemetry is off. As a proxy, the scripted provider refuses that.
        "HTTP_PROXY": provider.address,
        "HTTPS_PROXY": provider.address,
        "NO_PROXY": "127.0.0.1",
    }
    options = ["--max-concurrency", str(at_once), "--no-table", "--no-progress-bar"]
    return measure([promptfoo_command(), "eval", *options], folder, settings=settings)


def _config(provider: Provider) -> dict[str, object]:
    def entry(name: str) -> dict[str, object]:
        return {
            "id": f"openai:chat:{name}",
            "config": {"apiBaseUrl": provider.url, "apiKey": "none"},
        }

    messages = [
        {"role": "system", "content": render("en/persona", persona="{{persona}}")},
        {"role": "user", "content": "{{question}}"},
    ]
    return {
        "prompts": [json.dumps(messages)],
        "providers": [entry(name) for name in model_names(1)],
        "defaultTest": {
            "options": {"rubricPrompt": _judge_prompt()},
            "assert": [
                {"type": "llm-rubric", "value": "The task's rubric", "provider": entry(name)}
                for name in JUDGES
            ],
        },
        "tests": "file://tests.jsonl",
    }


def _judge_prompt() -> str:
    """One template for every task, with promptfoo's variables where the texts go."""
    suite, branches = shipped_suite("personagym", "en"), []
    for task in suite.tasks:
        case = Case(
            task=task,
            persona="{{persona}}",
            scene="",
            history=(),
            question="{{question}}",
            reference="",
            exemplars=tuple("{{" + name + "}}" for name in EXEMPLARS),
            reply="{{output}}",
        )
        prompt = question_for(suite, case).message["content"]
        branches.append(f'{{% if task == "{task}" %}}{prompt}{{% endif %}}')
    return "".join(branches)
