"""A damaged calls.sqlite is named and set aside, and what can be read of it is kept."""

import pytest

from rolecall.base.progress import Watcher, watched_by
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.models import Model

PAGE = 4096
CALLS = [
    Call(Model(name="m", model="m"), "responses", [{"role": "user", "content": str(n)}])
    for n in range(100)
]


def reply_to(call):
    """So long that each has a page to itself."""
    return Reply(content=call.key * 45)


def blank_one_reply(content):
    start = content.index((CALLS[50].key * 2).encode()) // PAGE * PAGE
    return content[:start] + bytes(PAGE) + content[start + PAGE :]


@pytest.fixture
def path(tmp_path):
    store = ReplyStore(tmp_path / "calls.sqlite")
    for call in CALLS:
        store.put(call, reply_to(call))
    store.close()
    return tmp_path / "calls.sqlite"


@pytest.fixture
def notes():
    watcher, notes = Watcher(), []
    watcher.noted = notes.append
    with watched_by(watcher):
        yield notes


@pytest.mark.parametrize(
    ("damage", "lost"),
    [
        (blank_one_reply, [50]),
        (lambda content: b"x" * PAGE + content[PAGE:], []),
        (lambda content: content[: content.index((CALLS[90].key * 2).encode())], range(90, 100)),
        (lambda content: b"not a database" * 99, range(100)),
    ],
    ids=["a blank page", "the first page", "cut short", "another file"],
)
def test_only_the_damaged_replies_are_lost(path, notes, damage, lost):
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    store = ReplyStore(path)
    found = [store.get(call.key) for call in CALLS]
    assert found == [None if n in lost else reply_to(call) for n, call in enumerate(CALLS)]
    [aside] = path.parent.glob("calls-damaged-*.sqlite")
    assert aside.read_bytes() == damaged
    [note] = notes
    assert f"{path} was damaged, and is set aside as {aside.name}. {100 - len(lost)} repl" in note
    store.close()


def test_another_run_goes_on_with_the_mended_file(path, notes):
    path.write_bytes(blank_one_reply(path.read_bytes()))
    first, second = ReplyStore(path), ReplyStore(path)
    assert first.get(CALLS[50].key) is None
    second.put(CALLS[50], Reply(content="Again."))
    assert first.get(CALLS[50].key).content == "Again."
    assert len(notes) == 1
    first.close()
    second.close()
