"""A killed process cannot tell Prefect that it has ended, so the next attempt at its run does."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

from rolecall.base.notices import Notice
from rolecall.store.paths import Store, write_text

KILLED = Notice("running.killed")
UNFINISHED = {"state": {"type": {"any_": ["SCHEDULED", "PENDING", "RUNNING", "CANCELLING"]}}}


@contextmanager
def taking_over(store: Store, run: str) -> Iterator[None]:
    """For the holder of the run's lock. A note that is still there was left by a killed one."""
    context = FlowRunContext.get()
    assert context and context.flow_run
    note, own = store.locks / f"{run}.flow-run", context.flow_run.id
    # It may have reported to another server.
    with suppress(FileNotFoundError, ValueError, ObjectNotFound):
        killed = UUID(note.read_text("ascii"))
        end_tasks(killed)
        with get_client(sync_client=True) as client:
            state = client.read_flow_run(killed).state
            if killed != own and state and state.is_running():
                client.set_flow_run_state(killed, Crashed(message=KILLED), force=True)
    write_text(note, str(own))
    try:
        yield
    finally:
        note.unlink(missing_ok=True)


def end_tasks(flow_run: UUID) -> None:
    filters = {
        "flow_run_filter": FlowRunFilter.model_validate({"id": {"any_": [flow_run]}}),
        "task_run_filter": TaskRunFilter.model_validate(UNFINISHED),
    }
    ended: set[UUID] = set()
    with get_client(sync_client=True) as client:
        # The server answers a page at a time.
        while left := {task.id for task in client.read_task_runs(**filters)} - ended:  # type: ignore[arg-type]
            for id_ in left:
                client.set_task_run_state(id_, Crashed(message=KILLED), force=True)
            ended |= left
