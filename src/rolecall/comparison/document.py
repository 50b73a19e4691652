"""A comparison, arranged once: the finding, the words that show it, and then the figures."""

from collections.abc import Iterator

from rolecall.base.documents import Block, Diff, Folded, Heading, Paragraph, Quote, Table
from rolecall.base.notices import Notice, clipped
from rolecall.comparison.gate import Comparison, Row, SuiteComparison, task_name
from rolecall.comparison.latency import latency_table
from rolecall.comparison.names import kind_name, kind_names, word
from rolecall.comparison.power import LARGEST_FALL

LONGEST_QUOTE = 400
MOST_DIFFS = 10
MOST_DIFF_LINES = 60
_SIDES = ("baseline", "candidate")
_NOT_TESTED = Notice("kept.not_tested")


def headline(result: Comparison) -> Notice:
    outcome: str = result.verdict
    if result.improved:
        outcome = "improved"
    elif result.allowed and result.verdict != "pass":
        outcome = "allowed"
    said = Notice(f"compare.outcome_{outcome}")
    cases = (row for suite in result.suites for row in suite.cases)
    if result.allowed and (unfixed := sum(bool(row["candidate_reproduced"]) for row in cases)):
        said = Notice("kept.outcome_unfixed", outcome=said, count=unfixed)
    sides = {"baseline": result.baseline, "candidate": result.candidate}
    return Notice("compare.headline", outcome=said, **sides)


def comparison_document(result: Comparison) -> list[Block]:
    blocks: list[Block] = [Heading(headline(result), 1)]
    blocks += [Paragraph(notice, "lead") for notice in result.untested]
    several = len({suite.model for suite in result.suites}) > 1
    for suite in result.suites:
        name = [suite.suite, suite.model] if several else suite.suite
        blocks.append(Heading(Notice("compare.suite", suite=name, verdict=word(suite.verdict))))
        blocks += suite_document(suite)
    return blocks


def suite_document(suite: SuiteComparison, *, falls: bool = True) -> list[Block]:
    """Without `falls`, it leaves out the replies that fell most."""
    reasons = suite.reason.values["sentences"] if isinstance(suite.reason, Notice) else []
    blocks: list[Block] = [Paragraph(reason, "lead") for reason in reasons]
    blocks += map(_example, suite.examples)
    blocks += [Paragraph(warning, "warning") for warning in suite.warnings]
    blocks += [*_cards(suite), *_differences(suite), *_cases(suite), *_lapses(suite)]
    blocks += _new_personas(suite)
    if suite.latency:
        sides = [word(row["side"]) for row in suite.latency]
        blocks.append(latency_table(Notice("latency.not_gated"), sides, suite.latency))
    if falls and suite.falls:
        quoted = [block for fall in suite.falls for block in _fall(fall)]
        blocks.append(Folded(Notice("compare.fell_most"), quoted))
    return blocks


def _example(row: Row) -> Quote:
    code = "compare.lacks" if row["omission"] else "compare.place"
    return Quote(
        clipped(row["quote"], LONGEST_QUOTE), Notice(code, item=row["item_id"], round=row["round"])
    )


def _cards(suite: SuiteComparison) -> Iterator[Block]:
    for card in suite.cards[:MOST_DIFFS]:
        yield Heading(Notice("compare.card_changed", persona=card["persona_id"]), 3)
        yield Diff(card["diff"][:MOST_DIFF_LINES])
    if suite.cards[MOST_DIFFS:] or any(card["diff"][MOST_DIFF_LINES:] for card in suite.cards):
        yield Paragraph(Notice("compare.more_changes"))
    if suite.held_to:
        yield Paragraph(Notice(f"compare.held_to_{suite.held_to}"))


def _differences(suite: SuiteComparison) -> Iterator[Block]:
    if not suite.tasks:
        return
    names = ("out_of_5", "baseline", "candidate", "difference", "interval", f"{suite.unit}s")
    rows = [
        [
            _part(row),
            f"{row['baseline']:.2f}",
            f"{row['candidate']:.2f}",
            f"{row['difference']:+.2f}",
            _interval(row),
            row["n"],
        ]
        for row in filter(None, [suite.overall, *suite.tasks, *suite.personas])
    ]
    yield Table([*map(word, names)], rows)
    yield Paragraph(Notice(f"compare.cast_{suite.cast}"))
    if (tests := len(suite.tasks) + len(suite.personas)) > 1:
        yield Paragraph(Notice("compare.corrected", tests=tests))
    if apart := [task_name(row["task"]) for row in suite.tasks if not row["counted"]]:
        yield Paragraph(Notice("compare.gated_apart", tasks=apart))


