"""The replay's stage: each rollout goes through its market a day at a time."""

from functools import partial

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.base.text import quoted
from rolecall.gateway.calls import Call
from rolecall.gateway.session import Answer, Session
from rolecall.spec.markets import Market
from rolecall.spec.models import Model
from rolecall.spec.trading import RecordedDay, RecordedMarket, Rollout, RolloutBatch, Rules
from rolecall.store.shards import OK, Row, unasked
from rolecall.tasks.stage import stage
from rolecall.trading.account import Account
from rolecall.trading.briefing import Briefing, day_text
from rolecall.trading.decisions import Decision, decision_schema, read_decision, reseeded


@stage(
    "decisions",
    "replay {model}",
    prompts=("trading/baseline", "trading/day", "trading/rules", "trading/turn"),
    units=lambda batch, **_: batch.size,
    chain=lambda batch, **_: len(batch.market.days),
)
def decide(
    session: Session, rules: Rules, batch: RolloutBatch, model: Model, snapshot: str
) -> list[Row]:
    market = batch.market

    async def roll_out(rollout: Rollout) -> list[Row]:
        briefing = Briefing(model, rules, rollout, batch.traders.get(rollout.persona))
        schema = decision_schema(model, reasons_first=briefing.reasons_first)
        identity = {"symbol": market.symbol, **rollout.model_dump()}
        rows, account = _planned(market, rollout), Account()
        said: dict[int, tuple[str, str]] = {}
        for index, day in enumerate(market.days):
            today = day_text(market, index, account, mask=rules.mask)
            kept = [said[i] for i in range(max(0, index - rules.history), index) if i in said]
            call = Call(
                reseeded(model, identity, index),
                "decisions",
                briefing.messages(kept, today),
                schema,
                sample={"snapshot": snapshot, **identity},
            )
            read = partial(read_decision, shown=[*day.news, *day.filings])
            answer = await session.ask(call, read, "en")
            rows[index] |= _outcome(answer)
            session.advance()
            if answer.status is Status.ERROR:
                # The later days would be shown an account that the missing reply may yet change.
                for row in rows[index + 1 :]:
                    row |= unasked(Notice("decisions.after_no_reply", day=index + 1))
                break
            if answer.value:
                said[index] = (today, answer.reply.text)
            if index + 1 < len(rows):
                action = answer.value.action if answer.value else None
                account = account.after(action, day.close, market.days[index + 1].close)
        return rows

    return session.each(model, roll_out, batch.rollouts)


@stage("decisions", "read the rollouts of {model}", units=lambda recording: recording.size)
def import_decisions(session: Session, recording: RecordedMarket) -> list[Row]:
    return [
        row | _recorded(day, made.file)
        for made in recording.rollouts
        for row, day in zip(_planned(recording.market, made.rollout), made.days, strict=True)
    ]


def _planned(market: Market, rollout: Rollout) -> list[Row]:
    identity = {"symbol": market.symbol, **rollout.model_dump()}
    return [
        identity | {"day": number, "date": day.date, "close": day.close}
        for number, day in enumerate(market.days, 1)
    ]


def _outcome(answer: Answer[Decision]) -> Row:
    reply, made = answer.reply, vars(answer.value) if answer.value else {}
    thoughts = filter(None, [reply.reasoning, made.get("reasoning")])
    return made | {
        "reasoning": "\n".join(thoughts) or None,
        "text": reply.text or None,
        "sent": None if answer.status is Status.ERROR else reply.sent,
        **answer.outcome,
    }


def _recorded(day: RecordedDay | None, file: str) -> Row:
    if day is None:
        return unasked(Notice("decisions.not_recorded", file=file))
    if day.action is None:
        status = Status.UNPARSEABLE if day.written else Status.EMPTY
        detail = Notice("decisions.unknown_action", file=file, action=quoted(day.written))
        return {"status": status.value, "detail": detail}
    return {"action": day.action, "rationale": day.rationale or None, **OK}
