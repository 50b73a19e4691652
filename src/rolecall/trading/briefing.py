"""What a trader is told. A day's text is made from that day and the one before, and no other."""

from collections.abc import Sequence
from itertools import pairwise

from rolecall.base.templates import Message, render, render_system_prompt, user_message
from rolecall.spec.markets import Market
from rolecall.spec.models import Model
from rolecall.spec.trading import ORIGINAL, Rollout, Rules, wordings
from rolecall.spec.trading_options import Trader, WorkedDay
from rolecall.trading.account import Account


class Briefing:
    """The messages of one rollout. `trader` is None for the baseline."""

    def __init__(self, model: Model, rules: Rules, rollout: Rollout, trader: Trader | None) -> None:
        self.reasons_first = rollout.injection == "cot"
        self._system = _system_prompt(model, rollout, trader)
        self._rules = render(
            "trading/rules",
            explain_actions=rules.explain_actions,
            example=trader.example if trader and rollout.injection == "one_shot" else None,
            worked_day=_worked_day_text(rules.worked_day),
        )

    def messages(self, history: Sequence[tuple[str, str]], today: str) -> list[Message]:
        """The days that are kept, as (day, reply) pairs, and the day to decide."""
        messages = [{"role": "system", "content": self._system}] if self._system else []
        rules = self._rules
        for day, reply in history:
            messages += [self._turn(rules, day), {"role": "assistant", "content": reply}]
            rules = ""
        return [*messages, self._turn(rules, today)]

    def _turn(self, rules: str, day: str) -> Message:
        return user_message("trading/turn", rules=rules, day=day, reasons_first=self.reasons_first)


def day_text(market: Market, index: int, account: Account, *, mask: bool) -> str:
    day = market.days[index]
    shown = market.masked(day) if mask else day
    return render(
        "trading/day",
        date=None if mask else day.date.isoformat(),
        symbol=market.shown_as,
        number=index + 1,
        close=_price(shown.close),
        change=day.close / market.days[index - 1].close - 1 if index else None,
        news=shown.news,
        filings=shown.filings,
        account=account,
    )


def _worked_day_text(day: WorkedDay) -> str:
    account = Account()
    for action, closes in zip(day.actions, pairwise(day.closes), strict=True):
        account = account.after(action, *closes)
    return render(
        "trading/day",
        date=None,
        number=len(day.closes),
        close=_price(day.closes[-1]),
        change=day.closes[-1] / day.closes[-2] - 1,
        news=[day.news],
        filings=[],
        account=account,
    )


def _price(close: float) -> str:
    return f"{close:.2f}" if close >= 10 else f"{close:#.5g}"


def _system_prompt(model: Model, rollout: Rollout, trader: Trader | None) -> str:
    if trader is None:
        text, name = render("trading/baseline"), ""
    elif rollout.wording == ORIGINAL and (own := model.own_personas.get(rollout.persona)):
        text, name = own.text, own.name
    else:
        text, name = wordings(trader)[rollout.wording], trader.name
    if model.system_prompt is None:
        return text
    return render_system_prompt(model.system_prompt, text, name)
