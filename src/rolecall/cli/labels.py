"""`rolecall labels`: out to people, and back."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from rolecall import api, labels
from rolecall.cli.options import RESULTS, RunOption, StoreOption, explained, tell
from rolecall.store.paths import Store

HEADINGS = ("Judge", "Task", "Model", "n", "Spearman", "Tau-b", "Mean error", "Raters' alpha")
NO_VALUE = "-"

app = typer.Typer(
    help="Check the judges against ratings by people.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
@explained
def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new .xlsx or .csv.")] = Path(
        labels.OUT
    ),
    size: Annotated[int, typer.Option(metavar="N", help="How many replies.")] = labels.SIZE,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the sample.")] = labels.SEED,
    store: StoreOption = RESULTS,
    run: RunOption = None,
) -> None:
    """Write a blind sample of replies for people to rate."""
    done = labels.export(out, size=size, seed=seed, store=store, run=run)
    print(f"Wrote {done.path}. Replies: {done.replies}. Rows to rate: {done.rows}.")
    if done.shortened:
        tell(
            f"Replies with a text too long for a cell, whose middle is left out: {done.shortened}."
        )
    tell("Give each rater a copy, then read them back with `rolecall labels import FILE...`.")


@app.command("import")
@explained
def import_(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE", help="Rated files, or a report's marks.")
    ],
    rater: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For rows that name none. [default: the file's name]"),
    ] = None,
    store: StoreOption = RESULTS,
    run: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The run to show. [default: the latest that is rated]"),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For files that are not Unicode. [default: a guess]"),
    ] = None,
) -> None:
    """Keep people's ratings and marks on lapses, and show how the judges agree with them."""
    from rolecall.cli.terminal import say

    done = labels.import_(*files, rater=rater, store=store, run=run, encoding=encoding)
    for name, tally in done.raters.items():
        say(f"{name}: {tally.added} added, {tally.changed} changed, {tally.unchanged} unchanged.")
        for other in tally.perhaps:
            where = [] if store == RESULTS else ["--store", str(store)]
            tell(
                f'"{other}" was named after a file of the same name, and rated the same ids. '
                f'If that is "{name}", one person now counts as two raters. To mend that: '
                + shlex.join(["rolecall", "labels", "withdraw", other, *where])
            )
    if done.unrated:
        say(f"Rows without a score, passed over: {done.unrated}.")
    if done.run not in done.runs:
        say(f"{done.run} holds none of these replies. They are in: {', '.join(done.runs)}.")
    elif done.ratings and done.agreement.is_empty():
        say("Nothing to compare yet: no judged reply has a label on each of its criteria.")
    if not done.agreement.is_empty():
        _print_agreement(done, store)
    if not done.calibrated.is_empty():
        _print_calibrated(done)
    if not done.precision.is_empty():
        _print_precision(done, store)


@app.command()
@explained
def withdraw(
    rater: Annotated[str, typer.Argument(metavar="RATER", help="A name in the table `labels`.")],
    store: StoreOption = RESULTS,
) -> None:
    """Take a rater's labels out of every table."""
    from rolecall.cli.terminal import say

    done = labels.withdraw(rater, store=store)
    say(f"{done.rater}: {done.labels} withdrawn. Runs with new tables: {len(done.runs)}.")


def _print_agreement(done: labels.Imported, store: Path) -> None:
    from rolecall.cli.terminal import print_table, say

    among_raters = api.query(
        "select suite, task, alpha from rater_agreement", store=store, run=done.run
    )
    alphas = {(suite, task): alpha for suite, task, alpha in among_raters.rows()}
    for (suite,), table in done.agreement.group_by("suite", maintain_order=True):
        # A panel of one would repeat its judge.
        if table["judge"].drop_nulls().n_unique() == 1:
            table = table.drop_nulls("judge")
        rows = [
            (
                *(row["judge"] or "(panel)", row["task"] or "(all)", row["model"] or "(all)"),
                row["n"],
                *(_figure(row, name) for name in ("spearman", "tau_b", "mae")),
                "" if row["model"] else _number(alphas.get((suite, row["task"]))),
            )
            for row in table.to_dicts()
        ]
        say(f"\nJudges against the raters' mean: {suite}, in {done.run}", "bold")
        print_table(HEADINGS, rows, labels=3)
    say(f'\nBrackets hold 95% intervals. "{NO_VALUE}": too few ratings, or no variation in them.')
    if "item" in done.agreement["unit"]:
        say("Where personas are few, an interval holds for those personas alone.")


def _print_calibrated(done: labels.Imported) -> None:
    from rolecall.cli.terminal import print_table, say

    for (suite,), table in done.calibrated.group_by("suite", maintain_order=True):
        models = table.rename({"ci_low": "score_low", "ci_high": "score_high"}).to_dicts()
        rows = [
            (row["model"], _number(row["judge_score"]), _figure(row, "score"), row["labels"])
            for row in models
        ]
        say(f"\nScores on the raters' scale, out of 5: {suite}", "bold")
        print_table(("Model", "By the judges", "Corrected to the raters", "Rated"), rows, labels=1)
        for row in models:
            if row["cause"]:
                say(f"{row['model']} has no corrected score. {row['cause']}")


def _print_precision(done: labels.Imported, store: Path) -> None:
    from rolecall.cli.terminal import print_document
    from rolecall.reporting.sections import marks
    from rolecall.reporting.sections.parts import opened

    with opened(Store.at(store), done.run) as results:
        print_document(marks.precision(results))


def _figure(row: dict[str, Any], name: str) -> str:
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return _number(row[name]) + ("" if low is None else f" [{low:.2f}, {high:.2f}]")


def _number(value: float | None) -> str:
    return NO_VALUE if value is None else f"{value:.2f}"
