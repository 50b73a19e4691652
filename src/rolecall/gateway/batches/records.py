"""The store's records of batches. One is on the disk before its batch is created, and stays until
its replies are stored. No call that a record lists is sent again, in a batch or directly."""

import json
import os
import time
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from rolecall.base.notices import Notice
from rolecall.errors import RunError
from rolecall.spec.models import Model
from rolecall.spec.params import limit_in
from rolecall.store.paths import Store, replacing


class Line(NamedTuple):
    """What is needed to store and book one call's reply."""

    stage: str
    sent: str
    most_input: int

    @property
    def most_output(self) -> int | None:
        return limit_in(json.loads(self.sent))


class Record(BaseModel):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex[:12])
    created: float = Field(default_factory=time.time)
    run: str
    model: Model
    lines: dict[str, Line]
    """By each call's key, which is also its `custom_id`."""
    newest_before: str | None = None
    """The account's newest batch before this one, at which a search for this one can stop."""
    remote: str | None = None
    """The provider's id. None until the provider is known to have this batch."""
    not_ours: list[str] = []
    """Batches that a search has ruled out."""
    erased: set[str] = set()
    """The calls whose conversations have been erased. Their replies are booked, and not stored."""

    @property
    def notice(self) -> Notice:
        facts = {"count": len(self.lines), "model": self.model.name}
        return Notice("calls.batch", id=self.remote or self.id, **facts)


class Records:
    def __init__(self, store: Store) -> None:
        self._folder = store.batches
        self._keys: dict[str, frozenset[str]] = {}

    def ids(self) -> list[str]:
        # Every call asks this, and most stores have no such folder.
        return [path.stem for path in self._folder.glob("*.json")] if self._folder.exists() else []

    def all(self, entries: Sequence[Model] = ()) -> list[Record]:
        """A record's model gets its secrets back from the one of `entries` that it stands for."""
        records = sorted(filter(None, map(self.get, self.ids())), key=lambda each: each.created)
        live = {entry.identity: entry for entry in entries}
        for record in records:
            if entry := live.get(record.model.identity):
                record.model = record.model.with_secrets_of(entry)
        return records

    def get(self, id_: str) -> Record | None:
        try:
            return Record.model_validate_json(self._path(id_).read_bytes())
        except FileNotFoundError:
            return None
        except ValueError:
            raise RunError(
                f"{self._path(id_)} is damaged, so it is not known which calls that batch holds. "
                "Restore the file, or delete it to send those calls again."
            ) from None

    def save(self, record: Record) -> None:
        with replacing(self._path(record.id)) as scratch:
            scratch.write_text(record.model_dump_json(), encoding="utf-8")
            _sync(scratch)
        _sync(self._folder)

    def remove(self, record: Record) -> None:
        self._path(record.id).unlink(missing_ok=True)

    def holder(self, key: str) -> str | None:
        """The id of the record that lists a call."""
        self._keys = {id_: self._keys.get(id_) or self._keys_of(id_) for id_ in self.ids()}
        return next((id_ for id_, keys in self._keys.items() if key in keys), None)

    def _keys_of(self, id_: str) -> frozenset[str]:
        record = self.get(id_)
        return frozenset(record.lines if record else ())

    def _path(self, id_: str) -> Path:
        return self._folder / f"{id_}.json"


def _sync(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
