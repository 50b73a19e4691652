"""The simulations in benchmarks/, of which tests run small versions."""

import runpy
from pathlib import Path
from types import SimpleNamespace


def load_benchmark(name):
    return SimpleNamespace(
        **runpy.run_path(str(Path(__file__).parents[2] / f"benchmarks/{name}.py"))
    )
