"""What a wheel holds and needs, and what importing it does to a program."""

import ast
import os
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from rolecall.base.environment import NO_TELEMETRY

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
SOURCE = [path for top in ("src", "flows", "tasks") for path in (ROOT / top).rglob("*.py")]
NEEDS = PROJECT["project"]["dependencies"] + PROJECT["project"]["optional-dependencies"]["dask"]
REQUIRED = {canonicalize_name(each.name): each for each in map(Requirement, NEEDS)}


def test_every_package_is_listed_for_the_wheel():
    folders = {path.parent.relative_to(ROOT).as_posix() for path in SOURCE}
    names = {
        name.removeprefix("src/rolecall").strip("/").replace("/", ".")
        for name in [*folders, "data", "prompts", "sql"]
    }
    packages = {f"rolecall.{name}".rstrip(".") for name in names}
    assert set(PROJECT["tool"]["setuptools"]["packages"]) == packages


def test_the_dependencies_are_what_is_imported():
    # The report's script is bundled in a process of its own.
    modules = {"vl_convert"}
    for node in (node for path in SOURCE for node in ast.walk(ast.parse(path.read_text()))):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module)
    tops = {name.partition(".")[0] for name in modules} - {*sys.stdlib_module_names, "rolecall"}
    owners = packages_distributions()
    assert {canonicalize_name(owners[top][0]) for top in tops} == REQUIRED.keys()


def test_the_tested_versions_are_within_the_ranges():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = (line.split("==") for line in lines if not line.startswith("#"))
    tested = {canonicalize_name(name): version for name, version in pins}
    for name, requirement in REQUIRED.items():
        assert tested[name] in requirement.specifier
        assert "==" not in str(requirement.specifier)


IMPORTER = """
import logging, os, sys

def state():
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    set_up = [each for each in loggers if getattr(each, "handlers", 0) or getattr(each, "level", 0)]
    return dict(os.environ), [(each.name, each.level, list(each.handlers)) for each in set_up]

def only_loopback(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", "localhost"):
        print("looked up", arguments[0], flush=True)
        os._exit(1)

sys.addaudithook(only_loopback)
before = state()
import rolecall
assert state() == before
assert rolecall.run("rolecall.yaml").complete
assert os.environ.keys().isdisjoint(sys.argv[1:])
"""


def test_importing_changes_nothing_and_a_run_does_not_phone_home(project):
    project.ask("Why?")
    project.save()
    bare = {name: value for name, value in os.environ.items() if name not in NO_TELEMETRY}
    done = subprocess.run(
        [sys.executable, "-c", IMPORTER, *NO_TELEMETRY],
        env=bare | {"PREFECT_API_URL": project.prefect_url},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
