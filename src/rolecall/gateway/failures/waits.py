"""How long a provider's refusal says to wait."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

_UNITS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
_PART = r"(\d+(?:\.\d+)?)(ms|h|m|s) ?"
# Google's, OpenAI's and Groq's bodies, as in "try again in 13m45.6s".
_SPAN = re.compile(rf"(?:retryDelay\W+|(?:retry|try again) in )((?:{_PART})+)", re.IGNORECASE)
# OpenRouter gives the moment, in milliseconds, as a header and in the body.
_MOMENT = re.compile(r"x-ratelimit-reset\W+(\d{13})\b", re.IGNORECASE)
_GOOGLE_DAY = re.compile(r"quotaId\W+\w*PerDay")
_LONGEST = timedelta(days=366).total_seconds()


def seconds_to_wait(body: str, headers: Mapping[str, str]) -> float | None:
    wait = _stated(body, headers)
    return None if wait is None else min(max(wait, 0), _LONGEST)


def _stated(body: str, headers: Mapping[str, str]) -> float | None:
    if _GOOGLE_DAY.search(body):
        # Its `retryDelay` is for the minute even then.
        return _until_pacific_midnight()
    if retry_after := headers.get("retry-after"):
        if re.fullmatch(r"\s*\d+(\.\d+)?\s*", retry_after):
            return float(retry_after)
        with suppress(ValueError):
            date = parsedate_to_datetime(retry_after)
            return date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    if span := _SPAN.search(body):
        return sum(float(n) * _UNITS[unit] for n, unit in re.findall(_PART, span[1].lower()))
    moment = _MOMENT.search(f"x-ratelimit-reset {headers.get('x-ratelimit-reset')} {body}")
    return int(moment[1]) / 1000 - time.time() if moment else None


def _until_pacific_midnight() -> float | None:
    """ai.google.dev/gemini-api/docs/rate-limits"""
    try:
        now = datetime.fromtimestamp(time.time(), ZoneInfo("America/Los_Angeles"))
    except ZoneInfoNotFoundError:
        return None
    midnight = (now + timedelta(days=1)).replace(hour=0, minute=0, second=0, microsecond=0)
    return midnight.timestamp() - now.timestamp()
