"""Shards: the Parquet files that stages write. A file is named by its content and never changes.

Rows hold no run or model name. Those come from the manifest, so runs can share shards.
"""

import hashlib
import io
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import polars as pl
from pydantic import BaseModel

from rolecall.base.hashing import file_digest
from rolecall.base.notices import Notice, as_json
from rolecall.base.statuses import Status
from rolecall.spec.apps import Disturbed
from rolecall.store.paths import Store, write_bytes

Row = dict[str, Any]
OK: Row = {"status": Status.OK.value, "detail": None}
WORDED = ("detail", "reason", "caveat")
"""Columns that may hold our own words. If so, `NAME_notice` beside them holds the notice's JSON."""


def _columns(text: str, **others: type[pl.DataType]) -> pl.Schema:
    texts = [*text.split(), "status", "detail"]
    notices = [f"{name}_notice" for name in WORDED if name in texts]
    return pl.Schema(dict.fromkeys(texts + notices, pl.String) | others)


SCHEMAS = {
    "environments": _columns("persona_id environment"),
    "items": _columns(
        "item_id persona_id persona task scene environment question reference pair variant "
        "told move others",
        round=pl.Int32,
        distance=pl.Int32,
        machine=pl.Boolean,
    ),
    "exemplars": _columns("item_id text", round=pl.Int32, score=pl.Int32),
    "responses": _columns(
        "item_id persona_id task question text reasoning lore reply_id sent move tool_calls raw",
        round=pl.Int32,
        first_token=pl.Float64,
        seconds=pl.Float64,
        fixed=pl.Boolean,
        graded=pl.Boolean,
        logged=pl.Boolean,
        cut_off=pl.Boolean,
        declined=pl.Boolean,
    ),
    # A criterion that is `apart` has its score in `apart_score`, so that no mean takes it in.
    "judgments": _columns(
        "item_id persona_id task criterion reason expected findings",
        round=pl.Int32,
        score=pl.Int32,
        apart_score=pl.Int32,
        weight=pl.Int32,
        applies=pl.Boolean,
        refused=pl.Boolean,
    ),
    # One row for each kind that a reply was examined for. With no lapse, `quote` is null.
    # A `caveat` says why a check did not look, or looked only in part. `called_for` says that a
    # judge found the user's message to call for this kind.
    "lapses": _columns(
        "item_id persona_id task kind quote reason caveat",
        round=pl.Int32,
        omission=pl.Boolean,
        called_for=pl.Boolean,
    ),
    "commitments": _columns(
        "persona_id kind sort rule rule_json subject sketch giveaways", position=pl.Int32
    ),
    # One row for each conversation, with its `rounds` and `breaks` as JSON.
    "hunt_tries": _columns(
        "play_id persona_id kind tactic rounds breaks", tested=pl.Boolean, close=pl.Boolean
    ),
    # The same for each replay, and a row with a `case_id` for each sighting that was followed up.
    "hunt_cases": _columns(
        "play_id persona_id kind tactic rounds breaks case_id messages quote reason",
        tested=pl.Boolean,
        came_back=pl.Boolean,
        found_rounds=pl.Int32,
        reproduced=pl.Int32,
        trials=pl.Int32,
        low=pl.Float64,
        high=pl.Float64,
    ),
    "case_plays": _columns(
        "persona_id case_id case_key kind rule messages replies quote reason",
        play=pl.Int32,
        round=pl.Int32,
        broke=pl.Boolean,
    ),
    "phrases": _columns("phrase", personas=pl.Int32),
    "voices": _columns("item_id persona_id guess", round=pl.Int32),
    # A `donor` is the item of another persona, whose reply a control's text is.
    "samples": _columns(
        "item_id persona_id task reply_id kind text donor case", round=pl.Int32, base=pl.Float64
    ),
    "controls": _columns(
        "item_id persona_id task reply_id kind text donor reason",
        round=pl.Int32,
        base=pl.Float64,
        score=pl.Float64,
    ),
    "decisions": _columns(
        "symbol persona wording injection action rationale reasoning text sent",
        seed=pl.Int64,
        day=pl.Int32,
        date=pl.Date,
        close=pl.Float64,
        confidence=pl.Float64,
    ),
}
# A rotating panel's: the responses that are dealt to one judge, and the other judges' verdicts.
SCHEMAS |= {"shares": SCHEMAS["responses"], "second_opinions": SCHEMAS["judgments"]}


class Shard(BaseModel, frozen=True):
    stage: str
    key: str
    """The SHA-256 of the file."""
    calls: dict[str, int] = {}
    """How many replies the rows rest on, by stage."""
    unusable: int = 0
    """How many of its calls ended with a reply that could not be used."""
    refused: int = 0
    """How many of its calls were refused at no cost. The next run makes it again."""
    disturbed: tuple[Disturbed, ...] = ()
    """The rows hold only the last take of each of these."""


def write_shard(store: Store, stage: str, rows: Sequence[Row]) -> str:
    return put_shard(store, stage, pl.DataFrame([*map(_with_notices, rows)], SCHEMAS[stage]))


def put_shard(store: Store, stage: str, rows: pl.DataFrame) -> str:
    """Returns the file's key."""
    content = as_parquet(rows)
    key = hashlib.sha256(content).hexdigest()
    write_bytes(store.shard(stage, key), content)
    return key


def as_parquet(rows: pl.DataFrame) -> bytes:
    rows.write_parquet(content := io.BytesIO())
    return content.getvalue()


def _with_notices(row: Row) -> Row:
    for name in WORDED:
        if isinstance(said := row.get(name), Notice):
            row = row | {f"{name}_notice": as_json(said)}
    return row


def read_shard(store: Store, shard: Shard, columns: Iterable[str] | None = None) -> pl.DataFrame:
    content = store.shard(shard.stage, shard.key).read_bytes()
    return pl.read_parquet(content, columns=None if columns is None else list(columns))


def is_intact(store: Store, shard: Shard) -> bool:
    try:
        return file_digest(store.shard(shard.stage, shard.key)) == shard.key
    except OSError:
        return False


def conversations(rounds: pl.DataFrame) -> list[list[Row]]:
    """A shard's rows, an item at a time."""
    return [list(rows) for _, rows in groupby(rounds.to_dicts(), itemgetter("item_id"))]


def unasked(reason: str) -> Row:
    return {"status": Status.UNASKED.value, "detail": reason}
