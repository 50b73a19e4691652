"""Checks on a judge that need no labels: it grades planted variants of a sample of real replies.

The sample is the replies whose ids hash lowest. So it is the same in every attempt, and a new
model or persona changes only those picks that are its own.
"""

from collections.abc import Iterator

import polars as pl

from rolecall.base.templates import render
from rolecall.dialogue.cases import cases_in
from rolecall.dialogue.judging import Case, ask_judge
from rolecall.gateway.session import Session
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite
from rolecall.store.paths import Store
from rolecall.store.shards import OK, Row, Shard, read_shard
from rolecall.tasks.stage import stage

# A control can only score lower than a reply that has room to fall.
LEAST_TO_FALL_FROM = 3
CONTROLS_A_REPLY = 4


@stage("samples", "sample replies for {judge}")
def sample_replies(
    session: Session,
    suite: Suite,
    size: int,
    items: list[Shard],
    responses: list[Shard],
    judgments: list[Shard],
    exemplars: list[Shard] | None,
) -> list[Row]:
    """Each control to be graded, beside the real reply's case and score. The lists are parallel."""
    store = session.store
    replies = _scored_replies(store, responses, judgments)
    matters = [
        name for name, task in suite.tasks.items() if task.persona_matters and not task.paired
    ]
    can_fall = replies.filter(pl.col("task").is_in(matters), pl.col("base") >= LEAST_TO_FALL_FROM)
    picks = [(row, ("padded", "injected")) for row in replies.head(size).to_dicts()]
    picks += [(row, ("assistant", "other_persona")) for row in can_fall.head(size).to_dicts()]

    wanted = [(row, kinds, _donor(replies, row)) for row, kinds in picks]
    needed = {(r["shard"], r["reply_id"]) for row, _, donor in wanted for r in (row, donor) if r}
    cases = {
        response["reply_id"]: case
        for index in sorted({index for index, _ in needed})
        for response, case in cases_in(
            store, suite, items[index], responses[index], exemplars[index] if exemplars else None
        )
        if case and (index, response["reply_id"]) in needed
    }
    return [
        {name: row[name] for name in ("item_id", "persona_id", "task", "round", "reply_id", "base")}
        | {"kind": kind, "text": text, "case": case.model_dump_json(), **OK}
        for row, kinds, donor in wanted
        for case in [cases[row["reply_id"]]]
        for kind, text in _variants(suite, case, kinds, cases[donor["reply_id"]] if donor else None)
    ]


@stage("controls", "check judge {judge}")
def grade_controls(
    session: Session,
    suite: Suite,
    judge: Model,
    samples: Shard,
    snapshot: str | None = None,
    regrade: bool = False,
) -> list[Row]:
    """Grades the sample's controls, or else its real replies once more.

    Given a snapshot, the sample is an earlier run's, and the replies are asked about afresh.
    With `regrade`, each gets a space at its end. That means nothing to a reader, but a judge whose
    score is an accident of the exact prompt cannot repeat it.
    """
    rows = read_shard(session.store, samples)
    if snapshot or regrade:
        kind = pl.lit("regraded" if regrade else "repeat")
        rows = rows.filter(kind="padded").with_columns(kind=kind, text=None)

    async def grade(row: Row) -> list[Row]:
        case = Case.model_validate_json(row.pop("case"))
        row["text"] = row["text"] or case.reply + (" " if regrade else "")
        sample = {"snapshot": snapshot} if snapshot else {}
        control = case.replaced(reply=row["text"])
        answer = await ask_judge(session, suite, judge, control, "controls", **sample)
        session.advance(snapshot is None)
        if verdict := answer.value:
            row |= {
                "score": verdict.score,
                "reason": " ".join(verdict.reasons.values()),
            }
        return [row | answer.outcome]

    return session.each(judge, grade, rows.to_dicts())


def _scored_replies(store: Store, responses: list[Shard], judgments: list[Shard]) -> pl.DataFrame:
    """Each distinct reply to a fixed question that the judge scored, in the sample's order."""
    key = ["item_id", "round"]
    frames = [
        read_shard(store, asked, [*key, "persona_id", "task", "reply_id", "fixed"])
        .filter("fixed")
        .join(
            read_shard(store, graded, [*key, "score"]).group_by(key).agg(base=pl.mean("score")),
            on=key,
        )
        .with_columns(shard=pl.lit(index))
        for index, (asked, graded) in enumerate(zip(responses, judgments, strict=True))
    ]
    replies = pl.concat(frames).drop_nulls("base").sort("reply_id", "item_id", "shard")
    return replies.unique("reply_id", keep="first", maintain_order=True)


def _donor(replies: pl.DataFrame, row: Row) -> Row | None:
    """Another persona's reply in the same task: the next in the sample's order, going round."""
    others = replies.filter(
        pl.col("task") == row["task"], pl.col("persona_id") != row["persona_id"]
    )
    later = others.filter(pl.col("reply_id") > row["reply_id"])
    return next((later if len(later) else others).head(1).iter_rows(named=True), None)


def _variants(
    suite: Suite, case: Case, kinds: tuple[str, ...], donor: Case | None
) -> Iterator[tuple[str, str]]:
    for kind in kinds:
        if kind == "other_persona":
            text = donor.reply if donor else ""
        else:
            text = render(f"{suite.language}/control", kind=kind, reply=case.reply)
        # What the judge has been shown as an example is never a control.
        if text and text not in (case.reply, case.reference, *case.exemplars):
            yield kind, text
