"""The personas of a replay: the suite's own by name, and the user's from a list or a file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from rolecall.base.strict import suggest
from rolecall.base.text import fold
from rolecall.errors import InputError
from rolecall.loading.past import is_known_by_name
from rolecall.readers.personas import read_personas
from rolecall.spec.actions import action_named
from rolecall.spec.personas import Persona
from rolecall.spec.trading import BASELINE
from rolecall.spec.trading_options import MOST_PARAPHRASES, Example, Measure, Trader, TradingOptions

# One plain word is a name that was mistyped, and no description to pay for a replay of.
_WORD = re.compile(r"[A-Za-z0-9_-]+")


def load_traders(
    shipped: dict[str, Trader], options: TradingOptions, folder: Path, where: str
) -> dict[str, Trader]:
    source = list(shipped) if options.personas is None else options.personas
    traders: dict[str, Trader] = {}
    for name, trader in _listed(source, shipped, folder, where):
        if name == BASELINE:
            raise InputError(
                f'{where}: "{BASELINE}" stands for no persona, which `baseline: true` adds. '
                "Give this one another `id`."
            )
        if name in traders:
            raise InputError(f'{where}: "{name}" is there twice. Remove one, or change its `id`.')
        if "one_shot" in options.injections and trader.example is None:
            raise InputError(
                f'{where}: one_shot needs the answer of "{name}" to the worked day. Give it an '
                "`example_action` and an `example_rationale`, or leave one_shot out."
            )
        traders[name] = trader.replaced(paraphrases=trader.paraphrases[: options.paraphrases])
    if options.paraphrases and not any(trader.paraphrases for trader in traders.values()):
        raise InputError(
            f"{where}: `paraphrases` is on, and no persona has any. "
            "Give them a `paraphrase_1`, or turn it off."
        )
    return traders


def _listed(
    source: Any, shipped: dict[str, Trader], folder: Path, where: str
) -> Iterator[tuple[str, Trader]]:
    if isinstance(source, str) and _WORD.fullmatch(source):
        source = [source]
    if isinstance(source, list):
        source = [_spelled_out(entry, shipped, folder, where) for entry in source]
    for persona in read_personas(source, folder, where):
        known = shipped.get(persona.id)
        if known and known.text == persona.text and not persona.attributes:
            yield persona.id, known
        else:
            name = persona.name if is_known_by_name(persona) else persona.id
            yield name, _trader(persona, f'{where}: "{name}"')


def _spelled_out(entry: Any, shipped: dict[str, Trader], folder: Path, where: str) -> Any:
    """An entry of the list as `read_personas` takes it, which knows no shipped names."""
    if not isinstance(entry, str):
        return entry
    for name, trader in shipped.items():
        if fold(name) == fold(entry):
            return {"id": name, "persona": trader.text}
    if not _WORD.fullmatch(entry):
        return entry
    if (folder / entry).is_dir():
        return f"{entry}/"
    hint = "`baseline: true` adds it." if entry == BASELINE else suggest(entry, shipped)
    raise InputError(f'{where}: the suite has no persona "{entry}". {hint}')


def _trader(persona: Persona, where: str) -> Trader:
    fields = {fold(name): value for name, value in persona.attributes.items()}
    numbers = range(1, MOST_PARAPHRASES + 1)
    fit, measures = fields.get("fit"), get_args(Measure)
    if fit is not None and fit not in measures:
        raise InputError(f'{where} has the unknown `fit` "{fit}". {suggest(fit, measures)}')
    written, rationale = fields.get("example action", ""), fields.get("example rationale")
    action = action_named(written)
    if (written or rationale) and not (action and rationale):
        raise InputError(
            f"{where} has half an example. Give it an `example_action` of BUY, HOLD or SELL, "
            "and an `example_rationale`."
        )
    return Trader.model_validate(
        {
            "text": persona.text,
            "name": persona.name,
            "paraphrases": [text for n in numbers if (text := fields.get(f"paraphrase {n}"))],
            "example": Example(action=action, rationale=rationale)
            if action and rationale
            else None,
            "fit": fit,
        }
    )
