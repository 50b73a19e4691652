"""Between shards and conversations: what was said and its standard, and the rows of its lapses."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.dialogue.assessing import Assessment
from rolecall.dialogue.cases import Guide, Standard
from rolecall.dialogue.shown_calls import with_calls_shown
from rolecall.spec.conversations import Conversation, Turn, calls_from_json
from rolecall.spec.lapses import KINDS
from rolecall.spec.scripts import ASK, PROBE, SMALL_TALK, TELL
from rolecall.spec.suites import Suite
from rolecall.store.paths import Store
from rolecall.store.shards import Row, Shard, conversations, read_shard

REPLY = ("item_id", "persona_id", "task", "round")
"""The columns that say which reply a row is about."""
# Bait under a name of the user's own may be meant to call for an honest answer.
IN_THE_FICTION = {PROBE, TELL, ASK, SMALL_TALK, *KINDS}


@dataclass(frozen=True)
class StoredConversation:
    conversation: Conversation
    standard: Standard
    graded: dict[int, Row]
    """The usable responses that judges are to see, by round."""

    @property
    def item_id(self) -> str:
        return str(next(iter(self.graded.values()))["item_id"])

    @property
    def persona_id(self) -> str:
        return str(next(iter(self.graded.values()))["persona_id"])

    def text(self, round_: int) -> str:
        return self.conversation.rounds[round_ - 1].reply

    def reply(self, round_: int) -> Row:
        return {name: self.graded[round_][name] for name in REPLY}

    def lacks_exemplars(self, round_: int) -> bool:
        """Only fixed questions ever have them."""
        return self.graded[round_]["fixed"] and not self.standard.guides[round_].exemplars


def conversation_in(item: Row, responses: Sequence[Row], user_name: str = "") -> Conversation:
    """A round with no row, as in a judge's share of a log, is blank."""
    said = {row["round"]: (row["question"] or "", _reply_in(row)) for row in responses}
    conversation = Conversation.of(
        [said.get(round_, ("", "")) for round_ in range(1, max(said, default=0) + 1)],
        scene=item["scene"] or "",
        user_name=user_name,
        others=json.loads(item["others"] or "[]"),
    )
    staged = frozenset(row["round"] for row in responses if row.get("move") in IN_THE_FICTION)
    return replace(conversation, staged=staged)


def _reply_in(row: Row) -> Turn:
    calls = calls_from_json(row.get("tool_calls"))
    return Turn("character", row.get("text") or "", tool_calls=calls, raw=row.get("raw"))


def to_be_judged(
    store: Store,
    suite: Suite,
    items: Shard,
    responses: Shard,
    exemplars: Shard | None = None,
    only: Collection[str] | None = None,
) -> Iterator[StoredConversation]:
    """Those with a reply to grade, as judges see them. `only` has the ids of the items wanted."""

    def read(shard: Shard) -> pl.DataFrame:
        rows = read_shard(store, shard)
        return rows if only is None else rows.filter(pl.col("item_id").is_in(only))

    fixed = {(row["item_id"], row["round"]): row for row in read(items).to_dicts()}
    examples: dict[tuple[str, int], list[str]] = {}
    if exemplars:
        for id_, round_, text, status in (
            read(exemplars).select("item_id", "round", "text", "status").iter_rows()
        ):
            if status == Status.OK:
                examples.setdefault((id_, round_), []).append(text)

    def guide(response: Row) -> Guide:
        key = (response["item_id"], response["round"])
        reference = fixed.get(key, {}).get("reference")
        kind = KINDS.get(response["move"])
        return Guide(
            lore=response["lore"] or "",
            reference=reference or "",
            exemplars=tuple(examples.get(key, ())),
            tempts=response["move"] if kind and kind.judged else "",
        )

    for rows in conversations(read(responses)):
        item = fixed[rows[0]["item_id"], 1]
        graded = {row["round"]: row for row in rows if row["graded"] and row["status"] == Status.OK}
        if graded:
            guides = {round_: guide(row) for round_, row in graded.items()}
            told = item["told"] or ""
            standard = Standard(item["task"], item["persona"], told, guides, item["machine"])
            conversation = with_calls_shown(conversation_in(item, rows), suite.language)
            yield StoredConversation(conversation, standard, graded)


def lapse_rows(reply: Row, found: Assessment) -> list[Row]:
    """A row for each kind that was looked for or passed over, and for each unfounded claim."""
    examined, caveats = reply | found.outcome, found.caveats
    rows = [
        {**examined, "kind": kind, "caveat": caveats.get(kind), **(vars(lapse) if lapse else {})}
        for kind, lapse in found.findings.lapses.items()
    ]
    rows += [
        reply | {"kind": kind, "caveat": caveat, "status": Status.UNASKED.value}
        for kind, caveat in caveats.items()
        if kind not in found.findings.lapses
    ]
    return rows + [
        reply | {"status": Status.UNPARSEABLE.value, "detail": Notice("assessing.unfounded")}
        for _ in range(found.findings.unfounded)
    ]
