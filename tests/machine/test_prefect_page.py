"""What a second attempt leaves on a run's page, on the shared Prefect server and a stored run."""

import tarfile
from types import SimpleNamespace

from prefect import flow, task
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter
from prefect.runtime import flow_run
from prefect.states import Running

from rolecall.orchestration.abandoned import taking_over
from rolecall.orchestration.artifacts import publish_artifacts
from rolecall.store.paths import Store
from support.release import store as released

RUN = "weekly-w1-f9fd1c"


def test_a_second_attempt_ends_the_firsts_tasks_and_replaces_its_artifacts(tmp_path, prefect_url):
    with tarfile.open(released.SECOND) as archive:
        archive.extractall(tmp_path, filter="data")
    store = Store(tmp_path / "results")
    store.create()
    store.report(RUN).touch()

    @flow
    def attempts():
        with taking_over(store, RUN):
            for status in ("incomplete", "complete"):
                publish_artifacts(store, SimpleNamespace(run=RUN, status=status, problems=[]))
        return flow_run.id

    with get_client(sync_client=True) as client:
        killed = client.create_flow_run(attempts, state=Running()).id
        left = client.create_task_run(task(lambda: None), killed, "0", state=Running()).id
        (store.locks / f"{RUN}.flow-run").write_text(str(killed))
        own = ArtifactFilter(flow_run_id={"any_": [attempts()]}, key={"any_": ["leaderboard"]})
        [board] = client.read_artifacts(artifact_filter=own)
        states = [client.read_flow_run(killed).state, client.read_task_run(left).state]
    assert [state.name for state in states] == ["Crashed", "Crashed"]
    assert board.data.startswith(f"**{RUN} is complete.**\n\n### Models by suites")
    assert "| 1-2 | alpha | 95.0 | 31.5 to 100.0 | 100% |" in board.data
    assert "### THEATRON" in board.data
    assert "in all (at least \\$0.01)" in board.data
    assert board.data.endswith(f"/runs/{RUN}/report.html\n")
