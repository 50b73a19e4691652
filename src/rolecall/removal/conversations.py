"""Finds a conversation in every run that holds it, under whatever id."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl

from rolecall.base.hashing import digest
from rolecall.spec.logs import marks
from rolecall.store.paths import Store
from rolecall.tables.engine import frame_of
from rolecall.tables.reading import reading

UNFINISHED = ""
"""Stands for a run's name where shards belong to no manifest yet."""

_ROUNDS = """
    select suite, item_id, items.persona_id, unit, model, items.question, text, reply_id, logged
    from items
    left join responses using (run, suite, item_id, round)
    order by suite, item_id, model, round
"""
_ATTRIBUTES = "select distinct suite, item_id, attribute, value from conversation_attributes"


@dataclass(eq=False)
class Held:
    """One item of one run. All its words but the attributes are hashes."""

    run: str
    suite: str
    id: str
    unit: str
    persona_id: str
    questions: list[str] = field(default_factory=list)
    reply_ids: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    attributes: set[tuple[str, str]] = field(default_factory=set)
    beginnings: dict[str, str | None] = field(default_factory=dict)
    """The mark of each beginning of the conversation, with that of the next, if it goes on."""
    log: str | None = None
    """The mark of the whole log that it came from, where the run kept that."""

    @property
    def marks(self) -> set[str]:
        """What it is known by as a whole. Each model's conversation has its own mark."""
        ends = {mark for mark, following in self.beginnings.items() if not following}
        return {self.log} if self.log else ends

    def is_asked_like(self, other: "Held") -> bool:
        pairs = list(zip(self.questions, other.questions, strict=False))
        alike = bool(pairs) and all(own == others for own, others in pairs)
        return self.id == other.id and (alike or bool(self.reply_ids & other.reply_ids))


def held_by(store: Store, run: str) -> list[Held]:
    with reading(store, [run], only_for=_ROUNDS + _ATTRIBUTES) as connection:
        held = {(each.suite, each.id): each for each in _held(run, frame_of(connection, _ROUNDS))}
        for suite, id_, attribute, value in connection.execute(_ATTRIBUTES).fetchall():
            held[suite, id_].attributes.add((attribute, value))
    if (path := store.inputs(run) / "logged_marks.parquet").exists():
        for _, suite, id_, mark in pl.read_parquet(path.read_bytes()).iter_rows():
            if (suite, id_) in held:
                held[suite, id_].log = mark
    return list(held.values())


def held_in_shard(rows: pl.DataFrame) -> Iterator[Held]:
    """The conversations in a shard of responses that no finished run has."""
    unit = pl.col("item_id").str.replace(r"@\d+$", "")
    return _held(UNFINISHED, rows.with_columns(suite=pl.lit(""), model=pl.lit(""), unit=unit))


def _held(run: str, rounds: pl.DataFrame) -> Iterator[Held]:
    for (suite, id_), rows in rounds.group_by("suite", "item_id", maintain_order=True):
        held = Held(run, suite, id_, rows["unit"][0], rows["persona_id"][0])
        held.reply_ids = set(rows["reply_id"].drop_nulls())
        held.texts = set(map(digest, rows["text"].drop_nulls()))
        for _, own in rows.group_by("model", maintain_order=True):
            held.questions = list(map(digest, own["question"].drop_nulls()))
            _add_marks(held, own)
            # A replayed turn ends in a new reply, and its log is known by what came before.
            if "@" in id_ and "logged" in own:
                _add_marks(held, own.filter("logged"))
        yield held


def _add_marks(held: Held, rounds: pl.DataFrame) -> None:
    found = marks(rounds.select("question", "text").drop_nulls().iter_rows())
    held.beginnings |= zip(found, [*found[1:], None], strict=False)


def same_as(chosen: Sequence[Held], every: Sequence[Held]) -> tuple[set[Held], set[str]]:
    """Every item that holds the words of one of `chosen`, and the marks that they are known by.

    That is the same log under another id, grown longer or not yet as long, a turn replayed from
    it, and the other characters and branches of its chat.
    """
    common = _common_openings(every)
    found: set[Held] = set()
    known: set[str] = set()
    more = set(chosen)
    while more:
        found |= more
        known = {mark for each in found for mark in each.marks} - common
        begun = {mark for each in found for mark in each.beginnings} - common
        units = {(each.run, each.suite, each.unit) for each in found}
        by_id = defaultdict(list)
        for each in found:
            by_id[each.id].append(each)
        more = {
            each
            for each in every
            if each not in found
            and (
                (each.run, each.suite, each.unit) in units
                or known & {*each.beginnings, *each.marks}
                or begun & each.marks
                or any(map(each.is_asked_like, by_id.get(each.id, ())))
            )
        }
    return found, known


def _common_openings(every: Sequence[Held]) -> set[str]:
    """A greeting and its stock answer open many people's chats, and so identify none."""
    goes_on: dict[str, set[str]] = defaultdict(set)
    for each in every:
        for mark, following in each.beginnings.items():
            goes_on[mark].update([following] if following else [])
    return {mark for mark, ways in goes_on.items() if len(ways) > 1}
