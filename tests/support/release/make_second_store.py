"""Writes cfc5bb3.tar.xz with the code of that release. Later code must never write it.

Run it as make_store.py says. The archive holds `results`, the store; `rows.json`, every row that
the release read from it; `surface.json`, its public names; and `manual`, its README and docs.
All replies and verdicts in it are scripted.
"""

import importlib
import json
import os
import shutil
import tempfile
from pathlib import Path

import rolecall
from release import make_store
from release import store as released
from scripted import verdict

COMMANDS = make_store.COMMANDS + ", batches, release-holds, watch"


def write_store():
    with released.fixed_provider() as provider:
        released.plant(provider, "w1")
        assert rolecall.run("weekly.yaml", snapshot="w1").complete
        provider.on(
            "judgments", lambda request: "No verdict." if "assist" in request.graded else None
        )
        assert not rolecall.run("chats.yaml").complete
        for snapshot in ("w1", "w2"):
            released.plant_cast(provider, snapshot)
            # A judge that marks no control down is flagged.
            provider.on("controls", lambda request: request.graded and verdict(request, 5))
            result = rolecall.run("cast.yaml", snapshot=snapshot)
            assert result.complete, result.problems
    return result.name


def surface(run):
    verbs = {name: getattr(rolecall, name) for name in rolecall.__all__ if name.islower()}
    del verbs["labels"]
    return {
        "names": rolecall.__all__,
        "flags": {
            command: released.flags(make_store.cli(*command.split(), "--help").stdout)
            for command in COMMANDS.split(", ")
        },
        "functions": {name: released.parameters(verb) for name, verb in verbs.items()},
        "refresh": released.parameters(
            importlib.import_module("rolecall.flows.refresh").refresh.fn
        ),
        "fields": {
            name: sorted(released.field_names(each))
            for name, each in released.read_cast(run).items()
        },
        "tables": released.column_types(run),
    }


def main():
    checkout = make_store.checkout_of("cfc5bb3")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(released.PROJECT, folder, dirs_exist_ok=True)
        os.chdir(folder)
        public = surface(write_store())
        Path("surface.json").write_text(json.dumps(public), "utf-8")
        shutil.copytree(checkout / "docs", "manual", ignore=shutil.ignore_patterns("*.png"))
        shutil.copy(checkout / "README.md", "manual")
        make_store.write_archive(released.SECOND, public["tables"], "surface.json", "manual")


if __name__ == "__main__":
    main()
