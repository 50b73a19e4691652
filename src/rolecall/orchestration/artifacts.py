"""Shows a run's leaderboard and data checks on its page in the Prefect UI."""

import io

from prefect.artifacts import create_markdown_artifact

from rolecall.base.output import markdown_text, write_markdown
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store
from rolecall.tables.reading import reading

ARTIFACTS = {
    "leaderboard": "select suite, rank, model, score, ci_low, ci_high, coverage from leaderboard",
    "quality-gates": "select table_name, expectation, passed, checked, unexpected from gates",
}


def publish_artifacts(store: Store, manifest: Manifest) -> None:
    heading = [f"**{markdown_text(manifest.run)}** is {manifest.status}."]
    heading += map(markdown_text, manifest.problems)
    with reading(store, [manifest.run], only_for=" ".join(ARTIFACTS.values())) as connection:
        for key, query in ARTIFACTS.items():
            result, table = connection.execute(query), io.StringIO()
            columns = [column[0] for column in result.description]
            if rows := result.fetchall():
                write_markdown(table, columns, rows)
                create_markdown_artifact("\n\n".join([*heading, table.getvalue()]), key=key)
