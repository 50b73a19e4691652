"""Turns a function that makes rows into a cached, retryable Prefect task that writes one shard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from prefect import Task
from prefect.results import ResultRecord
from prefect.states import State

from rolecall.base.hashing import digest
from rolecall.base.progress import watcher
from rolecall.base.statuses import Status
from rolecall.base.templates import templates_digest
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
    units: Callable[..., int] | None
    """How far a shard moves the progress bar, given its inputs, if not by its conversations."""
    make_rows: Callable[..., list[Row]]

    def task(self, context: RunContext, owner: ShardOwner) -> Task[..., Shard]:
        title = self.title.format(model=owner.model, judge=owner.judge)
        name = f"{title}, {owner.suite} {owner.part}"
        return _write.with_options(
            name=self.name,
            # Prefect fills in braces in this name, and a model's name may hold some.
            task_run_name=name.replace("{", "{{").replace("}", "}}"),
            result_storage=context.store.shard_cache,
        )

    def key(self, inputs: dict[str, Any]) -> str:
        """A key over the content of all that a shard is made from, and nothing else."""
        keys = {name: _key_of(value) for name, value in inputs.items()}
        return f"{self.name}-{digest(self.version, templates_digest(), keys)[:32]}"

    def write(self, session: Session, inputs: dict[str, Any]) -> Shard:
        rows = self.make_rows(session, **inputs)
        key = write_shard(session.store, self.name, rows)
        shard = Shard(stage=self.name, key=key, calls=session.calls, unusable=session.unusable)
        stops = tuple(sorted(session.stops))
        if failed := [row["detail"] for row in rows if row["status"] == Status.ERROR]:
            message = f"{len(failed)} of {len(rows)} rows got no reply: {failed[0]}"
            raise Incomplete(message, shard, stops)
        if stops:
            raise Incomplete(f"Unusable replies could not be asked again: {stops[0]}", shard, stops)
        return shard


def stage(
    name: str, title: str, version: int = 1, units: Callable[..., int] | None = None
) -> Callable[[Callable[..., list[Row]]], Stage]:
    """Declare a stage. Each input is a JSON value, a list of shards, or has a content `key`."""
    return partial(Stage, name, title, version, units)


class Work:
    """One shard to write. It is a plain class so that Prefect does not search it for futures."""

    def __init__(
        self,
        context: RunContext,
        stage: Stage,
        owner: ShardOwner,
        inputs: dict[str, Any],
        priority: int,
    ) -> None:
        self.context = context
        self.stage = stage
        self.owner = owner
        self.priority = priority
        self._inputs = inputs

    def inputs(self, upstream: dict[str, Any]) -> dict[str, Any]:
        return self._inputs | {
            name: list(map(shard_of, value)) if isinstance(value, list) else shard_of(value)
            for name, value in upstream.items()
        }


def shard_of(outcome: object) -> Shard:
    """The shard of an upstream task, which may have failed and still have written one."""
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
    """The shard that Prefect has on record for a key, if its file is whole."""
    try:
        shard: object = ResultRecord.deserialize((store.shard_cache / key).read_bytes()).result
    except Exception:
        return None
    return shard if isinstance(shard, Shard) and is_intact(store, shard) else None


def _cache_key(_: object, parameters: dict[str, Any]) -> str:
    work: Work = parameters["work"]
    context, key = work.context, work.stage.key(work.inputs(parameters["upstream"]))
    shard = stored_shard(context.store, key)
    # Prefect would report a hit for a shard that is gone, so such a record is dropped first.
    if shard is None or (context.retry_unusable and shard.unusable):
        (context.store.shard_cache / key).unlink(missing_ok=True)
    return key


def _worth_retrying(_task: object, _run: object, state: State[Any]) -> bool:
    return isinstance(state.data, Incomplete) and not state.data.stops


def _write_shard(work: Work, upstream: dict[str, Any]) -> Shard:
    # This may be a Dask worker's process.
    drop_expected_tracebacks()
    on_progress = partial(watcher().advanced, work.stage.name, repr(work.owner))
    session = Session(gateway_for(work.context), on_progress, work.priority)
    return work.stage.write(session, work.inputs(upstream))


_write = Task(
    _write_shard,
    cache_key_fn=_cache_key,
    persist_result=True,
    result_serializer="json",
    retries=1,
    retry_delay_seconds=RETRY_DELAY_SECONDS,
    retry_condition_fn=_worth_retrying,
)
