"""A wave: the gathered calls are sent as batches, within the budget, and waited for."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from rolecall.base.environment import WAKE_SECONDS
from rolecall.base.notices import Notice, sentences
from rolecall.gateway.batches.gathering import GatheringGateway, Pile
from rolecall.gateway.batches.lifecycle import Batches, News
from rolecall.gateway.batches.records import Line, Record
from rolecall.gateway.failures.faults import TEMPORARY, Fault, Kind
from rolecall.gateway.ledger import limit_within
from rolecall.gateway.model_client import stop_notice
from rolecall.gateway.sending.dropped_params import rewritten
from rolecall.spec.models import Model

# Well under both providers' limits, of which the lower are 50,000 requests and 200 MB.
MOST_CALLS = 10_000
MOST_BYTES = 50_000_000
# So few second tries are not worth another day's wait.
STRAGGLERS = 20
TRIES = 3
FIRST_POLL_SECONDS = 2.0
LONGEST_POLL_SECONDS = 60.0
# A batch that has not changed is mentioned again after so long.
REMIND_SECONDS = 1800
_AGAIN = Notice("stops.batch_later")

Packed = tuple[Record, list[tuple[str, bytes]], dict[str, str]]


class Waves:
    def __init__(self, gateway: GatheringGateway, say: Callable[[str], None]) -> None:
        self._gateway, self._say, self._context = gateway, say, gateway.context
        self._batches = Batches(self._context.store, gateway.replies, self._context.attempt)
        self._failures: Counter[str] = Counter()
        self._most_queued: dict[str, int] = {}
        """For a model whose account turned a batch away, how many calls to send at a time."""
        self._down_since: dict[str, float] = {}
        self._created: set[str] = set()
        self._seen_running: set[str] = set()

    def release_stragglers(self) -> bool:
        """Let each model's few second tries go directly. Returns whether there were any."""
        found = False
        for pile in self._gateway.piles.values():
            again = [key for key in pile.places if key in pile.re_asks or self._failures[key]]
            if 0 < len(again) <= STRAGGLERS:
                self._say(Notice("batches.stragglers", count=len(again), model=pile.model.name))
                self._gateway.direct.update(again)
                found = True
        return found

    def send(self) -> list[Record]:
        """Create the gathered calls' batches. Returns those, and the others that are needed."""
        awaited = self._gateway.awaited
        records = self._batches.records.all(list(awaited.values()))
        sent = [record for record in records if record.id in awaited]
        waiting = sum(len(pile.places) for pile in self._gateway.piles.values())
        share = self._gateway.ledger.room() / max(waiting, 1)
        unaffordable = False
        for pile in self._gateway.piles.values():
            record = None
            try:
                for record, bodies, headers in self._packed(pile, share):
                    if self._batches.create(record, bodies, headers):
                        sent.append(record)
                        self._created.add(record.id)
                        self._down_since.pop(pile.model.name, None)
                    else:
                        time.sleep(FIRST_POLL_SECONDS)
                unaffordable |= record is None
            except Fault as fault:
                self._bear_with(pile, fault)
        if unaffordable and not sent:
            self._gateway.halt(self._gateway.ledger.reached().notice)
        return sent

    def wait(self, records: Sequence[Record]) -> None:
        """Wait until each batch has ended, or cannot be followed with this key."""
        waiting, pause = list(records), FIRST_POLL_SECONDS
        said: dict[str, tuple[str, float]] = {}
        ended: list[tuple[Record, News]] = []
        while True:
            for record in list(waiting):
                news = self._check(record)
                if news.over:
                    waiting.remove(record)
                    ended.append((record, news))
                    continue
                last, when = said.get(record.id, ("", 0))
                if news.state != last or time.monotonic() - when > REMIND_SECONDS:
                    said[record.id] = (news.state, time.monotonic())
                    how = progress(record, news)
                    self._say(Notice("batches.waiting", batch=record.notice, progress=how))
            if not waiting:
                self._fit_queues(ended)
                return
            _sleep(pause)
            pause = min(1.5 * pause, LONGEST_POLL_SECONDS)

    def _fit_queues(self, ended: Sequence[tuple[Record, News]]) -> None:
        """Halve a model's batches, but only while none gets into the account's queue for it.

        A batch is turned away at once and for free, and one that is too small may cost a day.
        """
        queued = {record.model.model for record, news in ended if not _turned_away(record, news)}
        self._most_queued = {}
        for record, _ in sorted(ended, key=lambda each: len(each[0].lines)):
            if record.model.model not in queued:
                self._most_queued[record.model.name] = len(record.lines) // 2

    def _bear_with(self, pile: Pile, fault: Fault) -> None:
        """No batch was created. An outage is waited out, as it is for direct calls."""
        model, now = pile.model, time.monotonic()
        waited = now - self._down_since.setdefault(model.name, now)
        if fault.kind in TEMPORARY and waited < model.outage_wait:
            self._say(Notice("batches.unsent", model=model.name, fault=fault.notice))
            _sleep(min(max(fault.wait or waited, FIRST_POLL_SECONDS), LONGEST_POLL_SECONDS))
        else:
            self._stop(model, Notice("stops.batch_unsent", fault=fault.notice), fault.fix or _AGAIN)

    def _packed(self, pile: Pile, share: float) -> Iterator[Packed]:
        """As many of a pile's calls as the budget and the account's queue have room for.

        Room to reason gives way to a call's `share` of the budget, as each wave may take a day.
        """
        from rolecall.gateway.batches.wire import translated

        model, shared = pile.model, pile.shared
        client = self._gateway.client(model)
        room, size, packed = self._gateway.ledger.room(), 0, self._empty(model)
        for number, call in enumerate(pile.calls()):
            if number == self._most_queued.get(model.name):
                break
            if len(packed[1]) == MOST_CALLS or size > MOST_BYTES:
                yield packed
                size, packed = 0, self._empty(model)
            record, bodies, headers = packed
            limit = limit_within(share, call, batch=True)
            request, body = translated(call, client, limit, shared, headers)
            most = model.price and model.price.at_most(
                call.most_input_tokens, request.limit or 0, batch=True
            )
            if most and most > room:
                if number:
                    left = len(pile.places) - number
                    self._say(Notice("batches.no_room", count=left, model=model.name))
                break
            sent = request.with_params(rewritten(request.params, body)).summary
            record.lines[call.key] = Line(call.stage, sent, call.most_input_tokens)
            bodies.append((call.key, json.dumps(body, ensure_ascii=False).encode()))
            room, size = room - (most or 0), size + len(bodies[-1][1])
        if packed[1]:
            yield packed

    def _empty(self, model: Model) -> Packed:
        return Record(run=self._context.run, model=model.to_store(), lines={}), [], {}

    def _check(self, record: Record) -> News:
        try:
            news = self._batches.check(record)
        except Fault as fault:
            if fault.kind not in (Kind.DENIED, Kind.REJECTED):
                return News(Notice("batches.unchecked", fault=fault.notice))
            cause = Notice("stops.batch_unreadable", batch=record.notice, fault=fault.notice)
            workspace = fault.fix if fault.fix == Notice("stops.name_workspace") else None
            self._stop(record.model, cause, workspace or Notice("stops.forget_batch", id=record.id))
            return News(fault.notice, over=True)
        cancelled = bool(news.remote and news.remote.cancelled)
        if not (cancelled or news.over):
            self._seen_running.add(record.id)
        if not news.over:
            return news
        answered = len(record.lines) - len(news.failed)
        first = next(iter(news.failed.values()), None)
        why = Notice("batches.others_failed", fault=first.notice) if first else None
        self._say(sentences(Notice("batches.ended", batch=record.notice, count=answered), why))
        if cancelled:
            # One that was cancelled before this attempt began is simply sent again.
            if record.id in self._seen_running | self._created:
                self._gateway.halt(Notice("stops.batch_cancelled", batch=record.notice))
        elif (news.remote or record.id in self._created) and not _turned_away(record, news):
            self._count_failures(record.model, news.failed)
            # A direct call can adapt to a refusal, and is not billed if it is refused again.
            kinds = (Kind.TOO_LONG, Kind.REJECTED) if answered else (Kind.TOO_LONG,)
            refused = (key for key, fault in news.failed.items() if fault.kind in kinds)
            self._gateway.direct.update(refused)
        return news

    def _count_failures(self, model: Model, failed: dict[str, Fault]) -> None:
        self._failures.update(failed.keys())
        for key, fault in failed.items():
            if fault.kind is Kind.DENIED:
                self._stop(model, Notice("stops.batch_refused", fault=fault.notice), fault.fix)
            elif self._failures[key] >= TRIES:
                cause = Notice("stops.batches_failed", count=TRIES, fault=fault.notice)
                self._stop(model, cause, _AGAIN)

    def _stop(self, model: Model, cause: str, fix: str) -> None:
        """By identity, as a batch may have been sent under another name."""
        if model.identity not in self._context.stopped:
            message = stop_notice(model, cause, fix)
            self._context.stopped[model.identity] = message
            self._say(message)


def _turned_away(record: Record, news: News) -> bool:
    """Whether a smaller batch might have been taken."""
    return bool(news.remote and news.remote.over_quota) and len(record.lines) > 1


def _sleep(seconds: float) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        time.sleep(min(left, WAKE_SECONDS))


def progress(record: Record, news: News) -> Notice:
    hours, minutes = divmod(int(time.time() - record.created) // 60, 60)
    state = news.state.replace("_", " ")
    if news.remote and news.remote.answered:
        state = Notice("batches.answered", state=state, count=news.remote.answered)
    return Notice("batches.progress", state=state, hours=hours, minutes=minutes)
