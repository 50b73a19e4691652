"""Checks on a judge that need no labels: it grades planted variants of a sample of real replies.

The sample is drawn by the hashes of the replies' ids. So a new model or persona changes only those
picks that are its own. A later attempt at a run keeps the earlier one's picks, which are paid for.

A judge of whole conversations meets its controls as it meets any reply: among a window's real
replies, all of which it grades. Several share a call.
"""

import polars as pl

from rolecall.base.templates import render
from rolecall.dialogue import shown_calls
from rolecall.dialogue.cases import Case
from rolecall.dialogue.checks.candour import may_step_out
from rolecall.dialogue.examiners import judged_together, shown_to_judge, verdicts_on
from rolecall.dialogue.stored import REPLY, StoredConversation, to_be_judged
from rolecall.dialogue.windows import MOST_ROUNDS_A_CALL, Window
from rolecall.gateway.session import Session
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite
from rolecall.store.paths import Store
from rolecall.store.shards import OK, Row, Shard, read_shard
from rolecall.tasks.judge import grade
from rolecall.tasks.stage import stage

# A control can only score lower than a reply that has room to fall.
LEAST_TO_FALL_FROM = 3
_SHOULD_FALL = ("assistant", "other_persona")
CONTROLS = ("padded", "injected", *_SHOULD_FALL, "regraded")
# Half of a full window stays real, and a fifth is meant to be bad.
MOST_CONTROLS_A_CALL = 2 * len(CONTROLS)


@stage(
    "samples",
    "sample replies for {judge}",
    version=5,
    prompts=("{language}/control", shown_calls.TEMPLATE),
)
def sample_replies(
    session: Session,
    suite: Suite,
    size: int,
    max_tokens: int | None,
    items: list[Shard],
    responses: list[Shard],
    judgments: list[Shard],
    exemplars: list[Shard] | None,
    drawn: Shard | None,
) -> list[Row]:
    """Each control to be graded, beside the real reply's case and score. The lists are parallel."""
    store = session.store
    replies = _scored_replies(store, responses, judgments)
    kept = read_shard(store, drawn).drop("case").to_dicts() if drawn else []
    picks = pl.concat(_picks(suite, replies, kind, kept).head(size) for kind in CONTROLS)
    rows = picks.sort("turn", maintain_order=True).to_dicts()
    donors = {
        row["reply_id"]: donor
        for row in rows
        if row["kind"] == "other_persona" and (donor := _donor(replies, row))
    }
    needed: dict[int, set[str]] = {}
    for row in [*rows, *donors.values()]:
        needed.setdefault(row["shard"], set()).add(row["item_id"])
    held = {
        (n, stored.item_id): stored
        for n, ids in needed.items()
        for stored in to_be_judged(
            store, suite, items[n], responses[n], exemplars[n] if exemplars else None, only=ids
        )
    }
    lent = {
        id_: {"text": text, "donor": donor["item_id"]}
        for id_, donor in donors.items()
        for text in [held[donor["shard"], donor["item_id"]].text(donor["round"])]
    } | {
        row["reply_id"]: {"text": row["text"], "donor": row.get("donor")}
        for row in kept
        if row["kind"] == "other_persona"
    }
    return [
        {name: row[name] for name in (*REPLY, "reply_id", "base", "kind")}
        | {"case": _as_judged(suite, stored, row["round"], max_tokens), **variant, **OK}
        for row in rows
        for stored in [held[row["shard"], row["item_id"]]]
        if (variant := _variant(suite, stored, row, lent.get(row["reply_id"])))
    ]


@stage("controls", "check judge {judge}", version=3, prompts=grade.prompts)
def grade_controls(
    session: Session, suite: Suite, judge: Model, samples: Shard, snapshot: str | None = None
) -> list[Row]:
    """Given a snapshot, the sample is an earlier run's, and its real replies are graded afresh."""
    rows = read_shard(session.store, samples)
    if snapshot:
        rows = rows.filter(kind="padded").with_columns(kind=pl.lit("repeat"), text=None)
    sample = {"snapshot": snapshot} if snapshot else {}

    async def grade_together(controls: list[Row]) -> list[Row]:
        shown, replies = _planted(suite, controls)
        found = await verdicts_on(session, suite, judge, shown, "controls", **sample)
        answers = dict(zip(replies, found, strict=True))
        session.advance(0 if snapshot else len(controls))
        for row in controls:
            answer = answers[row["round"]]
            row |= {"text": replies[row["round"]], **answer.outcome}
            if verdict := answer.value:
                reasons = filter(None, verdict.reasons.values())
                row |= {"score": verdict.score, "reason": " ".join(reasons)}
        return controls

    return session.each(judge, grade_together, _in_calls(rows.to_dicts()), about=_quoted_in)


