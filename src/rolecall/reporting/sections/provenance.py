"""The run itself: what fell short, its models, its yardsticks and its calls."""

from collections.abc import Iterator
from typing import Any

from rolecall.base.documents import Block, Cell, Paragraph, Section, Table
from rolecall.base.notices import Notice, clipped
from rolecall.reporting.figures import Row
from rolecall.reporting.privacy import public_params, roles, without_folders
from rolecall.reporting.sections.parts import Blocks, Results, Suite, grouped
from rolecall.reporting.wording import percent, spent, word

LONGEST_EXAMPLE = 300


def losses(run: Results, most: int = 60) -> Iterator[Section]:
    def line(row: Row) -> list[Any]:
        whose = row["judge"] or row["model"]
        if row["judge"] and row["model"]:
            whose = Notice("provenance.judge_on", judge=row["judge"], model=row["model"])
        lost = Notice("provenance.lost", count=row["n"], status=word("status", row["status"]))
        return [
            *[titles.get(row["suite"], row["suite"])] * several,
            *(word("stage", row["stage"]), whose),
            Cell(lost, [clipped(row["example"] or "", LONGEST_EXAMPLE)]),
        ]

    if not (rows := run.rows("losses")):
        return
    titles = {suite.name: suite.title for suite in (*run.dialogues, *run.replays)}
    several = len(titles) > 1
    columns = [Notice("provenance.suite")] * several
    columns += [Notice("provenance.stage"), Notice("provenance.whose"), Notice("provenance.status")]
    blocks: list[Block] = [Table(columns, [*map(line, rows[:most])], len(columns), "list")]
    blocks += run.rest(rows, most, "status_counts")
    if any(row["status"] == "cut off" for row in rows):
        blocks.append(Paragraph(Notice("provenance.cut_off"), "note"))
    yield Section(Notice("provenance.losses"), blocks, Notice("provenance.losses_how"))


def restarts(suite: Suite) -> Iterator[Section]:
    blocks: list[Block] = []
    for model, rows in grouped(suite("restarts"), "model").items():
        if count := sum(row["restarts"] > 0 for row in rows):
            blocks.append(Paragraph(Notice("provenance.restarted", model=model, count=count)))
        if count := sum(row["failures"] for row in rows):
            said = Notice("provenance.failed", model=model, count=count)
            blocks.append(Paragraph(said, "warning"))
    if blocks:
        yield Section(Notice("provenance.restarts"), blocks, Notice("provenance.restarts_how"))


def models(run: Results) -> Iterator[Section]:
    def line(role: str, entry: Row) -> list[Any]:
        name = run.rows.name(entry["name"])
        settings = [f"{key} {value}" for key, value in public_params(entry).items()]
        own = [key for key in ("system_prompt", "personas") if entry[key]]
        settings += [Notice("provenance.own", setting=key) for key in own]
        return [
            run.model(name) if role == "model" else name,
            Notice(f"provenance.role_{role}"),
            entry["model"] and without_folders(entry["model"]),
            Cell("", settings) if settings else None,
        ]

    columns = [Notice("provenance.name"), Notice("provenance.role"), Notice("provenance.model")]
    if lines := [line(*each) for each in roles(run.manifest.config)]:
        table = Table([*columns, Notice("provenance.settings")], lines, 4)
        how = Notice("provenance.models_how")
        yield Section(Notice("provenance.models"), [table], how, half=not lines[6:])


def yardsticks(run: Results) -> Iterator[Section]:
    def form(suite: Row) -> Notice:
        if "recorded" in suite:
            return Notice("provenance.recorded" if suite["recorded"] else "provenance.replayed")
        language, rounds, judges = (
            word("language", suite["language"]),
            suite["rounds"],
            suite["judges"],
        )
        if run.rows("kinds", suite=suite["suite"]):
            judges = len(run.manifest.config["judges"])
        return Notice("provenance.dialogue_form", language=language, rounds=rounds, judges=judges)

    columns = [
        Notice("provenance.suite"),
        Notice("provenance.fingerprint"),
        Notice("provenance.form"),
    ]
    lines = [[s.title, s.row["fingerprint"], form(s.row)] for s in (*run.dialogues, *run.replays)]
    least = percent(run.manifest.config["min_coverage"])
    versions = [f"{name} {version}" for name, version in run.manifest.versions.items()]
    blocks = [
        Table(columns, lines, 3),
        *_data_checks(run),
        Paragraph(Notice("provenance.min_coverage", share=least), "note"),
        Paragraph(Notice("common.list", items=versions), "note"),
    ]
    how = Notice("provenance.yardstick_how")
    yield Section(Notice("provenance.yardstick"), blocks, how, half=True)


def _data_checks(run: Results) -> Blocks:
    failed = run.rows("gates", passed=False)
    for check in failed:
        counts = {name: check[name] for name in ("expectation", "unexpected", "checked")}
        said = Notice("provenance.check_failed", table=check["table_name"], **counts)
        yield Paragraph(said, "alarm")
    if run.rows("gates") and not failed:
        yield Paragraph(Notice("provenance.checks_passed"), "note")


def usage(run: Results) -> Iterator[Section]:
    counts = ("calls", "reused_calls", "input_tokens", "output_tokens")
    unknown = Notice("page.unknown")
    lines = [
        [
            *(word("stage", row["stage"]), row["model"]),
            *(unknown if row[name] is None else row[name] for name in counts),
            spent([row]) if row["calls"] else None,
        ]
        for row in run.rows("usage")
    ]
    columns = [Notice("provenance.stage"), Notice("provenance.model")]
    columns += [*(Notice(f"provenance.usage_{name}") for name in counts), Notice("provenance.cost")]
    if lines:
        table = Table(columns, lines, 2)
        yield Section(Notice("provenance.usage"), [table], Notice("provenance.usage_how"))
