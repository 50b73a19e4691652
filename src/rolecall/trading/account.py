"""The account that a trader is shown each day. sql/trading/decisions.sql keeps the same books."""

import math
from dataclasses import dataclass

from rolecall.spec.actions import EXPOSURES, Action


@dataclass(frozen=True)
class Account:
    """As it stands at a close, before that day's decision. Returns are log returns."""

    action: Action | None = None
    exposure: int = 0
    day_return: float = 0.0
    cumulative_return: float = 0.0
    days_held: int = 0
    position_return: float = 0.0

    def after(self, action: Action | None, close: float, next_close: float) -> "Account":
        """The account at the next close. A day without a usable decision is flat."""
        exposure = EXPOSURES[action] if action else 0
        # Adding 0.0 turns -0.0, which would be shown as a loss, into 0.0.
        earned = exposure * math.log(next_close / close) + 0.0
        kept = exposure == self.exposure
        return Account(
            action=action,
            exposure=exposure,
            day_return=earned,
            cumulative_return=self.cumulative_return + earned,
            days_held=(self.days_held if kept else 0) + abs(exposure),
            position_return=(self.position_return if kept else 0.0) + earned,
        )
