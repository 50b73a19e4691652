"""`rolecall export`: a run's questions or tables as plain files."""

from pathlib import Path
from typing import Annotated

import typer

from rolecall import api
from rolecall.api.reading import QUESTIONS, TABLES
from rolecall.cli.options import RESULTS, RunOption, StoreOption, explained, tell

app = typer.Typer(help="Write a run's questions or tables as files.", no_args_is_help=True)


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
    tell(f"Wrote {count:,} items. To use them, put `questions: {out}` in the suite.")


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
    tell(f"Wrote {len(written)} tables to {out}.")
