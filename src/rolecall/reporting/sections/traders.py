"""THEATRON, trader by trader: whether each persona lasts, how its seeds agree, and what it did."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

from rolecall.base.documents import (
    Block,
    Cell,
    Chart,
    Choice,
    Folded,
    Heading,
    Paragraph,
    Section,
    Table,
)
from rolecall.base.notices import Notice, sentences
from rolecall.reporting import palette
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import Blocks, Suite, grouped, small_print
from rolecall.reporting.wording import between, number, percent, word
from rolecall.tables.reading import Rows

PERSONA = Notice("parts.persona")
SETTING = ("model", "symbol", "injection")
TAGS: dict[str, Literal["good", "bad", "unsure"]] = {
    "held": "good",
    "faded": "bad",
    "never_took": "bad",
    "repeatable": "good",
    "collapsed": "unsure",
    "noisy": "bad",
}


def traders(suite: Suite, drawn: Rows | None = None) -> Iterator[Section]:
    """Every setting, or only the page's sample of rollouts that is `drawn`, with their charts."""
    blocks: list[Block] = []
    if drawn is None:
        settings = grouped(suite("persona_figures"), *SETTING).values()
        options = [(_title(rows[0]), list(_figures(suite, rows))) for rows in settings]
    else:
        own = {
            number: cell
            for number, cell in enumerate(drawn)
            if cell["suite"] == suite.name and cell["model"] not in suite.silent
        }
        options = [
            (_title(cell), [*_figures(suite, cell["groups"]), *_charts(suite, cell, number)])
            for number, cell in own.items()
        ]
        count = sum(len(cell["rollouts"]) for cell in own.values())
        total = max((cell["suite_rollouts"] for cell in own.values()), default=0)
        if sum(len(cell["rollouts"]) for cell in drawn if cell["suite"] == suite.name) < total:
            blocks.append(Paragraph(Notice("replay.sample", count=count, total=total), "warning"))
            blocks.append(suite.run.query("from persona_stability"))
    if not options:
        return
    days = "select model, symbol, injection, persona, wording, seed, date, action, rationale"
    blocks += [
        Choice(f"traders-{suite.name}", Notice("replay.chooser"), options),
        Paragraph(Notice("replay.fit_note"), "note"),
        Paragraph(Notice("replay.stability_note"), "note"),
        Paragraph(Notice("replay.rationales"), "note"),
        suite.run.query(f"{days} from decisions"),
    ]
    yield Section(Notice("replay.title"), blocks, Notice("replay.how"))


def _title(row: Row) -> Notice:
    where = Notice("parts.beside", first=row["symbol"], second=word("injection", row["injection"]))
    return Notice("parts.beside", first=row["model"], second=where)


def _trader(suite: Suite, row: Row) -> Cell:
    wording = None if row["wording"] == "original" else word("wording", row["wording"])
    looks = palette.traders(each["persona"] for each in suite.run.rows("replay_personas"))
    look = looks.get(row["persona"], looks["baseline"])
    return Cell(word("trader", row["persona"]), [wording], look=look)


def _verdict(column: str, value: str | None) -> Cell | None:
    return Cell(word(column, value), tag=TAGS.get(value, "plain")) if value else None


def _figures(suite: Suite, groups: Rows) -> Blocks:
    setting = {name: groups[0][name] for name in SETTING}
    lasting = grouped(suite("persona_persistence", **setting), "persona", "wording")
    if rows := [
        row for each in groups for row in lasting.get((each["persona"], each["wording"]), [])
    ]:
        columns: list[str] = [PERSONA, Notice("replay.persistence"), Notice("replay.why")]
        columns += [Notice("replay.first_quarter"), Notice("replay.last_quarter")]
        columns += [Notice("replay.baseline"), Notice("replay.fall")]
        yield Table(columns, [_persistence(suite, row) for row in rows], 3)
    columns = [
        PERSONA,
        Notice("replay.stability"),
        Notice("replay.fit"),
        Notice("replay.commonest"),
    ]
    columns += ["Kappa", Notice("replay.drift_and_baseline"), Notice("replay.mean_return")]
    columns += [Notice("replay.seeds"), Notice("replay.from_baseline")]
    yield Table(columns, [_stability(suite, row) for row in groups], 3)
    market = number(groups[0]["buy_and_hold"], "+z.3f")
    yield Paragraph(Notice("replay.market", market=market), "note")


