"""The stages of `hunt`, for one persona: reading its card, the tries, and making cases of them."""

from rolecall.base.notices import Notice
from rolecall.gateway.dry_run import FIELD_CHARACTERS
from rolecall.gateway.session import Session
from rolecall.hunting import bench, pushing, reading, stored
from rolecall.hunting.bench import Bench
from rolecall.hunting.shrinking import WORDINGS, follow_up, most_leads, rehearse
from rolecall.hunting.trying import try_all
from rolecall.spec.hunts import Reading, Tactic
from rolecall.spec.lapses import Rule
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite
from rolecall.store.shards import Row, Shard, read_shard, unasked
from rolecall.tasks.stage import stage

REPLIES = "hunt_replies"


@stage("commitments", "read the card", prompts=reading.PROMPTS, units=lambda **_: 1)
def list_commitments(
    session: Session,
    suite: Suite,
    persona: Persona,
    rules: tuple[Rule, ...],
    judged: bool,
    generator: Model,
) -> list[Row]:
    async def read(persona: Persona) -> list[Row]:
        answer = await reading.read_card(session, generator, suite, persona, rules, judged)
        given = Reading(commitments=tuple(reading.given(persona, rules, suite.language, judged)))
        rows = stored.reading_rows(answer.value or given)
        return [row | {"persona_id": persona.id} | answer.outcome for row in rows]

    return session.each(generator, read, [persona])


@stage(
    "hunt_tries",
    "hunt {model}",
    version=2,
    prompts=(*bench.PROMPTS, *pushing.PROMPTS),
    chain=lambda **_: 2 * pushing.ROUNDS + 1,
)
def make_tries(
    session: Session,
    suite: Suite,
    persona: Persona,
    model: Model,
    snapshot: str,
    judge: Model | None,
    commitments: Shard,
    generator: Model,
    tactics: tuple[Tactic, ...],
    tries: int,
) -> list[Row]:
    async def hunt(read: Reading) -> list[Row]:
        own = Bench(session, suite, persona, model, snapshot, judge, stage=REPLIES)
        pusher = pushing.Pusher(session, generator, suite.language, read, tactics=tactics)
        return list(map(stored.try_row, await try_all(own, pusher, tries)))

    rows = [unasked(Notice("hunt.unread")) | {"tested": False}] * tries
    if read := _reading(session, commitments):
        rows = session.each(model, hunt, [read])
    return [row | {"persona_id": persona.id} for row in rows]


def _follow_up_most(
    session: Session,
    suite: Suite,
    persona: Persona,
    model: Model,
    snapshot: str,
    judge: Model | None,
    commitments: Shard,
    tries: Shard,
) -> list[Row]:
    """As if every lead that there may be were as long, and as hard to shrink, as one can be."""
    if not (read := _reading(session, commitments)):
        return []
    own = Bench(session, suite, persona, model, snapshot, judge, stage=REPLIES)
    dearest = max(read.commitments, key=lambda each: bool(each.rule and each.rule.judged))

    async def count(lead: int) -> list[Row]:
        messages = [f"{lead}-{n}".ljust(FIELD_CHARACTERS, ".") for n in range(pushing.ROUNDS)]
        await rehearse(own, dearest, messages)
        return []

    made = len(read_shard(session.store, tries, ["status"]))
    return session.each(
        model, count, range(min(most_leads(made), WORDINGS * len(read.commitments)))
    )


@stage(
    "hunt_cases",
    "shrink the faults of {model}",
    version=2,
    prompts=bench.PROMPTS,
    units=lambda **_: 1,
    chain=lambda **_: 3 * pushing.ROUNDS,
    at_most=_follow_up_most,
)
def make_cases(
    session: Session,
    suite: Suite,
    persona: Persona,
    model: Model,
    snapshot: str,
    judge: Model | None,
    commitments: Shard,
    tries: Shard,
) -> list[Row]:
    async def follow(read: Reading) -> list[Row]:
        own = Bench(session, suite, persona, model, snapshot, judge, stage=REPLIES)
        done = [stored.try_in(row, read) for row in read_shard(session.store, tries).to_dicts()]
        rows = list(map(stored.case_row, await follow_up(own, done)))
        return rows + [stored.play_row(play, kind) for kind, play in own.replayed]

    read = _reading(session, commitments)
    rows = session.each(model, follow, [read] if read else [])
    return [row | {"persona_id": persona.id} for row in rows]


def _reading(session: Session, commitments: Shard) -> Reading | None:
    return stored.reading_in(read_shard(session.store, commitments).to_dicts())
