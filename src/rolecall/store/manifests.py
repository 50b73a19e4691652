"""A run's manifest: how it was made, and which shards it rests on under which names."""

from datetime import datetime
from importlib.metadata import version
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field

from rolecall.base.notices import from_json
from rolecall.errors import InputError
from rolecall.spec.runs import Run
from rolecall.store.catalog import REMAKE, read_manifest
from rolecall.store.paths import FORMAT, Store, write_text
from rolecall.store.shards import Shard

LIBRARIES = ("rolecall", "prefect", "litellm", "duckdb", "polars", "great-expectations")
REPLY_STAGES = frozenset({"responses", "hunt_replies"})


class DamagedManifest(InputError, ValueError):
    pass


def _stored_as(key: str, name: str, **default: Any) -> Any:
    """A field called `name` whose key in manifest.json is `key`."""
    return Field(validation_alias=AliasChoices(key, name), serialization_alias=key, **default)


class ShardOwner(BaseModel, frozen=True):
    """Whose shard this is. Kept apart from the shard, so that a rename costs nothing."""

    suite: str
    part: str
    units: int = 0
    model: str | None = None
    judge: str | None = None
    drift_key: str | None = _stored_as("anchors", "drift_key", default=None)
    """On a sample of replies: the judge and rubrics that later snapshots may check against it."""


class Entry(BaseModel, frozen=True):
    owner: ShardOwner = _stored_as("label", "owner")
    shard: Shard

    @property
    def asked_its_model(self) -> bool:
        """A judge's shard only reads the model's replies, unless it also plays them."""
        return not self.owner.judge or not REPLY_STAGES.isdisjoint(self.shard.calls)

    def caller(self, run: Run, stage: str) -> str:
        """The name of the model that made this shard's calls of `stage`."""
        # A hunt's shard rests on calls to all three roles.
        if run.generator and stage == "hunt_pushes":
            return run.generator.name
        if self.owner.model and stage in REPLY_STAGES:
            return self.owner.model
        if self.owner.judge:
            return self.owner.judge
        own = self.owner.model
        if run.generator and not (own and stage == self.shard.stage):
            return run.generator.name
        return str(own)


class DataCheck(BaseModel, frozen=True):
    table_name: str
    expectation: str
    passed: bool
    checked: int
    unexpected: int
    examples: str = ""
    notice: str = ""
    """The expectation as data."""

    @property
    def said(self) -> str:
        return from_json(self.notice) if self.notice else self.expectation


class Manifest(BaseModel):
    format: int = FORMAT
    run: str
    name: str
    snapshot: str
    status: Literal["unfinished", "complete", "incomplete"] = "unfinished"
    problems: list[str] = []
    started: datetime
    finished: datetime | None = None
    config: dict[str, Any]
    versions: dict[str, str]
    fingerprints: dict[str, dict[str, str]] = {}
    """For each suite, a hash of each thing that its scores are measured with."""
    data_checks: list[DataCheck] = _stored_as("gates", "data_checks", default=[])
    shards: list[Entry] = []
    pruned: bool = False
    """Its words are gone, and its numbers stay."""

    def was_under_way(self, moment: float) -> bool:
        ended = self.finished.timestamp() if self.finished else moment
        return self.started.timestamp() <= moment <= ended

    @classmethod
    def load(cls, store: Store, run: str) -> "Manifest":
        try:
            return cls.model_validate(read_manifest(store, run))
        except ValueError:
            raise DamagedManifest(f"{store.manifest(run)} is damaged. {REMAKE}") from None

    def save(self, store: Store) -> None:
        write_text(store.manifest(self.run), self.model_dump_json(indent=1, by_alias=True))


def versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}
