"""Keeps libraries' logs and warnings off the terminal, in a file in the store."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler

from prefect.exceptions import FailedRun

from rolecall.base.failures import explain
from rolecall.errors import InputError, RunError
from rolecall.store.paths import Store

# For a process that Prefect or Dask starts. Its flow and task logs still reach the UI.
QUIET_CONSOLE = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL", "PYTHONWARNINGS": "ignore"}

_LOGGERS = ("", "prefect._internal", "distributed")


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the run, and not for each line that is lost."""


def drop_expected_tracebacks() -> None:
    """Prefect logs every failure with its traceback, which makes a handled one look like a bug."""
    for name in ("prefect.task_runs", "prefect.flow_runs"):
        logging.getLogger(name).addFilter(_without_expected_traceback)


def _without_expected_traceback(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    if error and (isinstance(error, InputError | RunError | FailedRun) or explain(error)):
        record.exc_info = record.exc_text = None
    return True


@contextmanager
def logging_to(store: Store) -> Iterator[None]:
    file = _LogFile(store.log, maxBytes=10_000_000, backupCount=1, encoding="utf-8", delay=True)
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    before = {name: logging.getLogger(name).handlers for name in _LOGGERS}
    for name, handlers in before.items():
        kept = [handler for handler in handlers if not _writes_to_terminal(handler)]
        logging.getLogger(name).handlers = [*kept, file]
    logging.captureWarnings(True)
    try:
        yield
    finally:
        logging.captureWarnings(False)
        for name, handlers in before.items():
            logging.getLogger(name).handlers = handlers
        file.close()


def _writes_to_terminal(handler: logging.Handler) -> bool:
    is_stream = isinstance(handler, logging.StreamHandler)
    return is_stream and not isinstance(handler, logging.FileHandler)
