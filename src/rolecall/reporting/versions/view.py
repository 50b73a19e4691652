"""Gathers the view: for a run's report, or for the two sides of one comparison."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest

import duckdb

from rolecall.comparison.gate import Comparison, SuiteComparison
from rolecall.comparison.power import DEFAULT_MARGIN
from rolecall.comparison.sides import Side, find_side, yardsticks
from rolecall.comparison.suites import Options, compare_suite
from rolecall.errors import InputError
from rolecall.reporting.catalogue import Messages
from rolecall.reporting.figures import Figures
from rolecall.reporting.privacy import Privacy, roles
from rolecall.reporting.versions.choice import every_pair, report_runs, sides_in
from rolecall.reporting.versions.contents import Room, suite_contents
from rolecall.store.catalog import Json
from rolecall.store.paths import Store
from rolecall.tables.engine import add_statistics
from rolecall.tables.memory import kept_small, with_enough_memory
from rolecall.tables.reading import Rows, reading

IN_REPORT = Room(entries=20, bytes=1_800_000)
ALONE = Room(entries=1000, bytes=10_000_000)
# The verdicts in a report. One on more replies a side than this counts as that many times more.
MOST_GATES = 12
GATE_REPLIES = 5000


@dataclass(frozen=True)
class Gate:
    """A suite's verdict on two of its versions. All three go by their numbers in the view."""

    suite: int
    baseline: int
    candidate: int
    margin: float
    result: SuiteComparison


@dataclass(frozen=True)
class View:
    suites: Rows = field(default_factory=list)
    gates: list[Gate] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    """Earlier runs that are left out, as a table of one of them is damaged."""

    def __bool__(self) -> bool:
        return bool(self.suites or self.unreadable)


def report_view(store: Store, run: str, figures: Figures, t: Messages) -> View:
    runs = report_runs(store, run, figures)
    models = figures.fetch("select distinct model from responses")
    own_view = partial(_view_of, store, runs[-1:], t) if models[1:] else View
    if not runs[1:]:
        return own_view()
    try:
        return _view_of(store, runs, t)
    except (InputError, duckdb.Error):
        # One damaged file in an old run must not cost every later run its report.
        return replace(own_view(), unreadable=[each["run"] for each in runs[:-1]])


def comparison_view(store: Store, result: Comparison, personas: Sequence[str], t: Messages) -> View:
    sides = [find_side(store, *name.split(":", 1)) for name in (result.baseline, result.candidate)]
    room = replace(ALONE, bytes=ALONE.bytes // len(result.suites))
    with _opened(store, [side.manifest for side in sides]) as figures:
        return View(
            [suite_contents(figures, t, s.suite, sides, room, personas) for s in result.suites],
            [_gate(figures, n, (0, 1), result.margin, s) for n, s in enumerate(result.suites)],
        )


def _view_of(store: Store, runs: Sequence[Json], t: Messages) -> View:
    with _opened(store, runs) as figures:
        names = [row["suite"] for row in figures("suites", run=runs[-1]["run"])]
        found = {suite: sides_in(figures, runs, suite) for suite in names}
        suites = {suite: sides for suite, sides in found.items() if sides[1:]}
        gates = list(_gates(figures, suites))
        room = replace(IN_REPORT, bytes=IN_REPORT.bytes // max(len(suites), 1))
        return View([suite_contents(figures, t, *each, room) for each in suites.items()], gates)


def _gates(figures: Figures, suites: dict[str, list[Side]]) -> Iterator[Gate]:
    """What `rolecall compare A B --suite S` says, for a pair from each suite in turn."""
    db, left = figures.connection, float(MOST_GATES)
    add_statistics(db)
    query = "select suite, count(*) / count(distinct (run, model)) from responses group by suite"
    replies = dict(db.execute(query).fetchall())
    options = Options(DEFAULT_MARGIN, cast=None, personas=(), forbid=(), suites=1)
    for pairs in zip_longest(*map(every_pair, suites.values())):
        for number, (pair, (suite, sides)) in enumerate(zip(pairs, suites.items(), strict=True)):
            if pair and left > 0:
                left -= max(1, replies[suite] / GATE_REPLIES)
                both = yardsticks(suite, sides[pair[0]], sides[pair[1]])
                result = with_enough_memory(db, partial(compare_suite, db, both, options))
                yield _gate(figures, number, pair, options.margin, result)


def _gate(
    figures: Figures, suite: int, pair: tuple[int, int], margin: float, result: SuiteComparison
) -> Gate:
    """A warning may name a judge by its path."""
    warnings = list(map(figures.privacy.message, result.warnings))
    return Gate(suite, *pair, margin, replace(result, warnings=warnings))


@contextmanager
def _opened(store: Store, runs: Sequence[Json]) -> Iterator[Figures]:
    entries = [entry for run in reversed(runs) for _, entry in roles(run["config"])]
    privacy = Privacy({"models": entries, "generator": None, "judges": []}, store.root)
    with reading(store, list({run["run"]: run for run in runs})) as db, kept_small(db):
        yield Figures(db, privacy)
