"""THEATRON, model by model: how many personas last, and whether they can be told apart."""

from collections.abc import Iterator
from typing import Any

from rolecall.base.documents import Block, Cell, Heading, Paragraph, Section, Table
from rolecall.base.notices import Notice
from rolecall.reporting import palette, plots
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import (
    MODEL,
    NO_DATA,
    Blocks,
    Suite,
    coverage,
    grouped,
    small_print,
)
from rolecall.reporting.wording import count_of, number, percent, word

MOST_ROWS = 200
STABILITIES = [Notice("replay.repeatable"), Notice("replay.collapsed"), Notice("replay.noisy")]


def outcomes(suite: Suite) -> Section:
    about = Notice("parts.beside", first=suite.title, second=Notice("replay_lead.unranked"))
    return Section(Notice("replay_lead.title"), [*_lasting(suite), *_stability(suite)], about)


def _lasting(suite: Suite) -> Blocks:
    colours = palette.PERSISTENCE_COLOURS
    if counts := suite("persistence_counts"):
        columns: list[Any] = [
            Cell(Notice(f"replay.outcome_{name}"), look=palette.key(colour))
            for name, colour in colours.items()
        ]
        lines = [[suite.model(row["model"]), *(row[name] for name in colours)] for row in counts]
        yield small_print(Notice("replay_lead.how"))
        yield suite.plotted(columns, lines, plots.outcomes(counts, colours))
    elif suite("stability_counts"):
        yield Paragraph(Notice("replay_lead.earlier"), "warning")


def _stability(suite: Suite) -> Blocks:
    lines: list[list[Any]] = [
        [
            suite.model(row["model"]),
            *(row[name] for name in ("repeatable", "collapsed", "noisy", "untold")),
            count_of(row["separable"], row["tested"])
            if row["tested"]
            else word("verdict", "too few to tell"),
            coverage(row["coverage"], row["enough"], count_of(row["read"], row["planned"])),
        ]
        for row in suite("stability_counts")
    ]
    lines += [[suite.model(model), NO_DATA, *[None] * 5] for model in suite.silent]
    columns = [MODEL, *STABILITIES, Notice("replay.outcome_untold")]
    yield Heading(Notice("replay_lead.stability"), 3)
    yield Table([*columns, Notice("replay_lead.separable"), Notice("parts.coverage")], lines)
    yield Paragraph(Notice("replay_lead.note"), "note")
    for row in suite("decision_coverage"):
        if broken := row["rollouts"] - row["whole_rollouts"]:
            counts = {name: row[name] for name in ("model", "rollouts", "read_in_whole", "planned")}
            yield Paragraph(Notice("replay_lead.broken", broken=broken, **counts), "warning")


def _setting(suite: Suite, row: Row) -> Cell:
    return suite.model(row["model"], row["symbol"], word("injection", row["injection"]))


def separability(suite: Suite) -> Iterator[Section]:
    if not (every := [row for row in suite("persona_separability") if row["personas"] > 1]):
        return
    rows = every[:MOST_ROWS]
    lines = [
        [
            _setting(suite, row),
            Cell(
                count_of(row["collapsed"], row["personas"]),
                tag="unsure" if row["collapsed"] else None,
            ),
            word("finding", row["finding"]),
            percent(row["dominant_share"]),
            Notice("replay.identical") if row["identical_seeds"] else number(row["action_ratio"]),
            # A ratio over a trace of rounding means nothing.
            number(row["return_ratio"] if (row["return_within"] or 0) >= 1e-12 else None),
            number(row["q_value"], ".4f"),
        ]
        for row in rows
    ]
    columns = [MODEL, Notice("replay.collapsed"), Notice("replay.personas_are")]
    columns += [
        Notice("replay.commonest"),
        Notice("replay.action_ratio"),
        Notice("replay.return_ratio"),
    ]
    ratios = [row for row in rows if row["action_ratio"] is not None]
    blocks: list[Block] = [
        *([plots.separability(ratios, suite.run.looks)] if ratios else []),
        Table([*columns, "q"], lines, 3),
        small_print(Notice("replay.apart_note")),
        *suite.run.rest(every, MOST_ROWS, "persona_separability"),
    ]
    yield Section(Notice("replay.apart"), blocks, Notice("replay.apart_how"))


def wordings(suite: Suite) -> Iterator[Section]:
    if blocks := [*_paraphrase_tests(suite), *_paraphrase_distances(suite)]:
        yield Section(Notice("replay.wording"), blocks, Notice("replay.wording_how"))


def _paraphrase_tests(suite: Suite) -> Blocks:
    if not (tests := suite("paraphrase_tests")):
        return
    reason, *others = grouped(tests, "reason")
    if reason and not others:
        yield Paragraph(Notice("parts.not_tested_because", reason=reason), "warning")
        return
    lines = [
        [
            _setting(suite, row),
            Cell(word("finding", row["finding"]), [row["reason"]], tone="words"),
            *(percent(row["between_personas"]), percent(row["between_wordings"])),
            number(row["q_value"], ".4f"),
        ]
        for row in tests[:MOST_ROWS]
    ]
    columns = [MODEL, Notice("replay.finding"), Notice("replay.between_personas")]
    yield Table([*columns, Notice("replay.between_wordings"), "q"], lines, 2)
    yield small_print(Notice("replay.wording_note"))
    yield from suite.run.rest(tests, MOST_ROWS, "paraphrase_tests")


def _paraphrase_distances(suite: Suite) -> Blocks:
    if not (rows := suite("paraphrase_control")):
        return
    kinds = ("personas", "wordings", "seeds")
    lines = [
        [
            _setting(suite, row),
            *(percent(row[f"action_between_{kind}"]) for kind in kinds),
            count_of(row["collapsed"], row["personas"]),
        ]
        for row in rows[:MOST_ROWS]
    ]
    columns = [MODEL, *(Notice(f"replay.between_{kind}") for kind in kinds)]
    yield Heading(Notice("replay.beside_seeds"), 3)
    yield Table([*columns, Notice("replay.collapsed")], lines)
    yield from suite.run.rest(rows, MOST_ROWS, "paraphrase_control")


def injections(suite: Suite) -> Iterator[Section]:
    rows = suite("injection_comparison")
    if len(grouped(rows, "injection")) < 2:
        return
    lines = [
        [
            *(suite.model(row["model"]), word("injection", row["injection"])),
            *(row[name] for name in ("repeatable", "collapsed", "noisy")),
            *(number(row[name]) for name in ("kappa", "action_ratio", "drift")),
        ]
        for row in rows
    ]
    columns = [MODEL, Notice("replay.injection"), *STABILITIES, "Kappa"]
    table = Table([*columns, Notice("charts.separability"), Notice("replay.drift")], lines, 2)
    yield Section(Notice("replay.injections"), [table], Notice("replay.injections_how"))
