"""The report that a store keeps beside each run's tables."""

import logging
from contextlib import suppress

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.store.paths import Store, write_text


def renew_report(store: Store, run: str) -> None:
    """Never fails: the results are safe in the tables, and a report can be made again."""
    try:
        # Altair is slow to import.
        from rolecall.reporting.page import render

        write_text(store.report(run), render(store, run))
    except Exception as error:
        logging.getLogger(__name__).info("No report of %s", run, exc_info=True)
        # An earlier report would show numbers that the tables no longer hold.
        with suppress(OSError):
            store.report(run).unlink(missing_ok=True)
        watcher().noted(Notice("commands.no_report", error=str(error), run=run))
