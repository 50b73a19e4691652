"""While an app's answers are timed, the collector and busy threads must not hold up their reader.

Both settings slow every other thread, so they last only while a request is out.
"""

import gc
import sys

# Each read of a socket may wait this long for the interpreter. Python's own is 5 ms.
_SWITCH_SECONDS = 0.0001
_THRESHOLDS = (2000, 10, 1000)


class _ShortPauses:
    """It is entered only on the apps' loop, so it needs no lock."""

    _requests = 0

    def __enter__(self) -> None:
        self._requests += 1
        if self._requests == 1:
            self._before = sys.getswitchinterval(), gc.get_threshold()
            sys.setswitchinterval(_SWITCH_SECONDS)
            gc.set_threshold(*_THRESHOLDS)

    def __exit__(self, *_: object) -> None:
        self._requests -= 1
        if not self._requests:
            interval, thresholds = self._before
            sys.setswitchinterval(interval)
            gc.set_threshold(*thresholds)


short_pauses = _ShortPauses()
