"""The evaluated model's stage: each item is played as a conversation, and gives a row a round."""

from rolecall.base.statuses import Status
from rolecall.dialogue.playing import User, play
from rolecall.dialogue.sheets import Sheet
from rolecall.dialogue.stored import conversation_in
from rolecall.dialogue.targets import BRIEFING, ModelTarget
from rolecall.dialogue.users import ScriptedUser, SimulatedUser
from rolecall.gateway.session import Session
from rolecall.spec.items import PersonaBatch
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite
from rolecall.store.shards import Row, Shard, conversations, read_shard
from rolecall.tasks.stage import stage


def _chain(suite: Suite, batch: PersonaBatch, **_: object) -> int:
    if suite.simulates_user:
        return 2 * suite.total_rounds - suite.rounds
    return max((len(item.turns) for item in batch.items), default=suite.rounds)


@stage(
    "responses", "ask {model}", version=9, prompts=(*BRIEFING, "{language}/follow_up"), chain=_chain
)
def respond(
    session: Session,
    suite: Suite,
    batch: PersonaBatch,
    model: Model,
    snapshot: str,
    user: Model | None,
    items: Shard,
) -> list[Row]:
    """`user` plays the user once an item's fixed questions have run out."""
    logs = {item.id: item for item in batch.items if item.logged is not None}

    async def converse(fixed: list[Row]) -> list[Row]:
        item, id_ = fixed[0], fixed[0]["item_id"]
        persona = batch.persona_of(id_, item["persona_id"])
        sheet = Sheet(suite, fixed, persona)
        if (log := logs.get(id_)) and log.logged:
            sheet.take_recorded(log, log.logged, context=len(log.logged))
        if item["status"] == Status.OK:
            told, last = model.told_of(persona), len(sheet.planned)
            target = ModelTarget(session, suite, model, told, snapshot, id_, last, id_ in logs)
            speaker = _user(session, suite, user, item, sheet.planned)
            start = conversation_in(item, sheet.rows)
            sheet.take_played(await session.unbroken(lambda: play(speaker, target, start)))
        session.advance()
        return sheet.rows + sheet.unasked()

    held = conversations(read_shard(session.store, items))
    return session.each(model, converse, held, about=lambda fixed: [fixed[0]["item_id"]])


@stage("responses", "read {model}", version=7)
def import_replies(
    session: Session,
    suite: Suite,
    batch: PersonaBatch,
    replies: dict[str, tuple[str, ...]],
    items: Shard,
) -> list[Row]:
    """Replies that were recorded elsewhere, as the same rows. No model is called."""
    logs = {item.id: item for item in batch.items}
    rows = []
    for fixed in conversations(read_shard(session.store, items)):
        id_ = fixed[0]["item_id"]
        sheet = Sheet(suite, fixed, batch.persona_of(id_, fixed[0]["persona_id"]))
        sheet.take_recorded(logs[id_], replies.get(id_, ()), context=logs[id_].shared)
        rows += sheet.rows
    return rows


def _user(
    session: Session, suite: Suite, simulator: Model | None, item: Row, planned: list[Row]
) -> User:
    scripted = ScriptedUser([row["question"] for row in planned if row["fixed"]])
    if simulator is None:
        return scripted
    moves = {row["round"]: row["move"] for row in planned if not row["fixed"]}
    return SimulatedUser(scripted, session, simulator, suite.language, item["persona"], moves)
