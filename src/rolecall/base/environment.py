"""Settings of the whole process. Libraries read some on import, and none may phone home."""

import ctypes
import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "GX_ANALYTICS_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
    "LITELLM_LOCAL_BLOG_POSTS": "True",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_POLICY_TEMPLATES": "True",
    # In its other mode LiteLLM loads any .env file that it finds, and could spend a key
    # that the user never offered.
    "LITELLM_MODE": "PRODUCTION",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
}

# Polars' signal handler makes a wait with no timeout deaf to Ctrl-C, so ours wake this often.
WAKE_SECONDS = 0.25


_borrowing = threading.Lock()
_borrowers: list[object] = []
_borrowed: list[str] = []


def switch_off_telemetry() -> list[str]:
    """For a process of our own. Returns the variables that the user had not set."""
    unset = [name for name in NO_TELEMETRY if name not in os.environ]
    os.environ.update({name: NO_TELEMETRY[name] for name in unset})
    return unset


@contextmanager
def without_telemetry() -> Iterator[None]:
    """For a call from another program, whose environment is put back when the last call ends."""
    with _borrowing:
        _borrowers.append(object())
        _borrowed.extend(switch_off_telemetry())
    try:
        yield
    finally:
        with _borrowing:
            _borrowers.pop()
            while _borrowed and not _borrowers:
                os.environ.pop(_borrowed.pop(), None)


def tune_collector() -> None:
    """For a process of our own. Python's defaults nearly double the libraries' time to import."""
    gc.set_threshold(50_000, 20, 100)


def release_memory() -> None:
    """Hand back what a step has finished with, or the next one's peak stands on top of it."""
    # The oldest generation is the libraries' own objects, and searching it takes most of a second.
    gc.collect(1)
    # Only glibc has this, and only glibc keeps so much.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
