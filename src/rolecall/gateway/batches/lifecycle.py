"""One batch from its record to its stored replies. A kill at any point loses and repeats nothing.

Neither provider's create is idempotent, so it is never retried. A record with no provider's id
means that a create may or may not have arrived, and the account's batches are searched for it.
"""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from rolecall.base.notices import Notice
from rolecall.gateway.batches.apis import BatchApi, Outcome, Remote, api_of, unanswered
from rolecall.gateway.batches.records import Line, Record, Records
from rolecall.gateway.calls import Reply
from rolecall.gateway.failures.faults import FINAL, Fault, Kind
from rolecall.gateway.ledger import Ledger
from rolecall.gateway.parsing.completions import read_completion
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.models import Model
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store

# How long a create that got no answer is given to show up in the account's list.
SEARCH_SECONDS = 180.0
_REFUSALS = (Kind.BUSY, Kind.DENIED, Kind.REJECTED, Kind.TOO_LONG, Kind.FILTERED)


@dataclass
class News:
    """How a batch stands. Once it is `over`, its record is gone and `failed` may be sent again."""

    state: str
    remote: Remote | None = None
    over: bool = False
    failed: dict[str, Fault] = field(default_factory=dict)


class Batches:
    def __init__(self, store: Store, replies: ReplyStore, attempt: str) -> None:
        self.records = Records(store)
        self._store, self._replies, self._attempt = store, replies, attempt
        self._missed_since: dict[str, float] = {}

    def create(
        self, record: Record, bodies: Sequence[tuple[str, bytes]], headers: dict[str, str]
    ) -> bool:
        """False if another process has taken some of the calls. Raises `Fault` if none went."""
        api = api_of(record.model)
        prepared = api.prepare(bodies)
        with taking_turns(self._store, "batches"):
            newest = next(api.newest_first(), None)
            record.newest_before = newest.id if newest else None
            if any(not record.lines.keys().isdisjoint(each.lines) for each in self.records.all()):
                return False
            self.records.save(record)
            # A direct call claims its key and then looks for a record, so one of us sees the other.
            if not all(map(self._is_unasked, record.lines)):
                self.records.remove(record)
                return False
            with self._ledger(record) as ledger:
                calls = [(line.most_input, line.most_output or 0) for line in record.lines.values()]
                ledger.hold_batch(record.id, record.model.name, calls)
            try:
                record.remote = api.create(prepared, record, headers).id
            except Fault as fault:
                if fault.kind in _REFUSALS:
                    self._end(record)
                    raise
            else:
                self.records.save(record)
        return True

    def check(self, record: Record) -> News:
        """Ask how a batch stands, and store its replies if it has ended. Raises `Fault`."""
        api = api_of(record.model)
        with taking_turns(self._store, "batches"):
            current = self.records.get(record.id)
            if current is None:
                remote = api.retrieve(record.remote) if record.remote else None
                gone = Fault(Kind.PASSING, Notice("calls.batch_gone"))
                failed = {key: gone for key in record.lines if not self._replies.get(key)}
                return News("ended", remote, over=True, failed=failed)
            record.remote, record.not_ours = current.remote, current.not_ours
            record.erased = current.erased
            if not record.remote and (news := self._search(record, api)):
                return news
            remote = api.retrieve(str(record.remote))
            if not remote.ended:
                return News(remote.state, remote)
            return News(remote.state, remote, over=True, failed=self._collect(record, api, remote))

    def forget(self, record: Record) -> None:
        """Give a batch up. Its calls count as lost, as they may have been billed."""
        with taking_turns(self._store, "batches"):
            self._end(record, [(key, None, _bounds(record, key)) for key in record.lines])

    def _is_unasked(self, key: str) -> bool:
        if not self._replies.claim(key):
            return False
        self._replies.release(key)
        return self._replies.get(key) is None

    def _search(self, record: Record, api: BatchApi) -> News | None:
        """Look for a batch whose create got no answer. None once the record has its id."""
        since = takewhile(lambda batch: batch.id != record.newest_before, api.newest_first())
        taken = {other.remote for other in self.records.all()} | set(record.not_ours)
        unproven = False
        for batch in since:
            if api.labels_batches:
                ours = batch.label == record.id
            elif batch.id in taken or batch.size != len(record.lines):
                continue
            elif not batch.ended:
                # With no label, only its results can show that a batch of this size is ours.
                unproven = True
                continue
            elif not (ours := {key for key, _ in api.results(batch)} == record.lines.keys()):
                record.not_ours.append(batch.id)
                self.records.save(record)
            if ours:
                record.remote = batch.id
                self.records.save(record)
                return None
        if unproven:
            return News(Notice("batches.unproven"))
        now = time.monotonic()
        if now - self._missed_since.setdefault(record.id, now) < SEARCH_SECONDS:
            return News(Notice("batches.searching"))
        self._end(record)
        never = Fault(Kind.PASSING, Notice("calls.batch_never_created"))
        return News(never.notice, over=True, failed=dict.fromkeys(record.lines, never))

    def _collect(self, record: Record, api: BatchApi, remote: Remote) -> dict[str, Fault]:
        outcomes = {key: outcome for key, outcome in api.results(remote) if key in record.lines}
        if sum(not isinstance(each, Fault) for each in outcomes.values()) < remote.answered:
            # The missing ones are paid for, and would otherwise be sent again.
            raise Fault(Kind.LOST, Notice("calls.batch_short"))
        missing = unanswered(remote.error or remote.state)
        failed, billed = {}, []
        for key, line in record.lines.items():
            outcome = outcomes.get(key, missing)
            reply = _reply(outcome, line, record.model, api.key)
            if isinstance(reply, Fault):
                failed[key] = reply
            elif key not in record.erased:
                self._replies.put_under(key, record.model.model, line.stage, reply)
            if not isinstance(outcome, Fault):
                paid = None if isinstance(reply, Fault) else reply
                billed.append((key, paid, _bounds(record, key)))
        self._replies.sync()
        self._end(record, billed)
        return failed

    def _end(
        self, record: Record, billed: Sequence[tuple[str, Reply | None, dict[str, Any]]] = ()
    ) -> None:
        with self._ledger(record) as ledger:
            ledger.end_batch(record.id, billed)
        self.records.remove(record)

    def _ledger(self, record: Record) -> closing[Ledger]:
        """A batch is booked to the run that sent it, whichever collects it."""
        return closing(Ledger(self._store.ledger(record.run), None, {}, self._attempt))


def _reply(outcome: Outcome, line: Line, model: Model, key: str) -> Reply | Fault:
    try:
        if isinstance(outcome, Fault):
            raise outcome.with_traceback(None)
        return read_completion(outcome, line.sent, key)
    except Fault as fault:
        # The prompt may fit beside a lower limit, which a direct call finds out.
        may_fit = fault.kind is Kind.TOO_LONG and line.most_output != model.max_tokens
        if fault.kind in FINAL and not may_fit:
            return Reply(finish=FINAL[fault.kind], detail=str(fault), sent=line.sent)
        return fault


def _bounds(record: Record, key: str) -> dict[str, Any]:
    line, model = record.lines[key], record.model
    bounds = {"most_input": line.most_input, "most_output": line.most_output}
    return {"stage": line.stage, "model": model.name} | bounds
