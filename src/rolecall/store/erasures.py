"""Which conversations were erased from a store. Only hashes of them are kept."""

import json
from collections.abc import Iterable

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.store.paths import Store, write_text


def erased_marks(store: Store) -> frozenset[str]:
    """The marks, as `spec.logs.marks` gives them, of the logs that must not be taken in again."""
    if store.removal.exists():
        watcher().doubted(Notice("erasing.unfinished", store=str(store.root)))
    return _stored(store)


def keep_marks(store: Store, marks: Iterable[str]) -> None:
    write_text(store.erased, json.dumps(sorted(_stored(store).union(marks))))


def _stored(store: Store) -> frozenset[str]:
    try:
        return frozenset(json.loads(store.erased.read_bytes()))
    except FileNotFoundError:
        return frozenset()
    except (ValueError, TypeError):
        raise InputError(
            f"{store.erased} is damaged, so it is not known which conversations were erased. "
            "Restore it, or take them out of your logs and delete it."
        ) from None
