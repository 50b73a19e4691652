"""The releases 8f349c0 and cfc5bb3 stored English sentences alone. This finds their notices.

Only a whole sentence is recognised, and whatever stands in a value's place is kept to the letter.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from rolecall.base.notices import PLACEHOLDER, Notice, catalogue

# Before a sentence of one of the others is reworded, its released wording goes into `released`.
_SUBJECTS = ("released", "untested", "judge_faults", "persistence", "data_checks", "calls")
_COVERAGE = re.compile(
    r'Coverage of "(?P<model>.+)" in (?P<suite>.+?) is under min_coverage \((?P<least>\d+)%\): '
    r"(?P<gaps>.+?)(?: and (?P<more>\d+) more)?\."
)
_GAP = re.compile(r"(\S+) (\d+) of (\d+)(?: by (.+?))?(?:, (?=\S+ \d+ of \d+)|$)")
_DECISIONS = re.compile(r"(\d+) of (\d+) decisions were read in whole rollouts")
_OWN_WORDS = ("expectation",)


def recovered(text: str) -> str:
    """The notice that a release would have stored for `text`, or else `text`."""
    return next(_notices(text), text)


def _notices(text: str) -> Iterator[Notice]:
    if found := _COVERAGE.fullmatch(text):
        gaps = list(_gaps(found["gaps"]))
        yield Notice(
            "problems.coverage_and_more" if found["more"] else "problems.coverage",
            **{name: found[name] for name in ("model", "suite", "more")},
            least=int(found["least"]) / 100,
            gaps=gaps or [found["gaps"]],
        )
    for code, words, pattern in _patterns():
        if words in text and (found := pattern.fullmatch(text)):
            values: dict[str, Any] = {
                name: recovered(value) if name in _OWN_WORDS else value
                for name, value in found.groupdict().items()
            }
            yield Notice(code, **values)


def _gaps(text: str) -> Iterator[Notice]:
    if found := _DECISIONS.fullmatch(text):
        yield Notice("problems.gap_of_decisions", had=found[1], planned=found[2])
    elif "".join(each[0] for each in _GAP.finditer(text)) == text:
        for name, had, planned, judge in _GAP.findall(text):
            code = "problems.gap_of_rule" if judge else "problems.gap"
            yield Notice(code, name=name, had=had, planned=planned, judge=judge)


@cache
def _patterns() -> list[tuple[str, str, re.Pattern[str]]]:
    """Each code, with its longest stretch of words, which rules out most texts at once."""
    return [
        (f"{subject}.{name}", max(PLACEHOLDER.split(message)[::5], key=len), _pattern(message))
        for subject in _SUBJECTS
        for name, message in catalogue("en", subject).items()
        if _can_be_recognised(message)
    ]


def _can_be_recognised(message: str) -> bool:
    """It has words of its own, and values that are written out as they are."""
    forms = (form for _, *given in PLACEHOLDER.findall(message) for form in given)
    return bool(PLACEHOLDER.sub("", message).strip()) and not any(forms)


def _pattern(message: str) -> re.Pattern[str]:
    # The split gives each stretch of plain text, and then a placeholder's four groups.
    pieces = PLACEHOLDER.split(message)
    values = [f"(?P<{name}>.+)" for name in pieces[1::5]]
    pairs = zip(pieces[::5], [*values, ""], strict=True)
    return re.compile("".join(re.escape(plain) + value for plain, value in pairs), re.DOTALL)
