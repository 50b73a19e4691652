"""The stages of a rotating panel: a judge's share of the replies, and its second opinions."""

from collections import Counter

import polars as pl

from rolecall.dialogue.rotation import Slot, numbered
from rolecall.gateway.session import Session
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite
from rolecall.store.shards import Row, Shard, read_shard, write_shard
from rolecall.tasks.judge import grade
from rolecall.tasks.stage import stage


@stage("shares", "deal {model} to judge {judge}", units=lambda **_: 0)
def take_share(
    session: Session, slots: tuple[Slot, ...], items: Shard, responses: Shard
) -> list[Row]:
    """The usable responses of these conversations. Slots are numbered within the shard."""
    openings = read_shard(session.store, items).filter(round=1)
    in_shard = numbered(openings.select("persona_id", "task").iter_rows(), Counter())
    wanted = set(slots)
    ids = [id_ for id_, slot in zip(openings["item_id"], in_shard, strict=True) if slot in wanted]
    replies = read_shard(session.store, responses)
    return replies.filter(pl.col("item_id").is_in(ids), status="ok").to_dicts()


@stage("second_opinions", "second opinion of {judge} on {model}", version=3, prompts=grade.prompts)
def give_second_opinions(
    session: Session,
    suite: Suite,
    judge: Model,
    slots: tuple[Slot, ...],
    items: Shard,
    responses: Shard,
    exemplars: Shard | None = None,
) -> list[Row]:
    """Verdicts like any other, kept in shards of their own so that they reach no score."""
    rows = take_share.make_rows(session, slots, items, responses)
    share = Shard(stage=take_share.name, key=write_shard(session.store, take_share.name, rows))
    return grade.make_rows(session, suite, judge, items, share, exemplars)
