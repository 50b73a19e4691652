"""Warns of models that their provider retires, as LiteLLM's bundled list has it."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from rolecall.base.progress import watcher
from rolecall.gateway.model_list import listings
from rolecall.spec.entries import AGENT, APP, LOCAL
from rolecall.spec.models import Model


def warn_of_retirements(models: Iterable[Model]) -> None:
    for name in dict.fromkeys(model.model for model in models):
        if not name.startswith((AGENT, APP, LOCAL)) and (warning := retirement(name, date.today())):
            watcher().doubted(warning)


def retirement(model: str, today: date) -> str | None:
    known = listing(model)
    if not (day := known.get("deprecation_date")):
        return None
    if day <= today.isoformat():
        fate = f"was retired on {day}, by LiteLLM's list, so its calls may fail"
    else:
        fate = f"retires on {day}, by LiteLLM's list, and cannot be asked after that"
    if successor := known.get("successor_model"):
        provider, slash, _ = model.partition("/")
        prefix = provider + slash if slash else ""
        return f"{model} {fate}. Its successor is {prefix}{successor.removeprefix(prefix)}."
    return f"{model} {fate}. The list names no successor."


def listing(model: str) -> dict[str, Any]:
    """This provider's own entry: another may serve a model of the same name for longer."""
    provider, slash, _ = model.partition("/")
    for known in listings(model, provider):
        if not slash or known.get("litellm_provider", "").startswith(provider):
            return known
    return {}
