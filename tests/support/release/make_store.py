"""Writes store.tar.xz and surface.json with the released code, commit 8f349c0.

They record the release, so later code must never write them. To make them again, install a
checkout of that commit in an environment of its own, and run this from the top of this repository:

    PYTHONPATH=RELEASE/tests:tests/support RELEASE/.venv/bin/python -m release.make_store

The archive holds `results`, the store, and `rows.json`, every row that the release read from it.
All replies, verdicts and ratings in it are scripted.
"""

import importlib
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import yaml
from typer.testing import CliRunner

import rolecall
from release import script
from release import store as released

RELEASE = "8f349c0"
LEFT_OUT = {"prefect", "logs", "locks", "report.html"}
COMMANDS = (
    "init, plan, run, serve, runs, query, show, report, compare, export questions, export tables, "
    "labels export, labels import, labels withdraw"
)
# The release's own modules, and the classes in them whose fields are the keys of users' files.
KEYS = {
    "config": ["Config", "DaskOptions", "DialogueOptions"],
    "models": ["ModelEntry", "Price"],
    "suites": ["SuiteFile", "Task", "Criterion", "Dimension"],
    "replay.options": ["ReplayOptions", "ReplayFile", "Trader", "WorkedDay", "Example"],
}


def cli(*arguments, status=0):
    app = importlib.import_module("rolecall.cli.commands").app
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def check_every_key_is_set():
    config, inn, desk = (
        yaml.safe_load((released.PROJECT / name).read_bytes())
        for name in ("every_key.yaml", "own/inn.yaml", "own/desk.yaml")
    )
    suites, task, bull = config["suites"], inn["tasks"]["trade"], desk["personas"]["bull"]
    replay = suites.pop("desk") | suites.pop("theatron")
    used = [
        *(config, config["dask"], {key for options in suites.values() for key in options}),
        *(config["models"][0], config["models"][0]["price"]),
        *(inn, task, task["criteria"]["terms"], inn["dimensions"]["craft"]),
        *(replay, desk, bull, desk["worked_day"], bull["example"]),
    ]
    classes = [
        getattr(importlib.import_module(f"rolecall.{module}"), name)
        for module, names in KEYS.items()
        for name in names
    ]
    for model, keys in zip(classes, used, strict=True):
        assert set(model.model_fields) == set(keys), model


def write_store():
    names = []
    with released.fixed_provider() as provider:
        for snapshot in ("w1", "w2"):
            released.plant(provider, snapshot)
            result = rolecall.run("weekly.yaml", snapshot=snapshot)
            assert result.complete, result.problems
            names.append(result.name)
    for run in names:
        rolecall.labels.export(f"{run}.csv", size=12, run=run)
        released.rate(f"{run}.csv", "ratings.csv")
        for rater in ("scripted-1", "scripted-2"):
            rolecall.labels.import_("ratings.csv", rater=rater)
    return names


def write_archive(path, tables, *also):
    rows = {
        name: released.plain_rows(rolecall.query(f"from {name}", run="all").rows())
        for name in tables
    }
    Path("rows.json").write_text(json.dumps(rows, ensure_ascii=False), "utf-8")
    folder = str(Path.cwd()).encode()
    for record in Path("results/cache").iterdir():
        # Prefect notes where it put each record, and finds it again by its name alone.
        record.write_bytes(record.read_bytes().replace(folder + b"/", b""))

    def anonymous(member):
        path = Path(member.name)
        if path.name in LEFT_OUT:
            return None
        assert path.is_dir() or folder not in path.read_bytes(), path
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    with tarfile.open(path, "w:xz", preset=9) as archive:
        for name in ("results", "rows.json", *also):
            archive.add(name, filter=anonymous)


def write_surface(run, tables):
    os.environ["SCRIPTED_KEY"] = "unused"
    returned = script.read_from_python(run)
    returned |= script.read_from_commands(cli, run)
    with released.fixed_provider() as provider:
        returned |= script.run_every_key(cli, provider.url)
    verbs = {name: getattr(rolecall, name) for name in rolecall.__all__ if name.islower()}
    labels = verbs.pop("labels")
    verbs |= {f"labels.{name}": getattr(labels, name) for name in ("export", "import_", "withdraw")}
    refresh = importlib.import_module("rolecall.flows.refresh").refresh
    surface = {
        "names": rolecall.__all__,
        "labels": ["Exported", "Imported", "Withdrawn", "export", "import_", "withdraw"],
        "flags": {
            command: released.flags(cli(*command.split(), "--help").stdout)
            for command in COMMANDS.split(", ")
        },
        "functions": {name: released.parameters(verb) for name, verb in verbs.items()},
        "refresh": released.parameters(refresh.fn),
        "fields": {name: sorted(released.field_names(each)) for name, each in returned.items()},
        "tables": tables,
    }
    sections = [
        f' "{name}": '
        + (
            "{\n" + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in part.items()) + "\n }"
            if isinstance(part, dict)
            else json.dumps(part)
        )
        for name, part in surface.items()
    ]
    released.SURFACE.write_text("{\n" + ",\n".join(sections) + "\n}\n", "utf-8")


def checkout_of(release):
    source = Path(rolecall.__file__).parents[2]
    commit = subprocess.check_output(["git", "-C", source, "rev-parse", "HEAD"], text=True)
    assert commit.startswith(release), f"{source} is not the release, {release}."
    return source


def main():
    checkout_of(RELEASE)
    check_every_key_is_set()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(released.PROJECT, folder, dirs_exist_ok=True)
        os.chdir(folder)
        first, _ = write_store()
        tables = released.column_types(first)
        write_archive(released.ARCHIVE, tables)
        write_surface(first, tables)


if __name__ == "__main__":
    main()
