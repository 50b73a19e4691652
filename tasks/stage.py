"""Turns a function that makes rows into a cached, retryable Prefect task that writes one shard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from prefect import Task
from prefect.results import ResultRecord
from prefect.states import State

from rolecall.base import templates
from rolecall.base.hashing import digest
from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.statuses import Status
from rolecall.errors import RunError
from rolecall.gateway.core import gateway_for
from rolecall.gateway.session import Session
from rolecall.orchestration.logs import drop_expected_tracebacks
from rolecall.spec.models import Model
from rolecall.store.manifests import ShardOwner
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.store.shards import Row, Shard, is_intact, write_shard

RETRY_DELAY_SECONDS = 2
DEFAULT_CONTEXT = Model.model_fields["context"].default
# What the gateway itself sends: a second try, whose reply makes rows, and a ping, whose does not.
RE_ASKS = ("{language}/again", "en/fault")
PINGS = "ping*"


class Incomplete(RunError):
    """A shard was written, but some of its calls got no reply. Later stages use what is there."""

    def __init__(self, message: str, shard: Shard | None = None, stops: tuple[str, ...] = ()):
        super().__init__(message)
        self.shard = shard
        self.stops = stops


@dataclass(frozen=True)
class Stage:
    name: str
    title: str
    version: int
    """Raise it when a change to `make_rows` should make stored shards stale."""
    prompts: tuple[str, ...]
    """The templates that it renders, such as "{language}/card_*". What they include follows."""
    units: Callable[..., int] | None
    """How far a shard moves the progress bar, given its inputs, if not by its conversations."""
    chain: Callable[..., int] | None
    """How many of its calls each need the reply before, given its inputs, if more than one."""
    at_most: Callable[..., list[Row]] | None
    """What `plan` takes in its place, where only real replies say how many calls it makes."""
    make_rows: Callable[..., list[Row]]


def stage(
    name: str,
    title: str,
    *,
    version: int = 1,
    prompts: tuple[str, ...] = (),
    units: Callable[..., int] | None = None,
    chain: Callable[..., int] | None = None,
    at_most: Callable[..., list[Row]] | None = None,
) -> Callable[[Callable[..., list[Row]]], Stage]:
    """Declare a stage. Each input is a JSON value, a list of shards, or has a content `key`.

    Each model that it calls is an input of its own.
    """
    return partial(Stage, name, title, version, prompts, units, chain, at_most)


@dataclass(frozen=True, eq=False)
class Job:
    """A stage with its inputs, in the language of its suite."""

    stage: Stage
    inputs: dict[str, Any]
    language: str

    @property
    def models(self) -> dict[str, Model]:
        return {name: each for name, each in self.inputs.items() if isinstance(each, Model)}

    @property
    def chain(self) -> int:
        return self.stage.chain(**self.inputs) if self.stage.chain else 1

    @property
    def templates(self) -> frozenset[str]:
        patterns = self.stage.prompts + (RE_ASKS if self.models else ())
        found = (templates.matching(each.format(language=self.language)) for each in patterns)
        return frozenset().union(*found)

    @cached_property
    def key(self) -> str:
        """A key over the content of all that a shard is made from, and nothing else."""
        keys = {name: _key_of(value) for name, value in self.inputs.items()}
        whole = digest(self.stage.version, templates.contents(self.templates), keys)
        return f"{self.stage.name}-{whole[:32]}"

    def write(self, session: Session) -> Shard:
        outside = templates.declared.set(self.templates | templates.matching(PINGS))
        try:
            rows = self.stage.make_rows(session, **self.inputs)
        finally:
            templates.declared.reset(outside)
        name = self.stage.name
        key = write_shard(session.store, name, rows)
        session.wrote(key)
        shard = Shard(
            stage=name,
            key=key,
            calls=session.calls,
            unusable=session.unusable,
            refused=session.refused,
            disturbed=tuple(session.disturbed),
        )
        stops = tuple(sorted(session.stops))
        if failed := [row["detail"] for row in rows if row["status"] == Status.ERROR]:
            message = Notice("running.no_reply", failed=len(failed), rows=len(rows), why=failed[0])
            raise Incomplete(message, shard, stops)
        if stops:
            raise Incomplete(Notice("running.not_asked_again", why=stops[0]), shard, stops)
        return shard


class Work:
    """A job for Prefect. It is a plain class so that Prefect does not search it for futures."""

    def __init__(self, context: RunContext, job: Job, owner: ShardOwner, priority: int) -> None:
        self.context = context
        self.job = job
        self.owner = owner
        self.priority = priority

    def task(self) -> Task[..., Shard]:
        return _task(self.job.stage.name, self.context.store.shard_cache)


def shard_of(outcome: object) -> Shard:
    """The shard of a task, which may have failed and still have written one."""
    if isinstance(outcome, Incomplete) and outcome.shard:
        return outcome.shard
    if isinstance(outcome, Shard):
        return outcome
    raise outcome if isinstance(outcome, BaseException) else TypeError(outcome)


def _key_of(value: Any) -> Any:
    if isinstance(value, list):
        return [_key_of(each) for each in value]
    if isinstance(value, Model) and (value.weights_path or value.context != DEFAULT_CONTEXT):
        # It is no part of a call's key, and decides which prompts are too long.
        return [value.key, value.context]
    return getattr(value, "key", value)


def stored_shard(store: Store, key: str) -> Shard | None:
    """The shard that Prefect has on record, unless it is damaged or has calls to try again."""
    try:
        shard: object = ResultRecord.deserialize((store.shard_cache / key).read_bytes()).result
    except Exception:
        return None
    if isinstance(shard, Shard) and not shard.refused and is_intact(store, shard):
        return shard
    return None


def _cache_key(_: object, parameters: dict[str, Any]) -> str:
    work: Work = parameters["work"]
    context, key = work.context, work.job.key
    shard = stored_shard(context.store, key)
    # Prefect would report a hit for a shard that is gone, so such a record is dropped first.
    if shard is None or (context.retry_unusable and shard.unusable):
        (context.store.shard_cache / key).unlink(missing_ok=True)
    return key


def _worth_retrying(_task: object, _run: object, state: State[Any]) -> bool:
    return isinstance(state.data, Incomplete) and not state.data.stops


def _write_shard(work: Work) -> Shard:
    # This may be a Dask worker's process.
    drop_expected_tracebacks()
    on_progress = partial(watcher().advanced, work.job.stage.name, repr(work.owner))
    session = Session(gateway_for(work.context), on_progress, work.priority)
    return work.job.write(session)


def _title(parameters: dict[str, Any]) -> str:
    stage, owner = parameters["work"].job.stage, parameters["work"].owner
    return f"{stage.title.format(model=owner.model, judge=owner.judge)}, {owner.suite} {owner.part}"


@lru_cache
def _task(stage: str, shard_cache: Path) -> Task[..., Shard]:
    return Task(
        _write_shard,
        name=stage,
        task_run_name=_title,  # type: ignore[arg-type]
        cache_key_fn=_cache_key,
        persist_result=True,
        result_storage=shard_cache,
        result_serializer="json",
        retries=1,
        retry_delay_seconds=RETRY_DELAY_SECONDS,
        retry_condition_fn=_worth_retrying,
    )
