"""Gathers the view: for a run's report, or for the two sides of one comparison."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest

import duckdb

from rolecall.base.documents import Block, Folded, Paragraph, Table
from rolecall.base.notices import Language, Notice
from rolecall.comparison.document import suite_document
from rolecall.comparison.edits import versions
from rolecall.comparison.gate import Comparison, SuiteComparison
from rolecall.comparison.lining_up import Options
from rolecall.comparison.sides import Side, find_side, yardsticks
from rolecall.comparison.suites import compare_suite
from rolecall.errors import InputError
from rolecall.reporting.figures import Figures
from rolecall.reporting.privacy import Privacy, roles
from rolecall.reporting.versions.choice import (
    Pair,
    every_pair,
    report_runs,
    sides_in,
    since_an_edit,
    usual_pairs,
)
from rolecall.reporting.versions.contents import Room, label, suite_contents
from rolecall.reporting.versions.diffs import prompt_diff
from rolecall.store.catalog import Json
from rolecall.store.paths import Store
from rolecall.tables.engine import add_statistics
from rolecall.tables.memory import kept_small, with_enough_memory
from rolecall.tables.reading import Rows, reading

IN_REPORT = Room(entries=20, bytes=1_800_000)
ALONE = Room(entries=1000, bytes=10_000_000)
# The verdicts in a report. One on more replies a side than this counts as that many times more.
MOST_GATES = 12
GATE_REPLIES = 2500

Suites = dict[str, list[Side]]


@dataclass(frozen=True)
class Gate:
    """A suite's verdict on two of its versions. All three go by their numbers in the view."""

    suite: int
    baseline: int
    candidate: int
    verdict: str
    sentence: Notice
    blocks: list[Block]


@dataclass(frozen=True)
class View:
    suites: Rows = field(default_factory=list)
    gates: list[Gate] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    """Earlier runs that are left out, as a table of one of them is damaged."""

    def __bool__(self) -> bool:
        return bool(self.suites or self.unreadable)

    def __add__(self, other: "View") -> "View":
        later = [replace(gate, suite=gate.suite + len(self.suites)) for gate in other.gates]
        return View(self.suites + other.suites, self.gates + later)


def report_view(store: Store, run: str, figures: Figures, language: Language) -> View:
    runs, view = report_runs(store, run, figures), View()
    # What cannot be compared, or one damaged file in an old run, must not cost a run its report.
    for suite, sides in since_an_edit(store, run).items():
        with suppress(InputError, duckdb.Error):
            manifests = [side.manifest for side in sides]
            view += _view_of(store, manifests, language, {suite: sides})
    models = figures.fetch("select distinct model from responses")
    own_view = partial(_view_of, store, runs[-1:], language) if models[1:] else View
    if not runs[1:]:
        return view + own_view()
    try:
        return view + _view_of(store, runs, language)
    except (InputError, duckdb.Error):
        return replace(view + own_view(), unreadable=[each["run"] for each in runs[:-1]])


def comparison_view(
    store: Store, result: Comparison, personas: Sequence[str], language: Language
) -> View:
    room = replace(ALONE, bytes=ALONE.bytes // len(result.suites))
    view = View()
    for number, suite in enumerate(result.suites):
        sides = [
            find_side(store, *name.split(":", 1)) for name in (suite.baseline, suite.candidate)
        ]
        with _opened(store, [side.manifest for side in sides]) as figures:
            view.suites.append(
                suite_contents(figures, language, suite.suite, sides, room, personas)
            )
            view.gates.append(_gate(figures, number, sides, (0, 1), suite))
    return view


def _view_of(
    store: Store, runs: Sequence[Json], language: Language, edited: Suites | None = None
) -> View:
    """Of the `edited` suites, or else of all that have one yardstick in these runs."""
    with _opened(store, runs) as figures:
        names = [row["suite"] for row in figures("suites", run=runs[-1]["run"])]
        found = edited or {suite: sides_in(figures, runs, suite) for suite in names}
        suites = {suite: sides for suite, sides in found.items() if sides[1:]}
        gates = list(_gates(store, figures, suites, usual_pairs if edited else every_pair))
        shares = 2 * len(names) if edited else max(len(suites), 1)
        room = replace(IN_REPORT, bytes=IN_REPORT.bytes // shares)
        own = {"since_edit": bool(edited)}
        return View(
            [suite_contents(figures, language, *each, room) | own for each in suites.items()], gates
        )


def _gates(
    store: Store, figures: Figures, suites: Suites, pairs_of: Callable[[list[Side]], list[Pair]]
) -> Iterator[Gate]:
    """What `rolecall compare A B --suite S` says, for a pair from each suite in turn."""
    db, left = figures.connection, float(MOST_GATES)
    add_statistics(db)
    query = "select suite, count(*) / count(distinct (run, model)) from responses group by suite"
    replies = dict(db.execute(query).fetchall())
    for pairs in zip_longest(*map(pairs_of, suites.values())):
        for number, (pair, (suite, sides)) in enumerate(zip(pairs, suites.items(), strict=True)):
            if pair and left > 0:
                left -= max(1, replies[suite] / GATE_REPLIES)
                result = _verdict(store, db, suite, sides[pair[0]], sides[pair[1]])
                yield _gate(figures, number, sides, pair, result)


def _verdict(
    store: Store, db: duckdb.DuckDBPyConnection, suite: str, one: Side, other: Side
) -> SuiteComparison:
    """Of these very sides, and not of their stand-ins, as only their runs are open."""
    edits = versions(store, suite, one, other, new_cards=False)
    as_given = (edits.sides.baseline.run, edits.sides.candidate.run) == (one.run, other.run)
    both = edits.sides if as_given else yardsticks(suite, one, other)
    result = with_enough_memory(db, partial(compare_suite, db, both, Options()))
    return replace(result, cards=edits.cards, warnings=[*result.warnings, *edits.changed_cases])


def _gate(
    figures: Figures, suite: int, sides: Sequence[Side], pair: Pair, result: SuiteComparison
) -> Gate:
    """The finding and what was changed, with the tables folded away."""
    # A warning may name a judge by its path.
    blocks = [
        replace(block, text=figures.message(block.text)) if isinstance(block, Paragraph) else block
        for block in suite_document(result, falls=False)
    ]
    first = next((n for n, block in enumerate(blocks) if isinstance(block, Table)), len(blocks))
    folded = [Folded(Notice("versions.figures"), blocks[first:])] if blocks[first:] else []
    shown = [*blocks[:first], *prompt_diff(sides[pair[0]], sides[pair[1]]), *folded]
    baseline, candidate = (label(figures, sides[n], sides) for n in pair)
    outcome = "improved" if result.improved and result.verdict == "pass" else result.verdict
    sentence = Notice(f"versions.sentence_{outcome}", baseline=baseline, candidate=candidate)
    return Gate(suite, *pair, result.verdict, sentence, shown)


@contextmanager
def _opened(store: Store, runs: Sequence[Json]) -> Iterator[Figures]:
    entries = [entry for run in reversed(runs) for _, entry in roles(run["config"])]
    privacy = Privacy({"models": entries, "generator": None, "judges": []}, store.root)
    with reading(store, list({run["run"]: run for run in runs})) as db, kept_small(db):
        yield Figures(db, privacy)
