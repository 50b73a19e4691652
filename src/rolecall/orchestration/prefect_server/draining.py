"""Prefect has no public way to wait for its events to be sent. This is our one use of another."""

DRAIN_SECONDS = 1.5


def drain() -> None:
    """Send the last task states and log lines while there is still a server to take them."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (EventsWorker, APILogWorker):
        worker.drain_all(timeout=DRAIN_SECONDS)
