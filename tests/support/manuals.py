"""The examples in a manual, today's or a release's, and the files that they name."""

import re
import shlex
import shutil
from pathlib import Path

import typer
import yaml

from card_samples import v2, write_card
from rolecall.base.resources import DATA
from rolecall.cli.commands import app
from rolecall.gateway.local.weights import Weights


def blocks(language, *texts):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for text in texts for block in pattern.findall(text)]


def commands(*texts):
    found = r"(?:^ *|run: )(rolecall [a-z].*?)(?: +#.*| >>? .*)?$"
    return [shlex.split(line)[1:] for text in texts for line in re.findall(found, text, re.M)]


def queries(*texts):
    return blocks("sql", *texts) + [words[1] for words in commands(*texts) if words[0] == "query"]


def configs(*texts):
    documents = [yaml.safe_load(block) for block in blocks("yaml", *texts)]
    return [document for document in documents if "suites" in document]


def _leaves(command, path=()):
    if not hasattr(command, "commands"):
        yield path, command
    for name, child in getattr(command, "commands", {}).items():
        yield from _leaves(child, (*path, name))


COMMANDS = dict(_leaves(typer.main.get_command(app)))


def parsed(words):
    """The arguments and options that a command line gives."""
    [path] = [path for path in COMMANDS if tuple(words[: len(path)]) == path]
    return COMMANDS[path].make_context("rolecall", words[len(path) :]).params


def furnish(folder, monkeypatch, *texts):
    """Lay out the keys and files that the manual's configs name."""
    for key in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "JUDGE_KEY", "APP_TOKEN"):
        monkeypatch.setenv(key, "unused")
    monkeypatch.setattr(
        "rolecall.gateway.local.weights.fetch", lambda spec: Weights(Path(spec), spec)
    )
    for name in ("logs", "cards"):
        (folder / name).mkdir()
    personas, items = blocks("csv", *texts)[:2]
    agent = next(block for block in blocks("python", *texts) if "def reply(" in block)
    said = {"system": "Hm", "user": "Hm", "assistant": "As an AI, I have no cellar."}
    log = ", ".join(f'{{"role": "{role}", "content": "{text}"}}' for role, text in said.items())
    files = {"personas.csv": personas, "items.csv": items, "my_agent.py": agent}
    for name, text in (files | {"logs/a.json": f"[{log}]"}).items():
        (folder / name).write_text(text, "utf-8")
    shutil.copytree(DATA / "examples" / "tavern", folder / "tavern")
    write_card(folder / "cards" / "odile.png", v2())


def follow(page, project, adapt):
    """Save each config of a guide, as `adapt` changes it, and run each command. Gives results."""
    results = []
    for language, block in re.findall(r"^```(yaml|sh)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        if language == "yaml" and "suites" in (config := yaml.safe_load(block)):
            project.write("rolecall.yaml", adapt(config))
        for words in commands(block) if language == "sh" else []:
            if words[0] != "serve":
                results.append(project.cli(*words, status=None))
    return results
