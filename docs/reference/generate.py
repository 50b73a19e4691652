"""Writes the pages of this folder from the code. `make docs` runs it."""

import ast
import inspect
import json
from itertools import pairwise
from pathlib import Path

import typer

import rolecall
from rolecall.cli.commands import app
from rolecall.spec import apps, config, entries, lapses, prices, scripts, suites, trading_options
from rolecall.tables.descriptions import reference_page

FOLDER = Path(__file__).parent
NOTE = "This page is generated from the code, by `make docs`."
KEYS = {
    "The top level": config.Config,
    "A model": entries.ModelEntry,
    "A model's price": prices.Price,
    "An app": apps.Http,
    "An app's start": apps.Start,
    "A suite": config.DialogueOptions,
    "Memory": config.MemoryOptions,
    "A rule": lapses.Rule,
    "THEATRON": trading_options.TradingOptions,
    "Dask": config.DaskOptions,
    "A suite file": suites.SuiteFile,
    "A task": suites.Task,
    "A criterion": suites.Criterion,
    "A dimension": suites.Dimension,
    "A kind of lapse": suites.OwnKind,
    "A script": scripts.Script,
    "A script's fact": scripts.Fact,
    "A script's situations": scripts.Situations,
}


def pages():
    return {"commands.md": commands_page(), "config.md": keys_page(), "tables.md": reference_page()}


def commands_page():
    parts = ["# Commands", NOTE]
    for name, command in leaves(typer.main.get_command(app)):
        rows = [
            (" ".join(f"`{each}`" for each in param.opts), shown(param.default), param.help or "")
            for param in command.params
        ]
        parts += [f"## {name}", one_line(command.help), table("Argument", rows)]
    functions = {name: getattr(rolecall, name) for name in rolecall.__all__}
    functions |= {
        f"labels.{n}": getattr(rolecall.labels, n) for n in ("export", "import_", "withdraw")
    }
    parts.append("## Python")
    for name, function in functions.items():
        if inspect.isfunction(function):
            parts += [f"`rolecall.{name}{signature(function)}`", inspect.getdoc(function)]
    return "\n\n".join(parts) + "\n"


def keys_page():
    parts = ["# Config keys", f"{NOTE} Paths are relative to the file. An unknown key is an error."]
    for title, model in KEYS.items():
        meanings = field_meanings(model)
        rows = [
            (f"`{field.alias or name}`", shown(field.default), meanings[name])
            for name, field in model.model_fields.items()
        ]
        parts += [f"## {title}", table("Key", rows)]
    return "\n\n".join(parts) + "\n"


def leaves(command, name="rolecall"):
    if not hasattr(command, "commands"):
        yield name, command
    for word, child in getattr(command, "commands", {}).items():
        yield from leaves(child, f"{name} {word}")


def field_meanings(model):
    """The docstring under each field."""
    return {
        field.target.id: text.value.value
        for base in model.__mro__[::-1]
        if base.__module__.startswith("rolecall")
        for field, text in pairwise(ast.parse(inspect.getsource(base)).body[0].body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def signature(function):
    whole = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in whole.parameters.values()]
    return inspect.Signature(bare)


def shown(default):
    if isinstance(default, bool | int | float):
        return f"`{json.dumps(default)}`"
    if isinstance(default, tuple):
        return ", ".join(map(shown, default))
    return f"`{default}`" if default and isinstance(default, str | Path) else ""


def one_line(text):
    return " ".join(text.split())


def table(first, rows):
    lines = [(first, "Default", "Meaning"), ("---",) * 3, *rows]
    cells = [[one_line(cell).replace("|", "\\|") for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


if __name__ == "__main__":
    for file, text in pages().items():
        (FOLDER / file).write_text(text, "utf-8")
