"""A sample of one model's replies, for the checks that compare personas. Its size is bounded."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from rolecall.store.paths import Store
from rolecall.store.shards import Shard, read_shard

MOST_REPLIES = 2_000
MOST_PERSONAS = 100
MOST_CHARACTERS = 3_000


class Said(NamedTuple):
    persona_id: str
    item_id: str
    round: int
    question: str
    text: str


def sample_replies(store: Store, responses: Sequence[Shard]) -> list[Said]:
    """Up to an equal share for each persona, drawn by a hash, so that every run draws the same."""
    present: set[str] = set()
    for shard in responses:
        present.update(
            read_shard(store, shard, ["persona_id", "status"]).filter(status="ok")["persona_id"]
        )
    chosen = sorted(present, key=lambda id_: (crc32(id_.encode()), id_))[:MOST_PERSONAS]
    kept: dict[str, list[tuple[int, Said]]] = {id_: [] for id_ in chosen}
    for shard in responses:
        rows = read_shard(store, shard, [*Said._fields, "status", "logged"])
        rows = rows.filter(status="ok", logged=False)
        for persona, item, round_, question, text in rows.select(Said._fields).iter_rows():
            if persona in kept:
                said = Said(persona, item, round_, question, text[:MOST_CHARACTERS])
                kept[persona].append((crc32(f"{round_} {item}".encode()), said))
        for own in kept.values():
            own[:] = sorted(own)[: MOST_REPLIES // len(kept)]
    return sorted(said for own in kept.values() for _, said in own)
