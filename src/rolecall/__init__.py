"""Rolecall measures how well a language model holds a persona."""

from rolecall import labels
from rolecall.api import (
    Result,
    compare,
    erase,
    export_cases,
    export_questions,
    export_tables,
    fix,
    init,
    plan,
    prune,
    query,
    report,
    run,
    runs,
    serve,
    show,
    watch,
)
from rolecall.errors import InputError, RunError, StopModel
from rolecall.scoring import score, score_many
from rolecall.scoring.results import JudgeError, Scored
from rolecall.scoring.rewards import reward

__all__ = [
    "InputError",
    "JudgeError",
    "Result",
    "RunError",
    "Scored",
    "StopModel",
    "compare",
    "erase",
    "export_cases",
    "export_questions",
    "export_tables",
    "fix",
    "init",
    "labels",
    "plan",
    "prune",
    "query",
    "report",
    "reward",
    "run",
    "runs",
    "score",
    "score_many",
    "serve",
    "show",
    "watch",
]
