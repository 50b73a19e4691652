"""`rolecall labels`: out to people, and back."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from rolecall import labels
from rolecall.base.documents import Paragraph
from rolecall.base.notices import Notice
from rolecall.cli.options import RESULTS, RunOption, StoreOption, explained, store_words, tell
from rolecall.cli.terminal import print_document, say
from rolecall.store.paths import Store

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
    say(Notice("labels.exported", path=str(done.path), replies=done.replies, rows=done.rows))
    if done.shortened:
        tell(Notice("labels.shortened", count=done.shortened))
    tell(Notice("labels.next"))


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

    from rolecall.reporting.sections import order, parts

    done = labels.import_(*files, rater=rater, store=store, run=run, encoding=encoding)
    for name, tally in done.raters.items():
        counts = {"added": tally.added, "changed": tally.changed, "unchanged": tally.unchanged}
        say(Notice("labels.tally", rater=name, **counts))
        for other in tally.perhaps:
            command = shlex.join(["rolecall", "labels", "withdraw", other, *store_words(store)])
            tell(Notice("labels.perhaps", other=other, rater=name, command=command))
    if done.unrated:
        say(Notice("labels.unrated", count=done.unrated))
    if done.run not in done.runs:
        say(Notice("labels.elsewhere", run=done.run, runs=done.runs))
    elif done.ratings and done.agreement.is_empty():
        say(Notice("labels.nothing_yet"))
    with parts.opened(Store.at(store), done.run) as results:
        if sections := list(order.from_people(results)):
            print_document([Paragraph(Notice("labels.shown", run=done.run)), *sections])


@app.command()
@explained
def withdraw(
    rater: Annotated[str, typer.Argument(metavar="RATER", help="A name in the table `labels`.")],
    store: StoreOption = RESULTS,
) -> None:
    """Take a rater's labels out of every table."""

    done = labels.withdraw(rater, store=store)
    say(Notice("labels.withdrawn", rater=done.rater, count=done.labels, runs=len(done.runs)))
