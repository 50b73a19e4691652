"""Which stored replies belong to which conversations and runs, and deleting them for good."""

import json
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, Self

from rolecall.base.reasoning import split_reasoning
from rolecall.gateway.batches.records import Records
from rolecall.gateway.ping import STAGE as PING
from rolecall.gateway.stored.reply_store import open_database
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store

_AMONG = "in (select value from json_each(?))"


class Stored(NamedTuple):
    key: str
    stage: str
    received: float
    answered: bool
    text: str
    """All its words: the answer, any reasoning, and a provider's reason for giving none."""


class Owned:
    """The store's replies and this host's. Another host's file is out of reach."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._paths = [path for path in (store.calls, store.host_calls()) if path.exists()]
        self._databases = list(map(open_database, self._paths))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for database in self._databases:
            database.close()

    def about(self, item_ids: Collection[str], runs: Collection[str]) -> set[str]:
        """The keys of the calls that these runs made for these conversations."""
        query = f"select key from uses where conversation {_AMONG} and run {_AMONG}"
        return {key for (key,) in self._rows(query, item_ids, runs)}

    def about_shards(self, item_ids: Collection[str], shards: Collection[str]) -> set[str]:
        """The same by shards' keys, as a run may rest on a shard that another one made."""
        works = f"select work from works where shard {_AMONG}"
        query = f"select key from uses where conversation {_AMONG} and work in ({works})"
        return {key for (key,) in self._rows(query, item_ids, shards)}

    def only_of(self, runs_gone: Collection[str], shards_kept: Collection[str]) -> set[str]:
        """The keys that no other run, and no shard that is kept, rests on."""
        works = f"select work from works where shard {_AMONG}"
        query = (
            f"select key from uses group by key having min(run {_AMONG} and work not in ({works}))"
        )
        # A ping quotes nobody, and the next run would buy it again.
        pings = set(self._rows(f"select key from replies where stage = '{PING}'"))
        return {key for (key,) in set(self._rows(query, runs_gone, shards_kept)) - pings}

    def unowned(self) -> dict[str, str]:
        """The stage of each reply that no run has recorded a use of. Pings quote nobody."""
        query = "select key, stage from replies where key not in (select key from uses)"
        return {key: stage for key, stage in self._rows(query) if stage != PING}

    def texts(self, keys: Collection[str]) -> Iterator[Stored]:
        """A reply comes once more for each of its tool calls."""
        columns = "key, stage, received, content, refusal, tool_calls, thinking, detail"
        query = f"select {columns} from replies where key {_AMONG}"
        for key, stage, received, content, refusal, calls, *more in self._rows(query, keys):
            answer, reasoning = split_reasoning(content)
            text = "\n".join([answer, refusal, reasoning, *more])
            yield Stored(key, stage, received, bool(answer or refusal.strip() or calls), text)
            # As a shard's row has them.
            for _, arguments, *_ in json.loads(calls or "[]"):
                yield Stored(key, stage, received, True, json.dumps({"arguments": arguments}))

    def silence(self, keys: Collection[str]) -> None:
        """Only `delete`, which must follow, leaves no trace of the words."""
        blank = "content = '', thinking = '', detail = ''"
        list(self._rows(f"update replies set {blank} where key {_AMONG}", keys))

    def delete(self, keys: Collection[str]) -> None:
        """Who owned a reply goes last, so after a kill the same keys are found again."""
        with taking_turns(self._store, "batches"):
            records = Records(self._store)
            for record in records.all():
                if erased := record.lines.keys() & set(keys):
                    record.erased |= erased
                    records.save(record)
        listed = [json.dumps(list(keys))]
        for path, database in zip(self._paths, self._databases, strict=True):
            for damaged in path.parent.glob(f"{path.stem}-damaged-*"):
                damaged.unlink()
            database.execute("pragma secure_delete = on")
            database.execute(f"delete from replies where key {_AMONG}", listed)
            database.rewrite()
            database.execute(f"delete from uses where key {_AMONG}", listed)
            database.rewrite()

    def _rows(self, query: str, *lists: Collection[str]) -> Iterator[Any]:
        for database in self._databases:
            yield from database.execute(query, [json.dumps(list(each)) for each in lists])
