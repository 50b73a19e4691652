"""The rows of one conversation in a shard of responses."""

from collections.abc import Sequence

from rolecall.base.hashing import GrowingDigest
from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.dialogue.messages import lore_beyond
from rolecall.dialogue.moves import shuffled_moves
from rolecall.dialogue.playing import Played, Said
from rolecall.dialogue.targets import recorded
from rolecall.spec.conversations import calls_as_json
from rolecall.spec.items import Item
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite
from rolecall.store.shards import Row, unasked


class Sheet:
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
            self._take(row["question"], recorded(text, log.logged_calls.get(row["round"], ())))

    def take_played(self, played: Played) -> None:
        for asked, answered in played.rounds:
            self._take(asked.turn.text if asked.turn else None, answered or asked)

    def _take(self, question: str | None, said: Said) -> None:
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
            "first_token": said.reply.first_token,
            "seconds": said.reply.seconds,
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
