"""The evaluated model's stage: each item is a conversation, held round by round."""

from rolecall.base.hashing import GrowingDigest
from rolecall.base.statuses import Status
from rolecall.base.templates import user_message
from rolecall.dialogue.cached_prefixes import conversation_fronts
from rolecall.dialogue.messages import lore_beyond, messages_for
from rolecall.dialogue.moves import shuffled_moves
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.session import Answer, Session
from rolecall.spec.items import PersonaBatch
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite
from rolecall.store.shards import Row, Shard, conversations, read_shard, unasked
from rolecall.tasks.stage import stage


class History(list[tuple[str, str]]):
    """A conversation's questions and usable replies so far."""

    def __init__(self, item: Row) -> None:
        self._shown = GrowingDigest(item["persona"], item["task"], item["scene"])

    def add(self, question: str, reply: str, lore: list[str]) -> str:
        """Returns the reply's id. It hashes all that a rater is shown, and so outlasts the run."""
        self.append((question, reply))
        self._shown.append(self[-1])
        return "r" + self._shown.digest(*lore)[:12]


@stage("responses", "ask {model}", version=4)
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
    personas = {persona.id: persona for persona in batch.personas}
    logs = {item.id: item.logged for item in batch.items if item.logged is not None}

    async def converse(fixed: list[Row]) -> list[Row]:
        item, history = fixed[0], History(fixed[0])
        rows, logged = _planned(suite, fixed), logs.get(item["item_id"], ())
        for row, text in zip(rows, logged, strict=False):
            row |= _recorded(text, row["question"], item, personas[item["persona_id"]], history)
            row |= {"logged": True, "graded": False}
        for row in rows[len(logged) :]:
            if len(history) < row["round"] - 1:
                row |= unasked(f"round {len(history) + 1} got no usable reply")
            elif item["status"] != Status.OK:
                row |= unasked("its question could not be written")
            else:
                if user and not row["fixed"]:
                    row |= await _follow_up(session, suite, user, row["move"], item, history)
                if row["question"]:
                    row |= await reply_to(row["question"], item, history, row is not rows[-1])
        session.advance()
        return rows

    async def reply_to(question: str, item: Row, history: History, goes_on: bool) -> Row:
        persona = model.told_of(personas[item["persona_id"]])
        scene, replayed = item["scene"] or "", item["item_id"] in logs
        messages = messages_for(suite, model, persona, scene, history, question, replayed=replayed)
        sample: Row = {"snapshot": snapshot}
        if model.agent_folder:
            # An agent is handed these too, and may remember each conversation.
            sample |= {
                "item": item["item_id"],
                "persona": persona.model_dump(include={"id", "name", "text"}),
            }
        fronts = conversation_fronts(messages, goes_on=goes_on)
        call = Call(model, "responses", messages, sample=sample, fronts=fronts)
        answer = await session.ask_text(call)
        return _outcome(answer, question, item, personas[item["persona_id"]], history)

    return session.each(model, converse, conversations(read_shard(session.store, items)))


@stage("responses", "read {model}", version=4)
def import_replies(
    session: Session,
    suite: Suite,
    batch: PersonaBatch,
    replies: dict[str, tuple[str, ...]],
    items: Shard,
) -> list[Row]:
    """Replies that were recorded elsewhere, as the same rows. No model is called."""
    personas = {persona.id: persona for persona in batch.personas}
    rows = []
    for fixed in conversations(read_shard(session.store, items)):
        item, history = fixed[0], History(fixed[0])
        for row, text in zip(
            _planned(suite, fixed), replies.get(item["item_id"], ()), strict=False
        ):
            persona = personas[item["persona_id"]]
            rows.append(row | _recorded(text, row["question"], item, persona, history))
    return rows


def _recorded(text: str, question: str, item: Row, reference: Persona, history: History) -> Row:
    reply = Reply(content=text)
    detail = None if reply.text else "The recording holds no answer."
    answer = Answer(reply.status, reply, reply.text or None, detail)
    return _outcome(answer, question, item, reference, history)


def _outcome(
    answer: Answer[str], question: str, item: Row, reference: Persona, history: History
) -> Row:
    """A response's columns. A usable reply also joins the history."""
    reply = answer.reply
    # Judges see the lore that the user's side calls up, which is the same for every model.
    lore = lore_beyond(reference, [item["scene"] or "", *(asked for asked, _ in history), question])
    return {
        "text": answer.value,
        "reply_id": answer.value and history.add(question, answer.value, lore),
        "reasoning": reply.reasoning or None,
        "lore": "\n\n".join(lore) or None,
        "cut_off": reply.cut_off,
        "declined": bool(reply.refusal),
        "sent": None if answer.status is Status.ERROR else reply.sent,
        **answer.outcome,
    }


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
            "move": fixed[round_ - 1].get("move") if round_ <= len(fixed) else moves[round_],
            "graded": suite.is_graded(round_, last),
            "logged": False,
            "cut_off": False,
            "declined": False,
        }
        for round_ in range(1, last + 1)
    ]


async def _follow_up(
    session: Session, suite: Suite, user: Model, move: str, item: Row, history: History
) -> Row:
    message = user_message(
        f"{suite.language}/follow_up",
        persona=item["persona"],
        scene=item["scene"],
        history=history,
        round=len(history) + 1,
        move=move,
    )
    answer = await session.ask_text(Call(user, "follow_ups", [message]))
    if answer.value:
        return {"question": answer.value}
    # An error is asked again by the next run. Anything else is the generator's fault, and final.
    status = Status.ERROR if answer.status is Status.ERROR else Status.UNASKED
    return {"status": status.value, "detail": f"the simulated user gave no turn: {answer.detail}"}
