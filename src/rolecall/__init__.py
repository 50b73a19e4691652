"""Rolecall measures how well a language model holds a persona."""

from rolecall.api import Result, init, query, run, runs, show
from rolecall.environment import apply_defaults
from rolecall.errors import InputError, RunError

__all__ = ["InputError", "Result", "RunError", "init", "query", "run", "runs", "show"]

apply_defaults()
