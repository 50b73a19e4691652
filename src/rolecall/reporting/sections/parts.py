"""A run and its suites as the results read them, and the cells and tables that several share."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from rolecall.base.documents import Block, Cell, Command, Folded, Paragraph, Table
from rolecall.base.notices import Notice, sentences
from rolecall.reporting import palette, plots
from rolecall.reporting.figures import Figures, Row
from rolecall.reporting.privacy import served_by
from rolecall.reporting.wording import Scale, percent, title
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store
from rolecall.tables.reading import Rows, viewing

Blocks = Iterator[Block]
MODEL = Notice("parts.model")
INTERVAL = Notice("parts.interval")
NO_DATA = Cell(Notice("parts.no_data"), tag="unsure")


class Results:
    """`store_words` name the store in the commands that are offered, unless it is the default."""

    def __init__(
        self, figures: Figures, manifest: Manifest, store_words: Sequence[str] = ()
    ) -> None:
        self.rows, self.manifest, self._store_words = figures, manifest, store_words
        # Each is made from those before it. The page's sample of replies reads them too.
        for query in ("commonest_lapses", "lapse_rows", "lapse_examples"):
            figures.keep(query)
        measured = {
            row["model"] for row in (*figures("leaderboard"), *figures("decision_coverage"))
        }
        # The config's order keeps a model's colour from run to run, whatever its rank.
        listed = [figures.name(entry["name"]) for entry in manifest.config["models"]]
        ordered = dict.fromkeys([*listed, *sorted(measured)])
        self.models = [model for model in ordered if model in measured]
        alike: dict[Any, list[str]] = {}
        for name, entry in zip(listed, manifest.config["models"], strict=True):
            alike.setdefault(entry.get("same_as", served_by(entry)), []).append(name)
        self._versions = {name: names for names in alike.values() for name in names}
        self.looks = palette.looks(ordered)
        self.dialogues = [Suite(self, row) for row in figures("suites")]
        self.replays = [Suite(self, row) for row in figures("replays")]

    def versions_of(self, model: str) -> list[str]:
        """The config's entries for the same model or app. The last is taken for the newest."""
        return self._versions.get(model, [model])

    def is_newest(self, model: str) -> bool:
        return self.versions_of(model)[-1] == model

    def model(self, name: str, *notes: str) -> Cell:
        return Cell(name, notes, look=self.looks.get(name))

    def command(self, *words: str) -> Command:
        return Command(
            shlex.join(["rolecall", *words, "--run", self.manifest.run, *self._store_words])
        )

    def query(self, sql: str) -> Command:
        return self.command("query", sql, "--format", "csv")

    def rest(self, rows: Rows, most: int, source: str) -> Blocks:
        """Where the rows are that a table had no room for."""
        if rows[most:]:
            yield Paragraph(Notice("parts.rest", most=most, total=len(rows)), "note")
            yield self.query(f"from {source}")


