"""How a run tells whoever watches what it is doing. By default only warnings are shown."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class Watcher:
    """Override what you want to hear. The methods are called from any thread."""

    def planned(self, stage: str, units: int) -> None:
        """`units` more units of work are to come in `stage`."""

    def advanced(self, stage: str, shard: str, units: int) -> None:
        """A shard has now done `units` units in all."""

    def noted(self, message: str) -> None:
        """Something that a person should know now."""

    def doubted(self, message: str) -> None:
        """A reason not to act on what is about to be returned."""
        warnings.warn(message, stacklevel=2)


_watchers = [Watcher()]


def watcher() -> Watcher:
    return _watchers[-1]


@contextmanager
def watched_by(new: Watcher) -> Iterator[None]:
    _watchers.append(new)
    try:
        yield
    finally:
        _watchers.remove(new)
