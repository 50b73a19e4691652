"""Which results each reader gets, and in what order. All of them start with the first screen."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from rolecall.base.documents import Chart, Folded, Heading, Paragraph, Section
from rolecall.base.notices import Notice
from rolecall.reporting.sections import (
    characters,
    evidence,
    history,
    hunt,
    judges,
    kept_cases,
    lapses,
    logs,
    marks,
    memory,
    overview,
    personas,
    provenance,
    rounds,
    scores,
    situations,
    speed,
    traders,
    trading,
)
from rolecall.reporting.sections.changes import Changes
from rolecall.reporting.sections.parts import Blocks, Results, Suite
from rolecall.tables.reading import Rows

Result = Callable[[Suite], Iterable[Section]]

MOST_SLICES_PRINTED = 40
MOST_LOSSES_PRINTED = 12
FEWEST_VOICE_REPLIES = 30

# These rest on the judges' scores. The first ones are also printed.
PRINTED_SCORES: list[Result] = [
    scores.by_task,
    scores.by_criterion,
    scores.by_dimension,
    rounds.endurance,
    rounds.by_move,
    rounds.probes,
    rounds.first_two,
    rounds.by_round,
    rounds.false_premises,
]
MORE_SCORES: list[Result] = [
    rounds.held,
    scores.quadrant,
    scores.head_to_head,
    scores.correlations,
    personas.weakest,
]
JUDGES: list[Result] = [
    judges.planted,
    judges.leanings,
    judges.contestants,
    judges.each_alone,
    judges.against_people,
]
TRADING: list[Result] = [trading.separability, trading.wordings, trading.injections]


@dataclass(frozen=True)
class Chapter:
    """A part of the page. `key` is its address."""

    key: str
    title: str
    about: str
    sections: list[Section]


def first_screen(run: Results, changes: Changes | None = None) -> Iterator[Section]:
    """Each title is a finding, and what it is `about` names the suite."""
    yield from overview.models_by_suites(run)
    for suite in filter(characters.is_run_to_find_faults, run.dialogues):
        yield from hunt.hunt(suite, whole=changes is not None)
        own = suite("kinds")
        yield situations.findings(suite) if own else characters.characters(suite, changes)
    yield from marks.precision(run)
    yield from (overview.leaderboard(suite) for suite in run.dialogues if suite.row["judges"])
    yield from map(trading.outcomes, run.replays)


def brief(run: Results) -> Blocks:
    """The first screen where there is only text."""
    for section in first_screen(run):
        yield Heading(section.about or section.title)
        if section.about:
            yield Paragraph(section.title, "lead")
        yield from section.blocks


def summary(run: Results) -> Blocks:
    """What a finished run prints."""
    yield from brief(run)
    for suite in run.dialogues:
        sections = _arranged(suite, [kept_cases.kept_cases, memory.memory, rounds.recall])
        sections += provenance.restarts(suite)
        sections += logs.by_attribute(suite, MOST_SLICES_PRINTED)
        if not characters.is_run_to_find_faults(suite) and suite("lapse_examples"):
            sections.insert(0, characters.characters(suite))
        if any(row["replies"] >= FEWEST_VOICE_REPLIES for row in suite("voices")):
            sections += personas.voices(suite)
        sections += _arranged(suite, PRINTED_SCORES if suite.row["judges"] else [])
        sections += _arranged(suite, [logs.ratings, logs.left_out, speed.latency])
        yield from _printed(suite, sections)
        yield from judges.planted(suite)
        yield from personas.twins(suite)
    for suite in run.replays:
        yield from _printed(suite, _arranged(suite, [traders.traders, *TRADING]))
    yield from provenance.losses(run, MOST_LOSSES_PRINTED)


def from_people(run: Results) -> Iterator[Section]:
    """What an import of labels prints."""
    for suite in run.dialogues:
        yield from _arranged(suite, [judges.against_people, judges.corrected])
    yield from marks.precision(run)


def chapters(run: Results, drawn: Rows, *, settings: bool) -> Iterator[Chapter]:
    """The page after its first screen. `drawn` is the sample of rollouts that it holds.

    Without `settings`, it says nothing of how the config sets the models up.
    """
    for number, suite in enumerate(run.dialogues, 1):
        judged = suite.row["judges"]
        found: list[Result] = [lapses.lapses, memory.memory, rounds.recall, rounds.without_lapse]
        sections = _arranged(suite, [provenance.restarts, kept_cases.kept_cases])
        sections += _arranged(
            suite, [evidence.evidence, memory.memory] if suite("kinds") else found
        )
        sections += _doubted(suite, [logs.by_attribute])
        sections += _arranged(suite, [logs.ratings, logs.left_out])
        sections += _doubted(suite, [*PRINTED_SCORES, *MORE_SCORES] if judged else [])
        sections += _arranged(suite, [speed.latency, personas.voices, personas.covered])
        top = suite.scale.top
        about = Notice("page.scale", low=top // 5, high=top) if judged else ""
        yield Chapter(f"suite-{number}", suite.title, about, sections)
    for number, suite in enumerate(run.replays, 1):
        sections = _arranged(suite, [partial(traders.traders, drawn=drawn), *TRADING])
        yield Chapter(f"replay-{number}", suite.title, Notice("replay.subtitle"), sections)
    sections = [
        section
        for suite in run.dialogues
        for section in (*_doubted(suite, JUDGES), *judges.corrected(suite))
    ]
    yield Chapter("judges", Notice("judges.title"), Notice("judges.subtitle"), sections)
    sections = [each for suite in run.dialogues for each in _doubted(suite, [history.history])]
    yield Chapter("history", Notice("history.title"), Notice("history.subtitle"), sections)
    parts = (
        provenance.losses,
        *[provenance.models] * settings,
        provenance.yardsticks,
        provenance.usage,
    )
    sections = [section for part in parts for section in part(run)]
    yield Chapter("provenance", Notice("page.run"), run.manifest.run, sections)


def _arranged(suite: Suite, results: Iterable[Result]) -> list[Section]:
    return [section for result in results for section in result(suite)]


def _doubted(suite: Suite, results: Iterable[Result]) -> list[Section]:
    """A card may be read alone, so each repeats any doubt about its judges."""
    return [
        replace(each, blocks=[*suite.doubts(), *each.blocks]) for each in _arranged(suite, results)
    ]


def _printed(suite: Suite, sections: Iterable[Section]) -> Iterator[Section]:
    """Under their suite's name, and without charts and what the page keeps folded."""
    for section in sections:
        if blocks := [block for block in section.blocks if not isinstance(block, Chart | Folded)]:
            yield Section(Notice("parts.labelled", label=suite.title, text=section.title), blocks)
