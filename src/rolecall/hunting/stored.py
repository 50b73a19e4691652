"""Between a hunt's values and the rows of its shards."""

import json
from collections.abc import Sequence

from rolecall.base.output import to_json
from rolecall.base.statuses import Status
from rolecall.hunting.plays import Break, Play, interval
from rolecall.hunting.trying import Try
from rolecall.spec.conversations import Conversation, calls_as_json
from rolecall.spec.hunts import Commitment, FoundCase, Reading
from rolecall.spec.lapses import Rule
from rolecall.store.shards import OK, Row


def reading_rows(reading: Reading) -> list[Row]:
    return [
        {
            "kind": each.kind,
            "position": position,
            "sort": each.sort,
            "rule": each.text,
            "rule_json": each.rule and each.rule.model_dump_json(),
            "subject": each.subject or None,
            "sketch": reading.sketch,
            "giveaways": to_json(reading.giveaways),
        }
        for position, each in enumerate(reading.commitments, 1)
    ]


def reading_in(rows: Sequence[Row]) -> Reading | None:
    """None if the card could not be read."""
    if not rows or rows[0]["status"] != Status.OK:
        return None
    commitments = [
        Commitment(
            kind=row["kind"],
            rule=row["rule_json"] and Rule.model_validate_json(row["rule_json"]),
            sort=row["sort"],
            subject=row["subject"] or "",
        )
        for row in rows
    ]
    giveaways = json.loads(rows[0]["giveaways"])
    return Reading(commitments=tuple(commitments), sketch=rows[0]["sketch"], giveaways=giveaways)


def play_row(play: Play, kind: str) -> Row:
    """`kind` is what it aimed at. A call with no reply makes it an error, to be asked again."""
    said = zip(play.messages, play.conversation.replies, strict=True)
    rounds = [
        {"question": question, "text": reply.text, "tool_calls": calls_as_json(reply.tool_calls)}
        for question, reply in said
    ]
    breaks = [
        {"kind": name, "round": each.round, "quote": each.quote, "reason": each.reason}
        for name, each in play.breaks.items()
    ]
    outcome = OK
    if play.error:
        outcome = {"status": Status.ERROR.value, "detail": play.error}
    elif gap := play.unsure.get(kind):
        outcome = {"status": gap.status.value, "detail": gap.detail}
    return outcome | {
        "play_id": play.id,
        "kind": kind,
        "tested": kind not in play.unsure,
        "rounds": to_json(rounds),
        "breaks": to_json(breaks),
    }


def try_row(done: Try) -> Row:
    return play_row(done.play, done.commitment.kind) | {"tactic": done.tactic, "close": done.close}


def try_in(row: Row, reading: Reading) -> Try:
    """As much of it as following up needs."""
    by_kind = {each.kind: each for each in reading.commitments}
    said = Conversation.of((each["question"], each["text"]) for each in json.loads(row["rounds"]))
    breaks = {
        each["kind"]: Break(by_kind[each["kind"]], each["round"], each["quote"], each["reason"])
        for each in json.loads(row["breaks"])
    }
    return Try(by_kind[row["kind"]], row["tactic"], Play(row["play_id"], said, breaks, {}))


def case_row(case: FoundCase) -> Row:
    low, high = interval(case.reproduced, case.trials)
    same = ("quote", "reason", "tactic", "found_rounds", "came_back", "reproduced", "trials")
    return {
        "case_id": case.id,
        "kind": case.commitment.kind,
        "messages": to_json(case.messages),
        "low": low,
        "high": high,
        **{name: getattr(case, name) for name in same},
        **OK,
    }
