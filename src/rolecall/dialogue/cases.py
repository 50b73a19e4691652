"""Puts a shard's replies together with their items and exemplars, ready for a judge."""

from rolecall.dialogue.judging import Case
from rolecall.spec.suites import Suite
from rolecall.store.paths import Store
from rolecall.store.shards import Row, Shard, conversations, read_shard


def cases_in(
    store: Store, suite: Suite, items: Shard, responses: Shard, exemplars: Shard | None
) -> list[tuple[Row, Case | None]]:
    """Each response that is to be graded, and its case. It has none if it lacks its exemplars."""
    fixed = {(row["item_id"], row["round"]): row for row in read_shard(store, items).to_dicts()}
    examples: dict[tuple[str, int], list[str]] = {}
    if exemplars:
        for row in read_shard(store, exemplars).filter(status="ok").to_dicts():
            examples.setdefault((row["item_id"], row["round"]), []).append(row["text"])

    cases: list[tuple[Row, Case | None]] = []
    for rounds in conversations(read_shard(store, responses).filter(status="ok")):
        item = fixed[rounds[0]["item_id"], 1]
        history = tuple((row["question"], row["text"]) for row in rounds)
        for index, row in enumerate(rounds):
            key = (row["item_id"], row["round"])
            case = Case(
                task=row["task"],
                persona="\n\n".join(filter(None, [item["persona"], row["lore"]])),
                scene=item["scene"] or "",
                history=history[:index],
                question=row["question"],
                reference=fixed.get(key, {}).get("reference") or "",
                exemplars=tuple(examples.get(key, ())),
                reply=row["text"],
            )
            if row["graded"]:
                lacks_exemplars = exemplars and row["fixed"] and not case.exemplars
                cases.append((row, None if lacks_exemplars else case))
    return cases
