"""What the page carries for its scripts: JSON, and rollouts within a budget of bytes."""

import json
from itertools import groupby
from operator import itemgetter
from typing import Any

from rolecall.base.notices import Language, Notice, catalogue, worded
from rolecall.reporting.figures import Figures, report_query
from rolecall.tables.reading import Rows

# With the transcripts, the charts' library and the tables, this keeps a page under 15 MB.
ROLLOUT_BYTES = 3_000_000

_SUBJECTS = (
    *("characters", "charts", "common", "lapses", "logs", "marks", "parts", "profile"),
    *("transcripts", "versions", "words"),
)
_CELL = ("suite", "model", "symbol", "injection")


def script_json(value: Any) -> str:
    """JSON that no text in it can end a script element with."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c")


def script_bytes(value: Any) -> int:
    return len(script_json(value).encode())


def messages(language: Language) -> dict[str, str]:
    """The catalogues that assets/messages.js words from."""
    return {
        f"{subject}.{name}": text
        for subject in _SUBJECTS
        for name, text in catalogue(language, subject).items()
    }


def in_language(data: Any, language: Language) -> Any:
    """With each notice in it worded."""
    match data:
        case Notice():
            return worded(data, language)
        case dict():
            return {name: in_language(value, language) for name, value in data.items()}
        case list() | tuple():
            return [in_language(each, language) for each in data]
    return data


def cells(figures: Figures) -> Rows:
    """The rollouts that are drawn, by model, symbol and injection, with their personas' figures."""
    if not figures("replays"):
        return []
    groups = {
        key: list(rows) for key, rows in groupby(figures("persona_figures"), itemgetter(*_CELL))
    }
    shown = figures.fetch(report_query("shown_rollouts"), budget=ROLLOUT_BYTES)
    found = []
    for key, group in groupby(shown, itemgetter(*_CELL)):
        rollouts = list(group)
        drawn = {(row["persona"], row["wording"]) for row in rollouts}
        first = next(row for row in rollouts if row["dates"])
        own = ("persona", "wording", "seed", "whole", "actions", "returns")
        found.append(
            {name: value for name, value in first.items() if name not in own}
            | {"rollouts": [{name: row[name] for name in own} for row in rollouts]}
            | {"groups": [r for r in groups[key] if (r["persona"], r["wording"]) in drawn]}
        )
    return found