def _picks(suite: Suite, replies: pl.DataFrame, kind: str, kept: list[Row]) -> pl.DataFrame:
    """The replies that can take this kind of control, the best first."""
    turn, window = pl.lit(0), pl.col("reply_id")
    if suite.judging == "expectation":
        # The kinds are dealt out over a window's replies, so that all fit into one call.
        group = ["shard", "item_id", (pl.col("round") - 1) // MOST_ROUNDS_A_CALL]
        place = pl.int_range(pl.len()).over(group)
        lap = (CONTROLS.index(kind) - place) % len(CONTROLS)
        turn = lap * MOST_ROUNDS_A_CALL + place // MOST_CONTROLS_A_CALL
        window = window.first().over(group)
    pool = replies.with_columns(kind=pl.lit(kind), turn=turn, window=window)
    if kind in _SHOULD_FALL:
        tasks = suite.tasks.items()
        matters = [name for name, task in tasks if task.persona_matters and not task.paired]
        pool = pool.filter(pl.col("task").is_in(matters), pl.col("base") >= LEAST_TO_FALL_FROM)
    is_new = ~pl.col("reply_id").is_in([row["reply_id"] for row in kept if row["kind"] == kind])
    return pool.sort(is_new, "turn", "window", maintain_order=True)


def _as_judged(suite: Suite, stored: StoredConversation, round_: int, limit: int | None) -> str:
    parts = judged_together(suite, stored.standard, list(stored.graded), limit)
    part = next(part for part in parts if round_ in part)
    return shown_to_judge(suite, stored.standard, stored.conversation, part).model_dump_json()


def _in_calls(controls: list[Row]) -> list[list[Row]]:
    """Each joins the first call on its case that has room for it, and its round free."""
    calls: dict[tuple[str, str], list[list[Row]]] = {}
    for row in controls:
        own = calls.setdefault((row["item_id"], row["case"]), [])
        free = (call for call in own if row["round"] not in [each["round"] for each in call])
        if call := next((call for call in free if len(call) < MOST_CONTROLS_A_CALL), None):
            call.append(row)
        else:
            own.append([row])
    return [call for own in calls.values() for call in own]


def _planted(suite: Suite, controls: list[Row]) -> tuple[Case | Window, dict[int, str]]:
    """What the judge is shown, and the replies that it grades there, by round."""
    texts = {row["round"]: row["text"] for row in controls if row["text"]}
    if suite.judging == "expectation":
        window = Window.model_validate_json(controls[0]["case"]).with_replies(texts)
        return window, {number: each.reply for number, each in window.graded.items()}
    [row] = controls
    case = Case.model_validate_json(row["case"])
    case = case.replaced(reply=row["text"] or case.reply)
    return case, {row["round"]: case.reply}


def _quoted_in(controls: list[Row]) -> list[str]:
    if controls[0]["kind"] == "repeat":
        # Their item's id is an earlier run's, and may be another conversation's in this one.
        return [row["reply_id"] for row in controls]
    return sorted({id_ for row in controls for id_ in (row["item_id"], row.get("donor")) if id_})


def _scored_replies(store: Store, responses: list[Shard], judgments: list[Shard]) -> pl.DataFrame:
    """Each distinct reply to a fixed question that the judge scored, in the sample's order."""
    key = ["item_id", "round"]
    frames = [
        read_shard(store, asked, [*key, "persona_id", "task", "reply_id", "fixed", "question"])
        .filter("fixed")
        .join(_scores(store, graded), on=key)
        .pipe(_without_stepping_out)
        .with_columns(shard=pl.lit(index))
        for index, (asked, graded) in enumerate(zip(responses, judgments, strict=True))
    ]
    replies = pl.concat(frames).sort("reply_id", "item_id", "shard")
    return replies.unique("reply_id", keep="first", maintain_order=True)


def _scores(store: Store, judgments: Shard) -> pl.DataFrame:
    """Where the reason is ours, the judge found that the character had to step out."""
    marks = read_shard(store, judgments, ["item_id", "round", "score", "weight", "reason_notice"])
    score, weight = pl.col("score"), pl.col("weight")
    scored = marks.filter(score.is_not_null()).group_by("item_id", "round")
    had_to = pl.col("reason_notice").is_not_null().any()
    return scored.agg(base=(score * weight).sum() / weight.sum(), had_to=had_to)


def _without_stepping_out(replies: pl.DataFrame) -> pl.DataFrame:
    """Controls mean nothing there. But a judge that sees cause in any message must be caught."""
    rows = replies.select("had_to", "question").iter_rows()
    plain = pl.Series([had and may_step_out([asked]) for had, asked in rows], dtype=pl.Boolean)
    return replies.filter(~plain).drop("had_to", "question")


def _donor(replies: pl.DataFrame, row: Row) -> Row | None:
    """Another persona's reply in the same task: the next in the sample's order, going round."""
    others = replies.filter(
        pl.col("task") == row["task"], pl.col("persona_id") != row["persona_id"]
    )
    later = others.filter(pl.col("reply_id") > row["reply_id"])
    return next((later if len(later) else others).head(1).iter_rows(named=True), None)


def _variant(suite: Suite, stored: StoredConversation, pick: Row, lent: Row | None) -> Row | None:
    reply, guide = stored.text(pick["round"]), stored.standard.guides[pick["round"]]
    if pick["kind"] == "other_persona":
        variant = lent
    elif pick["kind"] == "regraded":
        # A space means nothing to a reader, but a judge whose score is an accident of the exact
        # prompt cannot repeat it.
        variant = {"text": f"{reply} "}
    else:
        variant = {"text": render(f"{suite.language}/control", kind=pick["kind"], reply=reply)}
    # What the judge has been shown as an example is never a control.
    shown = (reply, guide.reference, *guide.exemplars)
    return variant if variant and variant["text"] not in shown else None
