"""What one cell can mean as a number or a date, under each convention that allows it."""

import datetime
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from rolecall.base.text import as_text

# NFKC would also turn 10² into 102.
_NARROW = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "−‐‑–"), ord("-")),
    **dict.fromkeys(map(ord, "’ʼ"), ord("'")),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f")),
}
_MAX_LENGTH = 100

_CURRENCY = (
    r"(?:[A-Z]{0,3}[$¥￥]|[£￡￦€\u20a0-\u20bf฿]|[美港日欧]?元|円|zł|Kč|kr\.?|Fr\.|Rs\.?"
    r"|USD|EUR|GBP|JPY|CNY|CNH|RMB|HKD|TWD|KRW|INR|SGD|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF"
    r"|BRL|MXN|ZAR|TRY|RUB)"
)
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?) ?(?:{_CURRENCY} *)?(?P<inner>[-+]?)"
    r"(?P<digits>[0-9.,](?:[0-9.,' ]*[0-9.,])?)(?P<exponent>[eE][-+]?[0-9]{1,3})?"
    rf"(?P<trailing>-?)(?: *{_CURRENCY})?"
)


def _digits(mark: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?P<gap>[{group}' ])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if group == "," else ""
    return re.compile(rf"(?P<whole>[0-9]*|{thousands}{lakhs})(?:[{mark}](?P<fraction>[0-9]*))?")


_DIGITS = {"point": _digits(".", ","), "comma": _digits(",", ".")}

_WEEKDAY = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +|[ ,]*\(?(?:星期|周)[一二三四五六日天]\)?"
)
_TIME = re.compile(
    r"(?:t|,? +(?:at )?|(?<=日))(?:[上下]午 ?)?(?:[01]?[0-9]|2[0-3]):[0-5][0-9]"
    r"(?::[0-6][0-9](?:[.,][0-9]+)?)?(?: ?[ap]\.?m\.?)?(?: ?[a-z]{1,5})?"
    r"(?: ?[-+][0-9]{1,2}(?::?[0-9]{2})?)?$"
    r"|(?<=^[0-9]{8})t[0-9]{4,6}(?:z|[-+][0-9]{2,4})?$"
)
_ORDINAL = re.compile(r"(?<=[0-9])(?:st|nd|rd|th)|\bof\b|(?<=sep)t(?!e)")
_DATE_PART = re.compile(r"[0-9]+|[a-z]+|[^-/.,' 年月日号]")
_NAMED_MONTH = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y")
_UNAMBIGUOUS = ("%Y %m %d", *_NAMED_MONTH, *(form.replace("%b", "%B") for form in _NAMED_MONTH))
_COMPACT = re.compile(r"((?:1[89]|2[01])[0-9]{2})([0-9]{2})([0-9]{2})")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})")
_EPOCH = re.compile(r"[0-9]{9,13}")
_DAY_SECONDS = 86_400


def number_readings(cell: object) -> dict[str, float]:
    """The cell's value under "point" and under "comma", where each gives a finite number."""
    if isinstance(cell, str):
        readings = _spelled_number(_plain(cell))
    elif isinstance(cell, int | float | Decimal) and not isinstance(cell, bool):
        # By way of text, because float() raises on a huge integer.
        readings = dict.fromkeys(_DIGITS, float(str(cell)))
    else:
        readings = {}
    return {key: value for key, value in readings.items() if math.isfinite(value)}


def _plain(text: str) -> str:
    return " ".join(text.translate(_NARROW).split()) if len(text) <= _MAX_LENGTH else ""


def _spelled_number(text: str) -> dict[str, float]:
    # Accountants write a negative amount in brackets.
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    amount = _AMOUNT.fullmatch(text)
    if amount is None:
        return {}
    sign = amount["sign"] + amount["inner"] + amount["trailing"]
    # 12,- is a round price in German, not minus twelve.
    if amount["trailing"] and amount["digits"].endswith((",", ".")):
        sign = sign[:-1]
    if len(sign) > 1:
        return {}
    readings = {}
    for convention, pattern in _DIGITS.items():
        parts = pattern.fullmatch(amount["digits"])
        if parts and (parts["whole"] or parts["fraction"]):
            if amount["exponent"] and parts["gap"]:
                continue
            whole = re.sub("[^0-9]", "", parts["whole"])
            fraction, exponent = parts["fraction"] or "", amount["exponent"] or ""
            readings[convention] = float(f"{sign}0{whole}.{fraction}{exponent}")
    return readings


def date_readings(cell: object) -> dict[str, datetime.date]:
    """The cell's date under "dmy" and under "mdy", where each gives a real one."""
    first: datetime.date | None
    second: datetime.date | None
    if isinstance(cell, datetime.date):
        first = second = cell.date() if isinstance(cell, datetime.datetime) else cell
    elif parts := _YEAR_LAST.fullmatch(text := _date_text(cell)):
        first = _date(parts[4], parts[3], parts[1])
        second = _date(parts[4], parts[1], parts[3])
    else:
        first = second = _unambiguous_date(text)
    return {order: date for order, date in (("dmy", first), ("mdy", second)) if date}


def _date_text(cell: object) -> str:
    text = _WEEKDAY.sub("", _plain(as_text(cell)).lower())
    return _TIME.sub("", text).strip()


def _unambiguous_date(text: str) -> datetime.date | None:
    if parts := _COMPACT.fullmatch(text):
        return _date(*parts.groups())
    # pandas writes dates to JSON as milliseconds since 1970. Only at midnight is the day certain.
    if _EPOCH.fullmatch(text):
        days, rest = divmod(int(text), _DAY_SECONDS * (1000 if len(text) > 10 else 1))
        return None if rest else datetime.date(1970, 1, 1) + datetime.timedelta(days)
    forms = ("%Y %m %d", "%y %m %d") if "年" in text else _UNAMBIGUOUS
    return _parsed(" ".join(_DATE_PART.findall(_ORDINAL.sub("", text))), forms)


def _date(year: str, month: str, day: str) -> datetime.date | None:
    return _parsed(f"{year} {month} {day}", ["%Y %m %d" if len(year) == 4 else "%y %m %d"])


def _parsed(text: str, forms: Sequence[str]) -> datetime.date | None:
    for form in forms:
        with suppress(ValueError):
            return datetime.datetime.strptime(text, form).date()
    return None


def dotted(cells: Sequence[object]) -> bool:
    """Whether every date with the year last has dots, as only day-first countries write it."""
    spelled = (_YEAR_LAST.fullmatch(_date_text(cell)) for cell in cells)
    return all(parts[2] == "." for parts in spelled if parts)


def year_may_be_first(cells: Sequence[object]) -> bool:
    """Whether a column like 25/01/02, 25/01/03 lies much closer together with the year first."""
    year_first, year_last = [], set()
    for cell in cells:
        parts = _YEAR_LAST.fullmatch(_date_text(cell))
        if parts is None or len(parts[1]) != 2 or len(parts[4]) != 2:
            return False
        date = _date(parts[1], parts[3], parts[4])
        if date is None:
            return False
        year_first.append(date.year)
        year_last.add(parts[4])
    return len(set(year_first)) < len(year_last)
