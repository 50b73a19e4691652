"""The commands for money that is in doubt: batches under way, and holds on the budget."""

import shlex
from contextlib import closing
from typing import Annotated

import typer

from rolecall.base.notices import Notice
from rolecall.cli.options import INCOMPLETE, RESULTS, StoreOption, tell
from rolecall.errors import InputError, RunError
from rolecall.store.paths import Store


def batches(
    store: StoreOption = RESULTS,
    cancel: Annotated[
        bool, typer.Option("--cancel", help="Cancel those that are running.")
    ] = False,
    forget: Annotated[
        str | None, typer.Option(metavar="ID", help="Give up on one, so that it is sent again.")
    ] = None,
) -> None:
    """Show the batches that are with a provider, and store the replies of those that ended."""
    from rolecall.base.environment import without_telemetry
    from rolecall.gateway.batches.outside_runs import give_up, tend
    from rolecall.gateway.batches.records import Records

    opened = Store.at(store)
    if forget:
        from rolecall.tables.database import rebuild_database
        from rolecall.tables.remaking import renew_usage

        record = give_up(opened, forget)
        renew_usage(opened, record.run)
        if opened.database.exists():
            rebuild_database(opened)
        tell(Notice("batches.given_up", batch=record.notice, run=record.run))
        return
    records = Records(opened).all()
    if not records:
        tell(Notice("batches.none", store=str(opened.root)))
    with without_telemetry():
        reached = [tend(opened, record, tell, cancel=cancel) for record in records]
    if not all(reached):
        raise typer.Exit(INCOMPLETE)


def release_holds(
    run: Annotated[str, typer.Argument(help="The run's whole name.")], store: StoreOption = RESULTS
) -> None:
    """Stop counting a run's unanswered calls against its budget."""
    from rolecall.gateway.batches.records import Records
    from rolecall.gateway.ledger import Ledger
    from rolecall.store.locks import taking_turns

    opened = Store.at(store)
    # What `fix` spends has a ledger, and no manifest.
    if run not in {folder.name for folder in opened.run_folder("").glob("*")}:
        raise InputError(f'No run is called "{run}". `rolecall runs` lists them.')
    with (
        taking_turns(opened, run, f"{run} has calls in flight"),
        closing(Ledger(opened.ledger(run), None, {}, "")) as ledger,
    ):
        released = ledger.release_holds(Records(opened).ids())
    tell(Notice("gateway.holds_released", count=released, run=run))


def still_running(store: Store) -> str | None:
    """What an interrupted run leaves with its providers."""
    from rolecall.gateway.batches.records import Records

    try:
        records = Records(store).all()
    except (RunError, OSError):
        return None  # the error that ended the run is the one to show
    if not records:
        return None
    cancel = shlex.join(["rolecall", "batches", "--cancel", "--store", str(store.root)])
    listed = "\n  ".join(record.notice for record in records)
    return Notice("batches.still_running", batches=listed, command=cancel)
