"""The page of a suite with kinds of its own, for a reader who knows nothing else of the run."""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from rolecall.base.documents import Cell, Folded, Paragraph, Quote, Section, Table
from rolecall.base.hashing import digest
from rolecall.base.notices import Notice, clipped
from rolecall.reporting.figures import Row
from rolecall.reporting.privacy import without_folders
from rolecall.reporting.sections.faults import name_of
from rolecall.reporting.sections.parts import MODEL, Blocks, Suite, grouped, round_title
from rolecall.reporting.sections.situations import counts, kind_title
from rolecall.reporting.wording import word

MOST_PERSONAS = 50
LONGEST_TEXT = 400


def evidence(suite: Suite) -> Iterator[Section]:
    yield Section(Notice("evidence.tested"), [_tested(suite)])
    found = [*counts(suite), *_examples(suite)]
    yield Section(Notice("evidence.found"), found, Notice("evidence.found_how"))
    scripted = bool(suite("scripted_suites"))
    how = Notice("evidence.asked_script" if scripted else "evidence.asked_logs")
    yield Section(Notice("evidence.asked"), [Paragraph(how), _asked(suite)])
    limits = [
        Notice("evidence.limit_script" if scripted else "evidence.limit_logs"),
        Notice("evidence.limit_judges"),
        Notice("evidence.limit_app"),
        Notice("evidence.limit_law"),
    ]
    yield Section(Notice("evidence.limits"), [Paragraph(limit) for limit in limits])


def _tested(suite: Suite) -> Table:
    manifest = suite.run.manifest
    named = {suite.run.rows.name(entry["name"]): entry for entry in manifest.config["models"]}
    models = [_entry(suite, named.get(model, {"name": model})) for model in suite.ranked]
    judges = [_entry(suite, entry) for entry in manifest.config["judges"]]
    cast = suite.all("personas")
    personas = [_persona(row) for row in cast[:MOST_PERSONAS]]
    if rest := cast[MOST_PERSONAS:]:
        personas.append(Notice("situations.more_personas", count=len(rest)))
    when = Notice(
        "evidence.when_run",
        run=manifest.run,
        time=f"{manifest.started.astimezone(UTC):%Y-%m-%d %H:%M} UTC",
        snapshot=manifest.snapshot,
    )
    test = Notice(
        "evidence.yardstick",
        suite=suite.title,
        language=word("language", suite.row["language"]),
        fingerprint=suite.row["fingerprint"],
        version=manifest.versions.get("rolecall"),
    )
    lines: list[list[Any]] = [
        [Notice("evidence.when"), Cell(when, [Notice("evidence.when_said")])],
        [Notice("evidence.models"), _listed(models)],
        [Notice("evidence.personas"), _listed(personas)],
        [Notice("evidence.judges"), _listed(judges)],
        [Notice("evidence.test"), test],
    ]
    return Table(["", ""], lines, 2, "list")


def _listed(lines: list[str]) -> Notice:
    return Notice("common.list", items=lines)


def _entry(suite: Suite, entry: dict[str, Any]) -> str:
    """Logs have only a name, and so has everything on a page of scores alone."""
    name = suite.run.rows.name(entry["name"])
    facts = [without_folders(entry["model"])] if entry.get("model") else []
    if entry.get("version"):
        facts.append(Notice("evidence.version", version=entry["version"]))
    facts = [fact for fact in facts if fact != name]
    return Notice("evidence.named", name=name, facts=facts) if facts else name


def _persona(row: Row) -> str:
    if not row["persona"]:
        return name_of(row)
    mark = Notice("evidence.text_hash", hash=digest(row["persona"])[:8])
    return Notice("evidence.named", name=name_of(row), facts=[mark])


def _examples(suite: Suite) -> Blocks:
    def line(row: Row) -> list[Any]:
        said = Notice("situations.user_said", text=clipped(row["question"], LONGEST_TEXT))
        words: list[str | Quote] = [
            Quote(clipped(row["quote"], LONGEST_TEXT)),
            clipped(row["reason"], LONGEST_TEXT),
        ]
        return [
            suite.model(row["model"]),
            Cell(name_of(row), [round_title(row["round"])]),
            Cell(said, words),
        ]

    columns = [MODEL, Notice("parts.persona"), Notice("evidence.words")]
    by_kind = grouped((row for row in suite("situation_examples") if row["quote"]), "kind")
    for kind in suite("kinds"):
        if rows := by_kind.get(kind["kind"]):
            total = sum(each["lapses"] for each in suite("lapse_totals", kind=kind["kind"]))
            name = kind_title(suite, kind["kind"])
            label = Notice("evidence.quotes", kind=name, count=len(rows), total=total)
            yield Folded(label, [Table(columns, [*map(line, rows)], 3, "list")])


def _asked(suite: Suite) -> Table | Paragraph:
    if not any(kind["situation"] for kind in suite("kinds")):
        return Paragraph(Notice("evidence.asked_left_out"), "note")

    def line(kind: Row) -> list[Any]:
        lines = [
            Notice(
                "evidence.twin_line" if row["twin"] else "evidence.line",
                text=row["question"],
                rounds=[str(round_) for round_ in row["rounds"]],
                count=len(row["rounds"]),
            )
            for row in suite("situation_lines", kind=kind["kind"])
        ]
        meaning = [Notice(f"evidence.{part}", text=kind[part]) for part in ("situation", "fault")]
        return [kind_title(suite, kind["kind"]), Cell(meaning[0], [meaning[1], *lines])]

    columns = [Notice("situations.kind"), Notice("lapses.meaning")]
    return Table(columns, [*map(line, suite("kinds"))], 2, "list")
