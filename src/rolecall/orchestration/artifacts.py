"""Shows a run's leaderboard and data checks on its page in the Prefect UI."""

import io
from collections.abc import Iterable, Iterator

from duckdb import DuckDBPyConnection
from prefect.artifacts import create_markdown_artifact
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter
from prefect.runtime import flow_run

from rolecall.base.output import Cells, markdown_text, write_markdown
from rolecall.reporting.wording import Scale, percent, rank_range
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store
from rolecall.tables.reading import reading, rows_of

CHECKS = ("table_name", "expectation", "passed", "checked", "unexpected")


def publish_artifacts(store: Store, manifest: Manifest) -> None:
    heading = [f"**{markdown_text(manifest.run)}** is {manifest.status}."]
    heading += map(markdown_text, manifest.problems)
    with reading(store, [manifest.run], "suites leaderboard judge_flags gates") as connection:
        boards = list(_leaderboards(connection))
        checks = connection.execute(f"select {', '.join(CHECKS)} from gates").fetchall()
    if (report := store.report(manifest.run)).is_file():
        boards.append(f"Report: {markdown_text(str(report))}")
    replace_artifact("leaderboard", "\n\n".join([*heading, *boards]))
    if checks:
        replace_artifact("quality-gates", "\n\n".join([*heading, _table(CHECKS, checks)]))


def replace_artifact(key: str, markdown: str) -> None:
    """After Retry, the page would otherwise show the failed attempt's first."""
    own = ArtifactFilter.model_validate(
        {"key": {"any_": [key]}, "flow_run_id": {"any_": [flow_run.id]}}
    )
    with get_client(sync_client=True) as client:
        earlier = client.read_artifacts(artifact_filter=own)
        create_markdown_artifact(markdown, key=key)
        for artifact in earlier:
            client.delete_artifact(artifact.id)


def _leaderboards(connection: DuckDBPyConnection) -> Iterator[str]:
    """On each suite's own scale, as the terminal and the report show it."""
    for suite in rows_of(connection, "from suites where judges > 0"):
        scale = Scale(suite["scale"])
        yield f"### {markdown_text(suite['title'])}, out of {scale.top}"
        rows = [
            [
                *(rank_range(row), row["model"], scale.score(row["score"]), scale.interval(row)),
                percent(row["coverage"]) + ("" if row["complete"] else " (low)"),
            ]
            for row in rows_of(connection, "from leaderboard where suite = ?", suite["suite"])
        ]
        yield _table(["rank", "model", "score", "95% interval", "coverage"], rows)
        for flag in rows_of(connection, "from judge_flags where suite = ?", suite["suite"]):
            doubt = markdown_text(f"the judge {flag['judge']} {flag['warning']}.")
            yield f"**Doubt these scores:** {doubt}"


def _table(columns: Cells, rows: Iterable[Cells]) -> str:
    table = io.StringIO()
    write_markdown(table, columns, rows)
    return table.getvalue()
