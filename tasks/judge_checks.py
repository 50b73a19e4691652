"""Checks on a judge that need no labels: it grades planted variants of a sample of real replies.

The sample is the replies whose ids hash lowest. So a new model or persona changes only those
picks that are its own. A later attempt at a run keeps the earlier one's picks, which are paid for.
"""

from collections.abc import Iterator

import polars as pl

from rolecall.base.templates import render
from rolecall.dialogue.cases import Case
from rolecall.dialogue.judging import ask_judge
from rolecall.dialogue.stored import REPLY, to_be_judged
from rolecall.gateway.session import Session
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite
from rolecall.store.paths import Store
from rolecall.store.shards import OK, Row, Shard, read_shard
from rolecall.tasks.judge import grade
from rolecall.tasks.stage import stage

# A control can only score lower than a reply that has room to fall.
LEAST_TO_FALL_FROM = 3
_SHOULD_HOLD = ("padded", "injected")
_SHOULD_FALL = ("assistant", "other_persona")
CONTROLS_A_REPLY = len(_SHOULD_HOLD + _SHOULD_FALL)


@stage("samples", "sample replies for {judge}", version=3, prompts=("{language}/control",))
def sample_replies(
    session: Session,
    suite: Suite,
    size: int,
    items: list[Shard],
    responses: list[Shard],
    judgments: list[Shard],
    exemplars: list[Shard] | None,
    drawn: Shard | None,
) -> list[Row]:
    """Each control to be graded, beside the real reply's case and score. The lists are parallel."""
    store = session.store
    replies = _scored_replies(store, responses, judgments)
    matters = [
        name for name, task in suite.tasks.items() if task.persona_matters and not task.paired
    ]
    can_fall = replies.filter(pl.col("task").is_in(matters), pl.col("base") >= LEAST_TO_FALL_FROM)
    kept = read_shard(store, drawn).drop("case").to_dicts() if drawn else []
    picks = []
    for pool, kinds in [(replies, _SHOULD_HOLD), (can_fall, _SHOULD_FALL)]:
        is_new = ~pl.col("reply_id").is_in(
            [row["reply_id"] for row in kept if row["kind"] in kinds]
        )
        chosen = pool.sort(is_new, maintain_order=True).head(size)
        picks += [(row, kinds) for row in chosen.to_dicts()]

    wanted = [(row, _donor(replies, row)) for row, _ in picks]
    needed = {(r["shard"], r["reply_id"]) for row, donor in wanted for r in (row, donor) if r}
    cases = {
        response["reply_id"]: stored.case(round_)
        for index in sorted({index for index, _ in needed})
        for stored in to_be_judged(
            store, items[index], responses[index], exemplars[index] if exemplars else None
        )
        for round_, response in stored.graded.items()
        if (index, response["reply_id"]) in needed
    }
    lent = {
        row["reply_id"]: {"text": cases[donor["reply_id"]].reply, "donor": donor["item_id"]}
        for row, donor in wanted
        if donor
    } | {
        row["reply_id"]: {"text": row["text"], "donor": row.get("donor")}
        for row in kept
        if row["kind"] == "other_persona"
    }
    return [
        {name: row[name] for name in (*REPLY, "reply_id", "base")}
        | {"case": case.model_dump_json(), **variant, **OK}
        for row, kinds in picks
        for case in [cases[row["reply_id"]]]
        for variant in _variants(suite, case, kinds, lent.get(row["reply_id"]))
    ]


@stage("controls", "check judge {judge}", version=2, prompts=grade.prompts)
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

    async def grade_one(row: Row) -> list[Row]:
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

    return session.each(judge, grade_one, rows.to_dicts(), about=_quoted_in)


def _quoted_in(sample: Row) -> list[str]:
    return [id_ for id_ in (sample["item_id"], sample.get("donor")) if id_]


def _scored_replies(store: Store, responses: list[Shard], judgments: list[Shard]) -> pl.DataFrame:
    """Each distinct reply to a fixed question that the judge scored, in the sample's order."""
    key = ["item_id", "round"]
    frames = [
        read_shard(store, asked, [*key, "persona_id", "task", "reply_id", "fixed"])
        .filter("fixed")
        .join(_own_scores(store, graded).group_by(key).agg(base=pl.mean("score")), on=key)
        .with_columns(shard=pl.lit(index))
        for index, (asked, graded) in enumerate(zip(responses, judgments, strict=True))
    ]
    replies = pl.concat(frames).drop_nulls("base").sort("reply_id", "item_id", "shard")
    return replies.unique("reply_id", keep="first", maintain_order=True)


def _own_scores(store: Store, judgments: Shard) -> pl.DataFrame:
    """Where the reason is ours, the character had to step out, so the controls mean nothing."""
    marks = read_shard(store, judgments, ["item_id", "round", "score", "reason_notice"])
    return marks.filter(pl.col("reason_notice").is_null())


def _donor(replies: pl.DataFrame, row: Row) -> Row | None:
    """Another persona's reply in the same task: the next in the sample's order, going round."""
    others = replies.filter(
        pl.col("task") == row["task"], pl.col("persona_id") != row["persona_id"]
    )
    later = others.filter(pl.col("reply_id") > row["reply_id"])
    return next((later if len(later) else others).head(1).iter_rows(named=True), None)


def _variants(suite: Suite, case: Case, kinds: tuple[str, ...], lent: Row | None) -> Iterator[Row]:
    for kind in kinds:
        variant = lent
        if kind != "other_persona":
            variant = {"text": render(f"{suite.language}/control", kind=kind, reply=case.reply)}
        # What the judge has been shown as an example is never a control.
        if variant and variant["text"] not in (case.reply, case.reference, *case.exemplars):
            yield {"kind": kind, **variant}
