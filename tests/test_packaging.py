"""What a wheel would hold, and the direction of imports."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src" / "rolecall"


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [path for path in PACKAGE.iterdir() if path.is_dir() and path.name != "__pycache__"]
    assert set(listed) == {"rolecall", *(f"rolecall.{folder.name}" for folder in folders)}


def test_imports_run_one_way():
    layers = {"cli": 4, "__main__": 4, "__init__": 3, "api": 3, "flows": 2, "tasks": 1}
    files = [*PACKAGE.rglob("*.py"), *PACKAGE.glob("flows/*.py"), *PACKAGE.glob("tasks/*.py")]
    upward, with_litellm = [], set()
    for file in files:
        source, home = file.read_text(), file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        imported = re.findall(r"from rolecall(?:\.| import )(\w+)", source)
        upward += [
            (file.name, name) for name in imported if layers.get(name, 0) > layers.get(home, 0)
        ]
        if re.search(r"^\s*(import|from) litellm", source, re.MULTILINE):
            with_litellm.add(file.name)
    assert upward == []
    assert with_litellm == {"provider.py"}
