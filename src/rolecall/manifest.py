"""A run's manifest: how it was made, and which shards it rests on under which names."""

from datetime import datetime
from importlib.metadata import version
from typing import Any, Literal

from pydantic import BaseModel

from rolecall.shards import Shard
from rolecall.store import FORMAT, Store, write_text

LIBRARIES = ("rolecall", "prefect", "litellm", "duckdb", "polars", "great-expectations")


class Label(BaseModel, frozen=True):
    """Whose shard this is. Kept apart from the shard, so that a rename costs nothing."""

    suite: str
    part: str
    units: int = 0
    model: str | None = None
    judge: str | None = None
    anchors: str | None = None
    """On a sample of replies: the judge and rubrics that later snapshots may check against it."""


class Entry(BaseModel, frozen=True):
    label: Label
    shard: Shard


class Gate(BaseModel, frozen=True):
    table_name: str
    expectation: str
    passed: bool
    checked: int
    unexpected: int
    examples: str = ""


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
    gates: list[Gate] = []
    shards: list[Entry] = []

    @classmethod
    def load(cls, store: Store, run: str) -> "Manifest":
        return cls.model_validate_json(store.manifest(run).read_bytes())

    def save(self, store: Store) -> None:
        write_text(store.manifest(self.run), self.model_dump_json(indent=1))


def versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}
