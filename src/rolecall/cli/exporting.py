"""`rolecall export`: a run's questions, cases or tables as plain files."""

from pathlib import Path
from typing import Annotated

import typer

from rolecall import api
from rolecall.api.reading import CASES, QUESTIONS, TABLES
from rolecall.base.notices import Notice
from rolecall.cli.bars import progress_bars
from rolecall.cli.options import RESULTS, RunOption, StoreOption, explained, tell

app = typer.Typer(help="Write a run's questions, cases or tables as files.", no_args_is_help=True)


@app.command()
@explained
def questions(
    out: Annotated[Path, typer.Option(metavar="FILE", help=".yaml or .json")] = Path(QUESTIONS),
    suite: Annotated[
        str | None, typer.Option(metavar="NAME", help="If the run has several.")
    ] = None,
    store: StoreOption = RESULTS,
    run: RunOption = None,
) -> None:
    """Write the questions, to edit, keep in git and use again."""
    count = api.export_questions(out, suite=suite, store=store, run=run)
    tell(Notice("commands.wrote_questions", count=count, file=str(out)))


@app.command()
@explained
def cases(
    out: Annotated[Path, typer.Option(metavar="FILE", help=".yaml")] = Path(CASES),
    item: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID",
            help="Make cases of this conversation's lapses instead. From a log, that puts a real "
            "person's words into the file, where `erase` cannot reach them.",
        ),
    ] = None,
    store: StoreOption = RESULTS,
    run: RunOption = None,
) -> None:
    """Add the cases that a hunt found to a file, to edit, keep in git and ask again."""
    with progress_bars():
        done = api.export_cases(out, item=item or (), store=store, run=run)
    if done.added:
        tell(Notice("kept.exported", count=done.added, file=str(out)))
    if done.known:
        tell(Notice("kept.known", count=done.known, file=str(out)))
    if not (done.added or done.known):
        tell(Notice("kept.none_found"))


@app.command()
@explained
def tables(
    out: Annotated[Path, typer.Option(metavar="DIR")] = Path(TABLES),
    format_: Annotated[
        str, typer.Option("--format", metavar="[csv|markdown|json|parquet]")
    ] = "csv",
    store: StoreOption = RESULTS,
    run: RunOption = None,
) -> None:
    """Write every table that has rows."""
    written = api.export_tables(out, format=format_, store=store, run=run)
    tell(Notice("commands.wrote_tables", count=len(written), folder=str(out)))
