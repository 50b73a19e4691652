"""Settings of the whole process. Libraries read some on import, and none may phone home."""

import ctypes
import gc
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address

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

_PROXIES = ("http_proxy", "https_proxy", "all_proxy")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

# Polars' signal handler makes a wait with no timeout deaf to Ctrl-C, so ours wake this often.
WAKE_SECONDS = 0.25
_M_ARENA_MAX = -8


_borrowing = threading.Lock()
_borrowers: list[object] = []
_borrowed: dict[str, str | None] = {}


def switch_off_telemetry() -> dict[str, str | None]:
    """For a process of our own. Returns what each variable that it changed was before."""
    changes = {name: value for name, value in NO_TELEMETRY.items() if name not in os.environ}
    changes |= _loopback_without_proxy() | _without_spare_proxy()
    before = {name: os.environ.get(name) for name in changes}
    os.environ.update(changes)
    return before


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _loopback_without_proxy() -> dict[str, str]:
    """A proxy cannot reach this machine's own servers, and LiteLLM and Prefect would ask it to."""
    if not any(map(_setting, _PROXIES)) or _setting("no_proxy").strip() == "*":
        return {}
    # httpx refuses an IPv6 address in brackets.
    hosts = [host.strip(" []") for host in _setting("no_proxy").split(",")]
    listed = ",".join(dict.fromkeys(filter(None, [*hosts, *_LOOPBACK])))
    return dict.fromkeys(["no_proxy", "NO_PROXY"], listed)


def _without_spare_proxy() -> dict[str, str]:
    """Beside the other two, ALL_PROXY is never used. If it is SOCKS, httpx would not even start."""
    return dict.fromkeys(["all_proxy", "ALL_PROXY"], "") if all(map(_setting, _PROXIES)) else {}


def _setting(name: str) -> str:
    return os.environ.get(name) or os.environ.get(name.upper()) or ""


@contextmanager
def without_telemetry() -> Iterator[None]:
    """For a call from another program, whose environment is put back when the last call ends."""
    with _borrowing:
        _borrowers.append(object())
        _borrowed.update(switch_off_telemetry() | _borrowed)
    try:
        yield
    finally:
        with _borrowing:
            _borrowers.pop()
            while _borrowed and not _borrowers:
                name, before = _borrowed.popitem()
                os.environ.pop(name, None)
                if before is not None:
                    os.environ[name] = before


def tune_collector() -> None:
    """For a process of our own. Python's defaults nearly double the libraries' time to import."""
    gc.set_threshold(50_000, 20, 100)


def share_one_heap() -> None:
    """For a run's own process. What one thread frees, glibc would keep from the next step."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Hand back what a step has finished with, or the next one's peak stands on top of it."""
    # The oldest generation is the libraries' own objects, and searching it takes most of a second.
    gc.collect(1)
    # Only glibc has this, and only glibc keeps so much.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
