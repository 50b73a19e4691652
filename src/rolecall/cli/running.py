"""The commands that set a run up and make it."""

import shlex
import signal
from pathlib import Path
from typing import Annotated

import typer

from rolecall import api
from rolecall.api.running import PORT, SNAPSHOT, plan_and_notes
from rolecall.base import costs
from rolecall.base.environment import share_one_heap
from rolecall.base.notices import Notice, sentences
from rolecall.cli.bars import progress_bars
from rolecall.cli.options import INCOMPLETE, RESULTS, SnapshotOption, StoreOption, store_words, tell
from rolecall.cli.reading import Format, FormatOption, print_rows
from rolecall.cli.reporting import print_summary
from rolecall.cli.spending import still_running
from rolecall.errors import RunError
from rolecall.store.paths import Store

USUAL_CONFIG = Path("rolecall.yaml")
ConfigArgument = Annotated[Path | None, typer.Argument(help="[default: the quickstart]")]
RegradeOption = Annotated[
    bool,
    typer.Option("--regrade", help="Grade the stored replies of an agent that has no `version`."),
]
AgainstOption = Annotated[
    str | None,
    typer.Option(
        metavar="RUN",
        help="The run that `compare` will take as the baseline, or `none`. "
        "[default: the one before]",
    ),
]
NewCardsOption = Annotated[
    bool,
    typer.Option("--new-cards", help="Hold both sides to the edited cards, not the baseline's."),
]


def init(
    path: Annotated[Path, typer.Argument()] = USUAL_CONFIG,
    card: Annotated[
        Path | None, typer.Option(help="A character card, or a folder of them, to be tested.")
    ] = None,
    app: Annotated[
        bool, typer.Option("--app", help="Write a small example app, and a config that tests it.")
    ] = False,
) -> None:
    """Write a commented starter config."""
    config = api.init(path, card=card, app=app)
    written, server = (shlex.quote(str(each)) for each in (config, config.with_name("app.py")))
    if app:
        tell(Notice("running.wrote_app", path=written, app=server))
    else:
        tell(Notice("running.wrote_config", path=written))


def _say_if_quickstart(verb: str, config: Path | None) -> None:
    if config is None:
        own = Notice("running.own_config", verb=verb, path=str(USUAL_CONFIG))
        tell(sentences(Notice("running.quickstart"), own if USUAL_CONFIG.exists() else None))


def plan(
    config: ConfigArgument = None,
    store: StoreOption = RESULTS,
    snapshot: SnapshotOption = SNAPSHOT,
    regrade: RegradeOption = False,
    against: AgainstOption = None,
    new_cards: NewCardsOption = False,
    format_: FormatOption = Format.TABLE,
) -> None:
    """Estimate what a run still has to pay. Asks no model."""
    _say_if_quickstart("plan", config)
    for_people = format_ is Format.TABLE
    frame, notes = plan_and_notes(
        config,
        store,
        snapshot,
        noted=for_people,
        regrade=regrade,
        against=against,
        new_cards=new_cards,
    )
    rows = frame.to_dicts()
    if unpriced := costs.unpriced(rows):
        tell(unpriced)
    # The columns after the cost would make a terminal's table wrap.
    shown = frame[:, : frame.columns.index("cost_usd") + 1] if for_people else frame
    print_rows(shown.columns, shown.iter_rows(), format_)
    total = Notice("planning.calls", calls=frame["calls"].sum(), stored=frame["stored_calls"].sum())
    spent = costs.spent(rows)
    cost = (
        Notice("planning.about", cost=spent)
        if spent.code == "costs.dollars"
        else spent.capitalize()
    )
    tell(sentences(total, Notice("planning.cost", cost=cost)))
    for note in notes:
        tell(note)


def serve(
    config: Annotated[Path, typer.Argument()],
    store: StoreOption = RESULTS,
    cron: Annotated[
        str | None, typer.Option(help='When to refresh, such as "0 6 * * 1". [default: on demand]')
    ] = None,
    timezone: Annotated[str, typer.Option(help="The time zone of --cron.")] = "UTC",
    port: Annotated[int, typer.Option(help="The UI's port, on loopback.")] = PORT,
) -> None:
    """Start Prefect's UI, and refresh a config on a schedule."""

    with progress_bars():
        api.serve(config, store=store, cron=cron, timezone=timezone, port=port)


def run(
    config: ConfigArgument = None,
    store: StoreOption = RESULTS,
    snapshot: SnapshotOption = SNAPSHOT,
    retry_unusable: Annotated[
        bool,
        typer.Option("--retry-unusable", help="Pay again for replies that could not be used."),
    ] = False,
    regrade: RegradeOption = False,
    against: AgainstOption = None,
    new_cards: NewCardsOption = False,
) -> None:
    """Run a config, paying only for what is not yet stored."""

    share_one_heap()
    _say_if_quickstart("run", config)
    # A scheduler's polite stop is handled like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    words = ["rolecall", "run", *([str(config)] if config else []), *store_words(store)]
    words += ["--snapshot", snapshot] if snapshot != SNAPSHOT else []
    words += ["--retry-unusable"] if retry_unusable else []
    words += ["--regrade"] if regrade else []
    words += ["--against", against] if against else []
    words += ["--new-cards"] if new_cards else []
    resume = Notice("running.resume", command=shlex.join(words))
    try:
        with progress_bars():
            result = api.run(
                config,
                store=store,
                snapshot=snapshot,
                retry_unusable=retry_unusable,
                regrade=regrade,
                against=against,
                new_cards=new_cards,
            )
    except (RunError, KeyboardInterrupt) as error:
        if running := still_running(Store.at(store)):
            error.add_note(running)
        error.add_note(resume)
        raise

    # Imported only now, so that it does not hold up the start of Prefect's server.
    from rolecall.cli.quickstart import print_rest_of_quickstart

    print_summary(result, store_words(store))
    if config is None and result.complete:
        print_rest_of_quickstart(result, store_words(store))
    if not result.complete:
        tell("\n".join(["", Notice("running.incomplete"), *result.problems, resume]))
        raise typer.Exit(INCOMPLETE)
