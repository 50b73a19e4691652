"""Each connection is an open file, and macOS allows a process only 256 unless it asks for more."""

import resource
from contextlib import suppress

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.spec.models import Model
from rolecall.spec.runs import Run

# For the store, Prefect's connections and the libraries' own files.
OTHER_FILES = 128
# A connection that is closing and the one that takes its place are both open for a moment.
FILES_A_CONNECTION = 2
AMPLE = 4096


def within_file_limit(run: Run) -> Run:
    """Raise this process's limit. Where that is not allowed, the run gets fewer connections."""
    # An entry that is in several suites has one set of connections.
    wanted = sum(n for _, n in {(model.name, model.concurrency) for _, model in run.callers})
    needed = OTHER_FILES + FILES_A_CONNECTION * wanted
    limit = _raise_limit(max(needed, AMPLE))
    if limit >= needed:
        return run
    share = max(0, limit - OTHER_FILES) / (needed - OTHER_FILES or 1)

    def fewer(_role: str, model: Model) -> Model:
        return model.replaced(concurrency=max(1, int(model.concurrency * share)))

    run = run.with_callers(fewer)
    allowed = dict.fromkeys(f"{model.name} {model.concurrency}" for _, model in run.callers)
    facts = {"limit": limit, "allowed": list(allowed), "wanted": wanted, "needed": needed}
    watcher().noted(Notice("running.few_files", **facts))
    return run


def _raise_limit(wanted: int) -> int:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
