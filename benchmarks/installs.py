"""Installs the tools that Rolecall is measured against, each apart, into a cache that is reused."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from figures import tell
from workload import CHECKOUT, mark

INSPECT = ("inspect-ai==0.3.298", "openai==3.76.1", "jinja2==3.1.6")
# The last version that runs on Node 20.
PROMPTFOO = "promptfoo@0.121.20"


def inspect_command() -> Path:
    name = f"inspect-{mark(*INSPECT, sys.version)}"
    return _once(name, lambda folder: _pip(folder, *INSPECT)) / "bin/inspect"


def promptfoo_command() -> Path:
    def install(folder: Path) -> None:
        # Its packages' own scripts would download a browser, which no part of this needs.
        quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        _call("npm", "install", "--prefix", folder, *quietly, PROMPTFOO)

    if not shutil.which("npm"):
        sys.exit("promptfoo needs Node and npm. Install them, or leave it out with --without.")
    return _once(PROMPTFOO.replace("@", "-"), install) / "node_modules/.bin/promptfoo"


def release_command(release: str) -> Path:
    """`release` is the path of a `rolecall` command, or a git revision of this project."""
    if Path(release).is_file():
        return Path(release).absolute()
    ask = ["git", "rev-parse", "--verify", "--quiet", f"{release}^{{commit}}"]
    commit = subprocess.run(ask, cwd=CHECKOUT, capture_output=True, text=True).stdout.strip()
    if not commit:
        sys.exit(f"--release: {release} is neither a file nor a git revision.")

    def install(folder: Path) -> None:
        source = folder / "source"
        _call("git", "clone", "--quiet", "--no-checkout", CHECKOUT, source)
        _call("git", "-C", source, "checkout", "--quiet", "--detach", commit)
        # Both then run on the same versions of the libraries.
        _pip(folder, "--constraint", CHECKOUT / "constraints.txt", source)

    return _once(f"rolecall-{mark(commit, sys.version)}", install) / "bin/rolecall"


def _once(name: str, install: Callable[[Path], None]) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve()
    folder = cache / "rolecall-benchmarks" / name
    if not (folder / "installed").exists():
        tell(f"Installing into {folder}")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        install(folder)
        (folder / "installed").touch()
    return folder


def _pip(venv: Path, *arguments: str | Path) -> None:
    _call(sys.executable, "-m", "venv", venv)
    _call(venv / "bin/pip", "install", "--quiet", *arguments)


def _call(*command: str | Path) -> None:
    subprocess.run(command, stdout=sys.stderr, check=True)
