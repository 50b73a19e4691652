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
_WORKS = f"select work from works where shard {_AMONG}"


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

    def about(self, item_ids: Collection[str], run: str, shards: Collection[str] = ()) -> set[str]:
        """The keys of a run's calls for these conversations. Another may have made its shards."""
        whose = f"run {_AMONG} or work in ({_WORKS})"
        query = f"select key from uses where conversation {_AMONG} and ({whose})"
        return self._column(query, item_ids, [run], shards)

    def runs(self) -> set[str]:
        return self._column("select distinct run from uses")

    def only_of(self, runs_gone: Collection[str], shards_kept: Collection[str]) -> set[str]:
        """The keys that no other run, and no shard that is kept, rests on."""
        gone = f"run {_AMONG} and work not in ({_WORKS})"
        query = f"select key from uses group by key having min({gone})"
        return self._column(query, runs_gone, shards_kept) & self.every_key()

    def every_key(self) -> set[str]:
        """But for pings, which quote nobody, and which the next run would buy again."""
        return self._column(f"select key from replies where stage <> '{PING}'")

    def unowned(self) -> set[str]:
        """The keys that no run has recorded a use of."""
        return self.every_key() - self._column("select key from uses")

    def texts(self, keys: Collection[str]) -> Iterator[Stored]:
        """A reply comes once more for each of its tool calls."""
        columns = "key, stage, received, content, refusal, tool_calls, thinking, detail"
        query = f"select {columns} from replies where key {_AMONG} and not superseded"
        for key, stage, received, content, refusal, calls, *more in self._rows(query, keys):
            answer, reasoning = split_reasoning(content)
            text = "\n".join([answer, refusal, reasoning, *more])
            yield Stored(key, stage, received, bool(answer or refusal.strip() or calls), text)
            # As a shard's row has them.
            for _, arguments, *_ in json.loads(calls or "[]"):
                yield Stored(key, stage, received, True, json.dumps({"arguments": arguments}))

    def carry_over(self, shard: str, to: str) -> None:
        """A shard that was written again rests on what the first did."""
        for database in self._databases:
            database.execute(
                "insert into works select work, ? from works where shard = ?", [to, shard]
            )

    def silence(self, keys: Collection[str]) -> None:
        """Only `delete`, which must follow, leaves no trace of the words."""
        blank = "content = '', thinking = '', detail = ''"
        list(self._rows(f"update replies set {blank} where key {_AMONG}", keys))

    def delete(self, keys: Collection[str]) -> None:
        """These, and all tries that were set aside, which nothing will read again.

        Who owned a reply goes last, so after a kill the same keys are found again.
        """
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
            database.execute(f"delete from replies where key {_AMONG} or superseded", listed)
            database.rewrite()
            database.execute(f"delete from uses where key {_AMONG}", listed)
            database.rewrite()

    def _column(self, query: str, *lists: Collection[str]) -> set[str]:
        return {value for (value,) in self._rows(query, *lists)}

    def _rows(self, query: str, *lists: Collection[str]) -> Iterator[Any]:
        for database in self._databases:
            yield from database.execute(query, [json.dumps(list(each)) for each in lists])
