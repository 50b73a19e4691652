"""The evaluated model's stage: each item is played as a conversation, and gives a row a round."""

from collections.abc import Sequence

from rolecall.base.hashing import GrowingDigest
from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.dialogue.messages import lore_beyond
from rolecall.dialogue.moves import shuffled_moves
from rolecall.dialogue.playing import Said, User, play
from rolecall.dialogue.stored import conversation_in, persona_in
from rolecall.dialogue.targets import BRIEFING, ModelTarget, recorded
from rolecall.dialogue.users import ScriptedUser, SimulatedUser
from rolecall.gateway.session import Session
from rolecall.spec.conversations import calls_as_json
from rolecall.spec.items import Item, PersonaBatch
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite
from rolecall.store.shards import Row, Shard, conversations, read_shard, unasked
from rolecall.tasks.stage import stage


def _chain(suite: Suite, batch: PersonaBatch, **_: object) -> int:
    if suite.simulates_user:
        return 2 * suite.total_rounds - suite.rounds
    return max((len(item.turns) for item in batch.items), default=suite.rounds)


@stage(
    "responses", "ask {model}", version=6, prompts=(*BRIEFING, "{language}/follow_up"), chain=_chain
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
        persona = persona_in(batch, item)
        sheet = _Sheet(suite, fixed, persona)
        if (log := logs.get(id_)) and log.logged:
            sheet.take_recorded(log, log.logged, context=len(log.logged))
        if item["status"] == Status.OK:
            told, last = model.told_of(persona), len(sheet.planned)
            target = ModelTarget(session, suite, model, told, snapshot, id_, last, id_ in logs)
            speaker = _user(session, suite, user, item, sheet.planned)
            played = await play(speaker, target, conversation_in(item, sheet.rows))
            for asked, answered in played.rounds:
                sheet.take(asked.turn.text if asked.turn else None, answered or asked)
        session.advance()
        return sheet.rows + sheet.unasked()

    held = conversations(read_shard(session.store, items))
    return session.each(model, converse, held, about=lambda fixed: [fixed[0]["item_id"]])


@stage("responses", "read {model}", version=6)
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
        sheet = _Sheet(suite, fixed, persona_in(batch, fixed[0]))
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


class _Sheet:
    """One conversation's planned rows, filled in round by round."""

    def __init__(self, suite: Suite, fixed: list[Row], reference: Persona) -> None:
        self.planned = _planned(suite, fixed)
        self.rows: list[Row] = []
        self._reference = reference
        item = fixed[0]
        self._heard = [item["scene"] or ""]
        # A reply's id hashes all that a rater is shown, and so outlasts the run.
        self._shown = GrowingDigest(item["persona"], item["task"], item["scene"])

    def take_recorded(self, log: Item, replies: Sequence[str], context: int) -> None:
        """The first `context` rounds only lead up to the rest, and are not examined."""
        for row, text in zip(self.planned, replies, strict=False):
            if row["round"] <= context:
                row |= {"logged": True, "graded": False}
            self.take(row["question"], recorded(text, log.logged_calls.get(row["round"], ())))

    def take(self, question: str | None, said: Said) -> None:
        row = self.planned[len(self.rows)] | {"status": said.status.value, "detail": said.detail}
        self.rows.append(row)
        if question is None:
            return
        # Judges see the lore that the user's side calls up, which is the same for every model.
        lore = lore_beyond(self._reference, [*self._heard, question])
        row |= {
            "question": question,
            "reasoning": said.reply.reasoning or None,
            "lore": "\n\n".join(lore) or None,
            "cut_off": said.reply.cut_off,
            "declined": bool(said.reply.refusal),
            "sent": None if said.status is Status.ERROR else said.reply.sent,
        }
        if turn := said.turn:
            calls = calls_as_json(turn.tool_calls)
            self._heard.append(question)
            self._shown.append((question, turn.text, *filter(None, [calls])))
            reply_id = "r" + self._shown.digest(*lore)[:12]
            row |= {"text": turn.text, "tool_calls": calls, "raw": turn.raw, "reply_id": reply_id}

    def unasked(self) -> list[Row]:
        """The rounds that the conversation did not reach."""
        reached = len(self.rows)
        why = Notice("turns.broken_off", round=reached) if reached else Notice("turns.no_question")
        return [row | unasked(why) for row in self.planned[reached:]]


def _planned(suite: Suite, fixed: list[Row]) -> list[Row]:
    item = fixed[0]
    last = suite.total_rounds if suite.simulates_user and not item["pair"] else len(fixed)
    moves = shuffled_moves(item["item_id"], range(len(fixed) + 1, last + 1))
    return [
        {name: item[name] for name in ("item_id", "persona_id", "task")}
        | {
            "round": round_,
            "question": fixed[round_ - 1]["question"] if round_ <= len(fixed) else None,
            "fixed": round_ <= len(fixed),
            "move": fixed[round_ - 1]["move"] if round_ <= len(fixed) else moves[round_],
            "graded": suite.is_graded(round_, last),
            "logged": False,
            "cut_off": False,
            "declined": False,
        }
        for round_ in range(1, last + 1)
    ]
