"""A progress bar for each stage, or plain lines where stderr is not a terminal."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from rolecall.base.notices import Notice
from rolecall.base.output import printable
from rolecall.base.progress import Watcher, watched_by
from rolecall.cli.terminal import console

LINES_A_STAGE = 4


class _Bars(Watcher):
    def __init__(self) -> None:
        self.progress = Progress(
            TextColumn("{task.description}"),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(elapsed_when_finished=True),
            console=console(stderr=True),
            refresh_per_second=4,
            redirect_stdout=False,
        )
        self._lock = threading.Lock()
        self._bars: dict[str, TaskID] = {}
        self._planned: Counter[str] = Counter()
        self._done: Counter[str] = Counter()
        self._by_shard: Counter[tuple[str, str]] = Counter()

    def planned(self, stage: str, units: int) -> None:
        if not units:
            return
        self._planned[stage] += units
        if self.progress.console.is_terminal:
            if stage not in self._bars:
                self._bars[stage] = self.progress.add_task(stage)
            self.progress.update(self._bars[stage], total=self._planned[stage])
            self.progress.start()

    def advanced(self, stage: str, shard: str, units: int) -> None:
        with self._lock:
            # A retried shard counts from 0 again, and the bar does not go back.
            step = max(0, units - self._by_shard[stage, shard])
            self._by_shard[stage, shard] += step
            self._done[stage] += step
            done, total = self._done[stage], self._planned[stage]
        if stage in self._bars:
            self.progress.update(self._bars[stage], completed=done)
        elif total and LINES_A_STAGE * done // total > LINES_A_STAGE * (done - step) // total:
            self.noted(Notice("commands.progress", stage=stage, done=done, total=total))

    def noted(self, message: str) -> None:
        self.progress.console.print(Text(printable(message)), soft_wrap=True)

    def doubted(self, message: str) -> None:
        self.noted(Notice("commands.warning", message=message))


@contextmanager
def progress_bars() -> Iterator[None]:
    bars = _Bars()
    try:
        with watched_by(bars):
            yield
    finally:
        if bars.progress.live.is_started:
            bars.progress.stop()