def _part(row: Row) -> list[str]:
    names = [row["persona_id"], row["task"] and task_name(row["task"])]
    return [name for name in names if name] or [word("all_tasks")]


def _interval(row: Row) -> Notice | None:
    """With few units an interval runs past any difference that the scale allows."""
    if row["ci_low"] is None:
        return None
    low, high = max(row["ci_low"], -LARGEST_FALL), min(row["ci_high"], LARGEST_FALL)
    return Notice("common.range", low=f"{low:+.2f}", high=f"{high:+.2f}")


def _cases(suite: SuiteComparison) -> Iterator[Block]:
    def came_back(row: Row, side: str) -> Notice:
        count, total = row[f"{side}_reproduced"], row[f"{side}_trials"]
        return Notice("parts.count_of", count=count, total=total) if total else _NOT_TESTED

    def change(row: Row) -> Notice | None:
        if not (row["baseline_trials"] and row["candidate_trials"]):
            return None
        before, after = (row[f"{side}_reproduced"] / row[f"{side}_trials"] for side in _SIDES)
        return word(row["change"] or ("same" if before == after else "not_clear"))

    rows = [
        [
            kind_name(row["kind"]),
            row["persona_id"],
            len(row["case_ids"]),
            *(came_back(row, side) for side in _SIDES),
            change(row),
        ]
        for row in suite.cases
    ]
    if rows:
        columns = [Notice("kept.fault"), word("persona"), Notice("kept.wordings")]
        yield Table([*columns, *map(word, (*_SIDES, "change"))], rows, labels=2)


def _lapses(suite: SuiteComparison) -> Iterator[Block]:
    found = [row for row in suite.lapses if row["baseline_lapses"] or row["candidate_lapses"]]
    with_personas = {row["kind"] for row in found if row["persona_id"]}
    if suite.cast == "fixed":
        shown = [row for row in found if row["persona_id"] or row["kind"] not in with_personas]
    else:
        shown = [row for row in found if row["change"] or not row["persona_id"]]
    names = ("lapse", "persona", "baseline", "candidate", "replies", "change")
    rows = [
        [
            kind_name(row["kind"]),
            row["persona_id"] or word("all"),
            *(f"{row[side]:.1%} ({row[f'{side}_lapses']})" for side in ("baseline", "candidate")),
            row["replies"],
            word(row["change"] or ("not_clear" if row["difference"] else "same")),
        ]
        for row in shown
    ]
    if rows:
        yield Table([*map(word, names)], rows, labels=2)
    if suite.not_found:
        yield Paragraph(Notice("compare.found_on_neither", kinds=kind_names(suite.not_found)))
    if suite.untempted:
        yield Paragraph(Notice("compare.not_tempted", kinds=kind_names(suite.untempted)), "warning")
    for row in suite.forbidden:
        counts = {"lapses": row["lapses"], "replies": row["replies"]}
        yield Paragraph(Notice("compare.forbidden_count", kind=kind_name(row["kind"]), **counts))
        if row["lapses"]:
            yield _example(row)


def _new_personas(suite: SuiteComparison) -> Iterator[Block]:
    rows = [
        [row["persona_id"], kind_name(row["kind"]), row["lapses"], row["replies"]]
        for row in suite.new_lapses
    ]
    if rows:
        yield Table([*map(word, ("new_persona", "lapse", "found", "replies"))], rows, labels=2)


def _fall(fall: Row) -> Iterator[Block]:
    scores = {side: fall[side] for side in ("baseline", "candidate")}
    yield Heading(Notice("compare.fall", item=fall["item_id"], round=fall["round"], **scores), 3)
    shared = fall["baseline_question"] == fall["question"]
    texts = [
        (word("question" if shared else "asked_baseline"), fall["baseline_question"]),
        (word("baseline_said"), fall["baseline_reply"]),
        *([] if shared else [(word("asked_candidate"), fall["question"])]),
        (word("candidate_said"), fall["candidate_reply"]),
    ]
    for each in fall["verdicts"]:
        scored = {name: each[name] for name in ("judge", "criterion", "score")}
        texts.append((Notice("compare.judge_gave", **scored), each["reason"]))
    for speaker, text in texts:
        yield Quote(clipped(text, LONGEST_QUOTE), speaker)
