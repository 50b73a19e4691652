"""Where a run's stages execute."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from rolecall.job import Job
from rolecall.runspec import Run


@contextmanager
def executor(run: Run, job: Job) -> Iterator[tuple[TaskRunner[Any], int]]:
    """A started task runner, and how many processes it calls models from."""
    with ThreadPoolTaskRunner[Any]() as runner:
        yield runner, 1
