"""Rolecall measures how well a language model holds a persona."""

from rolecall import labels
from rolecall.api import (
    Result,
    compare,
    export_questions,
    export_tables,
    init,
    plan,
    query,
    report,
    run,
    runs,
    serve,
    show,
    watch,
)
from rolecall.errors import InputError, RunError, StopModel

__all__ = [
    "InputError",
    "Result",
    "RunError",
    "StopModel",
    "compare",
    "export_questions",
    "export_tables",
    "init",
    "labels",
    "plan",
    "query",
    "report",
    "run",
    "runs",
    "serve",
    "show",
    "watch",
]
