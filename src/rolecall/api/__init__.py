"""The Python interface: the same verbs as the command line.

Each verb imports what it needs when it is called, as the libraries take seconds to load.
"""

from rolecall.api.comparing import compare, watch
from rolecall.api.fixing import fix
from rolecall.api.reading import (
    export_cases,
    export_questions,
    export_tables,
    query,
    report,
    runs,
    show,
)
from rolecall.api.removing import erase, prune
from rolecall.api.running import Result, init, plan, run, serve

__all__ = [
    "Result",
    "compare",
    "erase",
    "export_cases",
    "export_questions",
    "export_tables",
    "fix",
    "init",
    "plan",
    "prune",
    "query",
    "report",
    "run",
    "runs",
    "serve",
    "show",
    "watch",
]
