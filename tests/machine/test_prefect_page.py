"""What a second attempt leaves on a run's page, on the shared Prefect server and planted tables."""

from types import SimpleNamespace

import polars as pl
from prefect import flow, task
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter
from prefect.runtime import flow_run
from prefect.states import Running

from rolecall.orchestration.abandoned import taking_over
from rolecall.orchestration.artifacts import CHECKS, publish_artifacts
from rolecall.store.paths import Store

BOARD = {"model": "a", "rank_best": 1, "rank_worst": 1, "score": 4.0, "ci_low": 3.5, "ci_high": 4.5}
TABLES = {
    "suites": {"title": "Roles", "scale": 100, "judges": 1},
    "leaderboard": BOARD | {"coverage": 1.0, "complete": True},
    "judge_flags": {"judge": "j", "warning": "favours its own replies"},
    "gates": dict.fromkeys(CHECKS, 1),
}


def test_a_second_attempt_ends_the_firsts_tasks_and_replaces_its_artifacts(tmp_path, prefect_url):
    store = Store(tmp_path)
    store.create()
    store.tables("r").mkdir(parents=True)
    store.report("r").touch()
    for name, row in TABLES.items():
        pl.DataFrame([row | {"suite": "s"}]).write_parquet(store.tables("r") / f"{name}.parquet")

    @flow
    def attempts():
        with taking_over(store, "r"):
            for status in ("incomplete", "complete"):
                publish_artifacts(store, SimpleNamespace(run="r", status=status, problems=[]))
        return flow_run.id

    with get_client(sync_client=True) as client:
        killed = client.create_flow_run(attempts, state=Running()).id
        left = client.create_task_run(task(lambda: None), killed, "0", state=Running()).id
        (store.locks / "r.flow-run").write_text(str(killed))
        own = ArtifactFilter(flow_run_id={"any_": [attempts()]}, key={"any_": ["leaderboard"]})
        [board] = client.read_artifacts(artifact_filter=own)
        states = [client.read_flow_run(killed).state, client.read_task_run(left).state]
    assert [state.name for state in states] == ["Crashed", "Crashed"]
    assert board.data.startswith("**r** is complete.\n\n### Roles, out of 100")
    assert "| 1 | a | 80.0 | 70.0 to 90.0 | 100% |" in board.data
    assert "**Doubt these scores:** the judge j favours its own replies." in board.data
    assert board.data.endswith("/runs/r/report.html")
