"""Rolecall measures how well a language model holds a persona."""

from rolecall import labels
from rolecall.api import Result, compare, init, plan, query, run, runs, serve, show
from rolecall.environment import apply_defaults
from rolecall.errors import InputError, RunError

__all__ = [
    "InputError",
    "Result",
    "RunError",
    "compare",
    "init",
    "labels",
    "plan",
    "query",
    "run",
    "runs",
    "serve",
    "show",
]

apply_defaults()
