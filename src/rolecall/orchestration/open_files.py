"""Each connection is an open file, and macOS allows a process only 256 unless it asks for more."""

import resource
from collections.abc import Iterable
from contextlib import suppress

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

    def fewer(model: Model) -> Model:
        return model.replaced(concurrency=max(1, int(model.concurrency * share)))

    def each(models: Iterable[Model]) -> tuple[Model, ...]:
        return tuple(map(fewer, models))

    run = run.replaced(
        generator=run.generator and fewer(run.generator),
        judges=each(run.judges),
        dialogues=tuple(part.replaced(models=each(part.models)) for part in run.dialogues),
        tradings=tuple(part.replaced(models=each(part.models)) for part in run.tradings),
    )
    allowed = dict.fromkeys(f"{model.name} {model.concurrency}" for _, model in run.callers)
    watcher().noted(
        f"This process may open only {limit:,} files, so the models get fewer connections: "
        f"{', '.join(allowed)}. To use all {wanted:,}, raise `ulimit -Hn` to {needed:,}."
    )
    return run


def _raise_limit(wanted: int) -> int:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
