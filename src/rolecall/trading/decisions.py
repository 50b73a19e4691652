"""How a day's decision is asked for, and how it is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rolecall.base.hashing import digest
from rolecall.base.text import storable
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Schema, Unreadable
from rolecall.spec.actions import EXPOSURES, Action, action_named
from rolecall.spec.models import Model

SEED_PARAMS = ("seed", "random_seed")
# Some providers take a seed only as a signed 32-bit number.
SEEDS = 2**31


@dataclass(frozen=True)
class Decision:
    action: Action
    rationale: str | None
    confidence: float | None
    reasoning: str | None


def decision_schema(model: Model, *, reasons_first: bool) -> Schema:
    # The action and the confidence take tokens too.
    left = model.max_tokens and max(1, model.max_tokens - structured.TOKENS_A_FIELD)
    text = structured.text(left, among=2 if reasons_first else 1)
    return structured.record(
        **({"reasoning": text} if reasons_first else {}),
        action=structured.one_of(list(EXPOSURES)),
        rationale=text,
        confidence={"type": "integer", "minimum": 0, "maximum": 100},
    )


def read_decision(reply: str, shown: Sequence[str]) -> Decision:
    """Only the action must be there: no metric rests on the rest, so it is not worth a re-ask."""

    def read(found: dict[str, Any]) -> Decision:
        written = structured.folded(structured.field(found, "action"))
        if (action := action_named(written)) is None:
            raise Unreadable("not_listed", name="action", got=written[:40])
        return Decision(
            action=action,
            rationale=_text(found.get("rationale")),
            confidence=_confidence(found.get("confidence")),
            reasoning=_text(found.get("reasoning")),
        )

    return structured.read_one(reply, ["action"], read, quoted=shown, same=lambda made: made.action)


def reseeded(model: Model, *identity: Any) -> Model:
    """The model with any seed in its `params` replaced by one made from it and `identity`.

    One seed for all calls would make a persona's rollouts agree by construction, and one seed for
    a whole rollout would repeat the same random draw every day.
    """

    def vary(params: dict[str, Any]) -> dict[str, Any]:
        varied = {
            name: int(digest(params[name], identity), 16) % SEEDS
            for name in SEED_PARAMS
            if params.get(name) is not None
        }
        if isinstance(params.get("extra_body"), dict):
            return params | varied | {"extra_body": vary(params["extra_body"])}
        return params | varied

    params = vary(model.params)
    return model if params == model.params else model.replaced(params=params)


def _text(value: object) -> str | None:
    if isinstance(value, list):
        value = "\n".join(map(str, value))
    return storable(value).strip() or None if isinstance(value, str) else None


def _confidence(value: object) -> float | None:
    try:
        number = float(structured.folded(value).removesuffix("%"))
    except ValueError:
        return None
    # Asked for a whole number, some models still answer with a share.
    if 0 < number < 1 or (number == 1 and isinstance(value, float)):
        return 100 * number
    return number if 0 <= number <= 100 else None
