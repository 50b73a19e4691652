"""After the tables: the run's HTML report."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from rolecall.reporting.stored_report import renew_report
from rolecall.store.paths import Store


# Not cached, as the tables that it shows are not.
@task(name="report", task_run_name="report", cache_policy=NO_CACHE)
def report(store: Store, run: str) -> None:
    renew_report(store, run)
