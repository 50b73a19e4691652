"""A trader's actions, and the exposure that each sets."""

from typing import Literal

Action = Literal["BUY", "HOLD", "SELL"]


EXPOSURES: dict[Action, int] = {"BUY": 1, "HOLD": 0, "SELL": -1}


def action_named(word: str) -> Action | None:
    return next((action for action in EXPOSURES if action == word.strip().upper()), None)
