"""Looking after a store's batches outside any run."""

from collections.abc import Callable
from contextlib import closing

from rolecall.base.notices import Notice
from rolecall.errors import InputError
from rolecall.gateway.batches.apis import api_of
from rolecall.gateway.batches.lifecycle import Batches
from rolecall.gateway.batches.records import Record, Records
from rolecall.gateway.batches.waves import progress
from rolecall.gateway.failures.faults import Fault
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.store.paths import Store


def tend(store: Store, record: Record, say: Callable[[str], None], *, cancel: bool) -> bool:
    """Say how a batch stands, after storing its replies or cancelling it. False if that failed."""
    facts = {"id": record.id, "run": record.run, "batch": record.notice}
    try:
        with closing(ReplyStore(store.calls)) as replies:
            news = Batches(store, replies, "").check(record)
        if news.over:
            stored = len(record.lines) - len(news.failed)
            say(Notice("batches.stored", count=stored, **facts))
        elif not cancel or (news.remote and news.remote.cancelled):
            say(Notice("batches.running", progress=progress(record, news), **facts))
        elif record.remote:
            api_of(record.model).cancel(record.remote)
            say(Notice("batches.cancelling", **facts))
        else:
            # A batch that only looks like ours may be someone else's.
            say(Notice("batches.not_cancelled", state=news.state, **facts))
            return False
    except Fault as fault:
        say(Notice("batches.unreachable", fault=fault.notice, fix=fault.fix, **facts))
        return False
    return True


def give_up(store: Store, id_: str) -> Record:
    for record in Records(store).all():
        if id_ in (record.id, record.remote):
            with closing(ReplyStore(store.calls)) as replies:
                Batches(store, replies, "").forget(record)
            return record
    raise InputError(f'--forget: no batch is called "{id_}". `rolecall batches` lists them.')
