"""What is to go from a store. A plan holds ids and hashes, and none of the words."""

from dataclasses import dataclass

import polars as pl
from pydantic import BaseModel

from rolecall.base.hashing import digest
from rolecall.gateway.stored.erasing import Stored

InSuite = tuple[str, str]
"""A suite, and an id in it."""


@dataclass(frozen=True)
class Removed:
    """What `erase` or `prune` took out, or would."""

    conversations: tuple[str, ...]
    runs: tuple[str, ...]
    replies: int
    """Stored replies and verdicts."""
    unowned: int
    """Those among them of which the store knew no owner, and that no result rests on."""
    labels: int
    done: bool


class Plan(BaseModel):
    items: dict[str, set[InSuite]] = {}
    """The conversations to erase, by run."""
    personas: dict[str, set[InSuite]] = {}
    """Those that are left with no conversation, by run. A log's system message can be one."""
    reply_ids: set[str] = set()
    texts: set[str] = set()
    """Hashes of the replies and attributes' values that no other conversation has."""
    marks: set[str] = set()
    erased_from: set[str] = set()
    """The runs that hold any of this, if only in a check on a judge."""
    pruned: set[str] = set()
    replies: set[str] = set()
    unowned: set[str] = set()
    silenced: set[str] = set()
    """Tries that gave no answer and have no owner. Their words go, and their places stay."""
    labels: int = 0
    reports: set[str] = set()
    """The runs whose report is to be made again."""

    @property
    def runs(self) -> set[str]:
        return self.erased_from | self.pruned

    def ids(self, *runs: str) -> set[str]:
        return {id_ for run in runs for _, id_ in self.items.get(run, ())}

    def take_unowned(self, reply: Stored) -> None:
        # The next try is found only by way of this one, and may be a kept conversation's.
        (self.unowned if reply.answered else self.silenced).add(reply.key)

    def outcome(self, *, done: bool) -> Removed:
        ids = self.ids(*self.items)
        counts = (len(self.replies | self.unowned), len(self.unowned), self.labels)
        return Removed(tuple(sorted(ids)), tuple(sorted(self.runs)), *counts, done)

    def takes(self, rows: pl.DataFrame, run: str, suite: str | None = None) -> pl.Series:
        """Which rows of a table are erased. A shard's rows do not name their `suite`."""
        taken = pl.repeat(False, len(rows), eager=True)
        for column, ids in (("item_id", self.items), ("persona_id", self.personas)):
            if column in rows and (gone := ids.get(run)):
                suites = rows["suite"] if "suite" in rows else [suite] * len(rows)
                pairs = zip(suites, rows[column], strict=True)
                taken |= pl.Series([pair in gone for pair in pairs], dtype=pl.Boolean)
        if "reply_id" in rows:
            if "kind" in rows:
                # A reply that is graded again has the id that its item had in an earlier run.
                taken &= rows["kind"].ne_missing("repeat")
            taken |= rows["reply_id"].is_in(list(self.reply_ids)).fill_null(False)
        # A judge's control sets one conversation's reply into another.
        for column in {"text", "value"}.intersection(rows.columns):
            found = [digest(text) in self.texts for text in rows[column]]
            taken |= pl.Series(found, dtype=pl.Boolean)
        if "donor" in rows:
            # The judge saw that reply beside the other controls of the same conversation.
            hosts = rows.filter(taken & rows["donor"].is_not_null())["item_id"]
            taken |= rows["item_id"].is_in(hosts.to_list())
        return taken
