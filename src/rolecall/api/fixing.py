"""The verb that edits a card, and proves the edit."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rolecall.api.running import SNAPSHOT
from rolecall.base.environment import without_telemetry
from rolecall.base.progress import watcher
from rolecall.store.paths import STORE, Place, Store

if TYPE_CHECKING:
    from rolecall.fixing.results import Fixed


@without_telemetry()
def fix(
    config: Place | Mapping[str, Any],
    *,
    out: Place,
    persona: str | None = None,
    model: str | None = None,
    store: Place = STORE,
    confirm: Callable[[str], object] | None = None,
) -> Fixed:
    """Search for a small edit to each card that has cases, and write the proven ones into `out`.

    The cases are those of the config's `cases` and of its latest hunt. `confirm` is given the
    likely cost before anything is paid, and may raise to stop.
    """
    from rolecall.fixing.jobs import jobs_of
    from rolecall.fixing.results import Fixed
    from rolecall.fixing.writing import check_folder, write_proven
    from rolecall.loading.runs import load_run

    opened, folder = Store.at(store), Path(out).expanduser()
    source = config if isinstance(config, Mapping) else Path(config).expanduser().absolute()
    run = load_run(source, SNAPSHOT, store=opened)
    jobs = jobs_of(run, opened, Path(run.source).parent.absolute(), persona, model)
    check_folder(folder, jobs)

    from rolecall.flows.fixing import estimate, mend_all
    from rolecall.orchestration.prefect_server.choice import prefect_api

    if cost := estimate(run, jobs, opened):
        (confirm or watcher().noted)(cost)
    opened.create()
    with prefect_api(opened, lambda: None):
        mended = mend_all(run, jobs, opened)
    edits = {fix.persona_id: edit for fix, edit in mended if edit}
    return Fixed(jobs[0].model.name, write_proven(folder, jobs, edits, [fix for fix, _ in mended]))