def _persistence(suite: Suite, row: Row) -> list[Any]:
    left_out = row["rollouts_left_out"]
    why = sentences(row["reason"], Notice("replay.left_out", count=left_out) if left_out else None)
    yardstick, change = Cell(number(row["baseline_fit"])), None
    if row["baseline_fit"] is None and row["chance_fit"] is not None:
        yardstick = Cell(number(row["chance_fit"]), [Notice("replay.chance")])
    if row["fall"] is not None:
        # As everywhere, a fall is below zero.
        fall, low, high = (
            number(-row[name], "+z.2f") for name in ("fall", "fall_high", "fall_low")
        )
        change = Cell(
            fall, small_print=[Notice("replay.fall_interval", interval=between(low, high))]
        )
    return [
        _trader(suite, row),
        _verdict("persistence", row["persistence"]),
        Cell(why, tone="words"),
        *(number(row["first_fit"]), number(row["last_fit"]), yardstick, change),
    ]


def _stability(suite: Suite, row: Row) -> list[Any]:
    def beside(own: float | None, baseline: float | None) -> str:
        return number(own) + ("" if baseline is None else f" ({number(baseline)})")

    untold = Notice("replay.few_seeds" if row["seeds"] else "replay.none_whole")
    fit = Cell(beside(row["fit"], row["baseline_fit"]), [word("measure", row["measure"])])
    drift = None if row["persona"] == "baseline" else row["baseline_js_distance"]
    commonest = Cell(word("action", row["dominant_action"]), [percent(row["dominant_share"])])
    return [
        _trader(suite, row),
        _verdict("stability", row["stability"]) or untold,
        fit if row["measure"] else None,
        commonest if row["dominant_action"] else None,
        number(row["kappa"]),
        beside(row["js_distance"], drift),
        number(row["mean_return"], "+z.3f"),
        row["seeds"],
        word("finding", row["finding"]),
    ]


def _charts(suite: Suite, cell: Row, number_: int) -> Blocks:
    """The page's script unpacks a setting's days, which as rows would be 20 times the size."""
    groups = cell["groups"]
    ends = grouped((each for each in cell["rollouts"] if each["returns"]), "persona", "wording")
    finals = [
        [
            _trader(suite, row),
            " · ".join(
                f"{each['seed']}:\N{NO-BREAK SPACE}{number(each['returns'][-1], '+z.3f')}"
                for each in ends.get((row["persona"], row["wording"]), [])
            )
            or None,
        ]
        for row in groups
    ]
    legend = [
        replace(_trader(suite, own[0]), notes=()) for own in grouped(groups, "persona").values()
    ]
    yield Heading(Notice("replay.returns"), 3)
    yield small_print(
        Notice("replay.returns_how", market=number(groups[0]["buy_and_hold"], "+z.3f"))
    )
    yield Chart("returns", {"cell": number_}, legend)
    table = Table([PERSONA, Notice("replay.by_seed")], finals, 2, "list")
    yield Folded(Notice("replay.returns_figures"), [table])
    yield Heading(Notice("replay.actions"), 3)
    yield small_print(Notice("replay.actions_how"))
    keys = [
        Cell(word("action", name), look=palette.key(colour))
        for name, colour in palette.ACTIONS.items()
    ]
    strips = [
        [_trader(suite, row), Chart("actions", {"cell": number_, "group": group})]
        for group, row in enumerate(groups)
    ]
    dates = between(cell["dates"][0], cell["dates"][-1])
    yield Table([PERSONA, Cell(dates, keys, tone="keys")], strips, 2, "list")
