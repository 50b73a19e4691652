"""Where a run's stages execute."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from rolecall.errors import InputError
from rolecall.gateway.core import close_gateway
from rolecall.spec.runs import Run
from rolecall.store.run_context import RunContext


@contextmanager
def executor(run: Run, context: RunContext) -> Iterator[tuple[TaskRunner[Any], int]]:
    """A started task runner, and how many processes it calls models from."""
    if run.config.executor == "threads":
        with ThreadPoolTaskRunner[Any]() as runner:
            try:
                yield runner, 1
            finally:
                # The runner waits for its threads, and they for the gateway.
                close_gateway(context)
        return
    try:
        from rolecall.orchestration.cluster import dask_executor
    except ImportError:
        raise InputError(
            '`executor: dask` needs the extra. In the checkout: pip install ".[dask]"'
        ) from None
    with dask_executor(run, context) as started:
        yield started
