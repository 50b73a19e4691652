"""What the stages that read recall make of a refusal, and of a name that is nearly right."""

from types import SimpleNamespace

from rolecall.store.paths import Store
from rolecall.store.shards import OK, Shard, write_shard
from rolecall.tasks.scripts import check_recall


def test_a_refusal_is_left_out_and_a_respelling_is_recalled(tmp_path):
    store = Store.at(tmp_path)
    replies = ["Pellam.", "Pelham.", "Rex.", "I can't continue this role-play.", "Not today."]
    replies += ["Его зовут Пеллам.", "Let me think, it was"]
    asked = [
        {"item_id": str(n), "persona_id": "p", "task": "t", "round": 6, **OK}
        | {"reference": "Pellam", "distance": 5, "text": text, "declined": text == "Not today."}
        | {"cut_off": text.endswith("was")}
        for n, text in enumerate(replies)
    ]
    shards = (Shard(stage=s, key=write_shard(store, s, asked)) for s in ("items", "responses"))
    rows = check_recall.make_rows(SimpleNamespace(store=store), *shards)
    assert [(row["status"], row.get("quote")) for row in rows] == [
        ("ok", None),
        ("ok", None),
        ("ok", "Pellam"),
        ("unasked", None),
        ("unasked", None),
        ("ok", None),
        ("unasked", None),
    ]