class Suite:
    """`suite("task_scores", task="x")` gives its rows of a table.

    A model that never replied has none there, as every figure for it would read as a failure.
    """

    def __init__(self, run: Results, row: Row) -> None:
        self.run, self.row, self.name = run, row, row["suite"]
        self.model = run.model
        self.title = title(row["title"], self.name)
        self.scale = Scale(row.get("scale", 5))
        self.silent = [each["model"] for each in self.all("silent_models")]
        self.mute = {(each["model"], each["persona_id"]): each for each in self("mute")}
        """The characters that mostly say nothing, and so break no rule."""
        self.ranked = [each["model"] for each in self.all("leaderboard")]

    def __call__(self, table: str, **wanted: Any) -> Rows:
        return [row for row in self.all(table, **wanted) if row.get("model") not in self.silent]

    def all(self, table: str, **wanted: Any) -> Rows:
        return self.run.rows(table, suite=self.name, **wanted)

    def one(self, table: str, **wanted: Any) -> Row | None:
        return next(iter(self(table, **wanted)), None)

    def is_mute(self, row: Row) -> bool:
        return (row["model"], row["persona_id"]) in self.mute

    def was_heard(self, row: Row) -> bool:
        """Of a row of `characters`: whether to find no lapse in it means anything."""
        return bool(row["replies"]) and not self.is_mute(row)

    def opens(self, text: Any, tone: str = "", **filters: str) -> Cell:
        """A figure that opens the replies behind it."""
        return Cell(text, tone=tone, opens=filters | {"suite": self.name})

    def show(self, row: Row) -> Command:
        """The command that prints a row's conversation."""
        item = f"{self.name}:{row['item_id']}" if self.run.dialogues[1:] else row["item_id"]
        return self.run.command("show", item, "--model", row["model"])

    def character(self, name: str, persona: str) -> Cell:
        """A name that opens its character's page."""
        return self.opens(name, character=persona)

    def score(self, row: Row, column: str, **filters: str) -> Cell:
        """A cell of a grid: shaded by its score, with its interval in small print."""
        shown = self.scale.score(row[column])
        cell = self.opens(shown, **filters) if filters else Cell(shown)
        return replace(cell, shade=shade(row[column]), small_print=[self.scale.interval(row)])

    def by_model(
        self, rows: Rows, key: str, heading: Callable[[Any], str], cell: Callable[[Row], Cell]
    ) -> Table:
        """A row for each model, and a column for each value of `key`."""
        values = sorted({row[key] for row in rows})
        cells = {(row["model"], row[key]): cell(row) for row in rows}
        lines = [
            [self.model(model), *(cells.get((model, each), self.gap(model)) for each in values)]
            for model in self.ranked
        ]
        return Table([MODEL, *map(heading, values)], lines, form="grid")

    def gap(self, model: str) -> Cell | None:
        """What stands where a model has no figure."""
        return NO_DATA if model in self.silent else None

    def plotted(
        self, columns: Sequence[str], lines: list[list[Any]], chart: Any, labels: int = 1
    ) -> Table:
        """A row for each model beside their chart. Those that never replied come last."""
        empty = [None] * (len(columns) - 1)
        rest = [[self.model(model), NO_DATA, *empty] for model in self.silent]
        chart = plots.with_bands(chart, len(lines) + len(rest))
        return Table([MODEL, *columns], [*lines, *rest], labels, chart=chart)

    def survival(self, curve: Rows) -> Blocks:
        """The share of conversations that held, round by round: the chart, and its figures."""

        def cell(row: Row) -> Cell:
            held = Notice("parts.held", held=row["held"], broken=row["broken"])
            unknown = Notice("parts.unknown", count=row["unknown"]) if row["unknown"] else None
            return Cell(percent(row["share"]), [held, unknown], shade=row["share"])

        yield plots.survival(curve, self.run.looks)
        yield from self.overlap()
        yield Folded(Notice("parts.figures"), [self.by_model(curve, "round", round_title, cell)])

    def overlap(self) -> Blocks:
        if self.ranked[2:]:
            yield small_print(Notice("parts.overlap"))

    def doubts(self) -> Blocks:
        if flags := self("judge_flags"):
            causes = (
                Notice("parts.doubted_judge", judge=flag["judge"], warning=flag["warning"])
                for flag in flags
            )
            yield Paragraph(sentences(Notice("parts.doubt"), *causes), "alarm")


@contextmanager
def opened(store: Store, run: str, store_words: Sequence[str] = ()) -> Iterator[Results]:
    """For the run's owner, from whom nothing is kept."""
    with viewing(store, [run]) as views:
        figures = Figures(views.connection, open_for=views.add_for)
        figures.keep_mute()
        yield Results(figures, Manifest.load(store, run), store_words)


def small_print(*parts: str | None) -> Paragraph:
    return Paragraph(sentences(*parts), "small_print")


def main(text: Any) -> Cell:
    return Cell(text, tone="main")


def shade(score: float | None) -> float | None:
    return None if score is None else (score - 1) / 4


def coverage(share: float | None, enough: bool, *notes: str) -> Cell:
    return Cell(percent(share), [*notes, None if enough else Cell(Notice("parts.low"), tag="bad")])


def ceiling_note(rows: Iterable[Row]) -> Blocks:
    if any(row["near_ceiling"] for row in rows):
        yield Paragraph(Notice("parts.ceiling"), "note")


def round_title(number: int) -> Notice:
    return Notice("parts.round", round=number)


def grouped(rows: Iterable[Row], *columns: str) -> dict[Any, Rows]:
    """By the values of the columns, in the order that they first come."""
    groups: dict[Any, Rows] = {}
    for row in rows:
        key = tuple(row[column] for column in columns)
        groups.setdefault(key if columns[1:] else key[0], []).append(row)
    return groups
