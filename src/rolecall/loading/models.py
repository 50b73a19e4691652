"""Looks up what a model entry leaves unsaid: its weights, endpoint, price and defaults."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.gateway.model_list import (
    ROOM_TO_REASON,
    batch_api,
    list_price,
    listings,
    prompt_cache,
    reasons,
    reply_room,
)
from rolecall.gateway.sending.addresses import goes_direct, missing_key, named_key
from rolecall.gateway.sending.agents import ids_taken, load_agent
from rolecall.loading.apps import app_fields, tools_of
from rolecall.loading.past import is_known_by_name
from rolecall.readers.folders import located
from rolecall.readers.personas import read_personas
from rolecall.readers.validation import Keys, place
from rolecall.spec.entries import AGENT, APP, LOCAL, ModelEntry
from rolecall.spec.models import Model
from rolecall.spec.params import TOKEN_LIMITS, limit_in
from rolecall.spec.personas import name_key
from rolecall.spec.prices import Price

# An evaluated model's temperature comes from the suite. These are part of every call's key, and
# the limit that is sent is higher: see gateway/sending/reply_limits.py.
DEFAULTS: dict[str, dict[str, Any]] = {
    "models": {"max_tokens": 2048},
    "generator": {"max_tokens": 4096, "temperature": 0.9},
    "judges": {"max_tokens": 2048, "temperature": 0},
}
# More slots than this were no faster on a CPU.
EMBEDDED_SLOTS = 2


def look_up(entry: ModelEntry, config: Path, keys: Keys, *, need_key: bool) -> Model:
    where = place(config, keys)
    role = str(keys[0])
    for key in ("system_prompt", "personas", "http", "tools", "reply_field"):
        if role != "models" and getattr(entry, key) is not None:
            raise InputError(f"{where}: only evaluated models take `{key}`. Remove it.")
    fields: dict[str, Any] = dict(entry) | {"defaults": DEFAULTS[role]}
    if entry.personas is not None:
        own = read_personas(entry.personas, config.parent, place(config, [*keys, "personas"]))
        fields["own_personas"] = {persona.id: persona for persona in own}
    fields["tools"] = tools_of(entry, config.parent, where)
    if entry.batch and entry.model.startswith((AGENT, APP, LOCAL)):
        raise _no_batch_api(entry, where)
    if entry.http:
        return Model(**fields | app_fields(entry, where, need_key=need_key))
    if entry.model.startswith(AGENT):
        return Model(**fields | _agent(entry, config.parent, where, role))
    if entry.model.startswith(LOCAL):
        fields["room"] = _room(entry, role, ROOM_TO_REASON)
        return Model(**fields | _embedded(entry, config.parent, download=need_key))

    if need_key and entry.api_key_env and not named_key(entry):
        raise missing_key(entry, entry.api_key_env, where)
    name = "openai"
    if not goes_direct(entry):
        from rolecall.gateway.sending import through_litellm

        name = through_litellm.provider_of(entry, where)
        if need_key and not (entry.api_key_env or entry.api_base):
            through_litellm.check_own_key(entry, where)
        fields["api_base"] = through_litellm.endpoint_of(entry, name)
    fields["price"] = entry.price or list_price(entry, name)
    fields |= {"batch_api": batch_api(entry, name), "prompt_cache": prompt_cache(entry, name)}
    fields |= {
        "room": _room(entry, role, reply_room(entry, name)),
        "reasons": reasons(entry, name),
        "own_server": bool(entry.api_base) and not listings(entry.model, name),
    }
    if entry.batch and not fields["batch_api"]:
        raise _no_batch_api(entry, where)
    return Model(**fields)


def _room(entry: ModelEntry, role: str, most: int) -> int | None:
    chosen = entry.params.keys() & TOKEN_LIMITS or limit_in(entry.params)
    return None if chosen else max(most, int(DEFAULTS[role]["max_tokens"]))


def _no_batch_api(entry: ModelEntry, where: str) -> InputError:
    return InputError(
        f'{where}: "{entry.name}" has no batch API that Rolecall can use. Only the chat models of '
        "OpenAI's and Anthropic's own APIs have one. Remove `batch: true`."
    )


def _agent(entry: ModelEntry, folder: Path, where: str, role: str) -> dict[str, Any]:
    try:
        function, source = load_agent(entry.model.removeprefix(AGENT), str(folder))
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    # Without a version, an edited agent must still not be answered by its old replies.
    by_source = {} if entry.version else {"version": source, "agent_source": source}
    ids = ids_taken(function) if role == "models" else set()
    told = {"takes_ids": bool(ids), "takes_user_id": "user_id" in ids}
    return {"agent_folder": str(folder), **by_source, **told}


def own_personas_for(model: Model, names: Mapping[str, str]) -> Model:
    """Keep those of an entry's own personas that stand in for one of a suite's `names`, by id.

    A lone persona stands in for a suite's only one whatever their ids, as an edited card's file
    often has another name.
    """
    own, ids = dict(model.own_personas), list(names)
    for persona in filter(is_known_by_name, model.own_personas.values()):
        namesakes = [id_ for id_ in ids if name_key(names[id_]) == name_key(persona.name)]
        if persona.id not in names and len(namesakes) == 1 and namesakes[0] not in own:
            own[namesakes[0]] = own.pop(persona.id)
    if len(own) == len(ids) == 1:
        if ids[0] not in own:
            names = {"model": model.name, "own": next(iter(own)), "theirs": ids[0]}
            watcher().noted(Notice("gateway.lone_persona", **names))
        return model.replaced(own_personas={ids[0]: next(iter(own.values()))})
    return model.replaced(own_personas={id_: own[id_] for id_ in ids if id_ in own})


def check_own_personas(model: Model, in_suites: Sequence[Model], where: str) -> None:
    """A persona that replaces none would leave an edit untested, and the gate would pass it."""
    used = {
        persona.id
        for each in in_suites
        if each.name == model.name
        for persona in each.own_personas.values()
    }
    unused = ", ".join(sorted(model.own_personas.keys() - used)[:5])
    if unused and not used:
        raise InputError(
            f'{where}: no persona of the suites has the id of one of "{model.name}" ({unused}). '
            "Give each the id, or the card name, of the one that it replaces."
        )
    if unused:
        watcher().noted(Notice("gateway.unused_personas", model=model.name, ids=unused))


def _embedded(entry: ModelEntry, folder: Path, *, download: bool) -> dict[str, Any]:
    from rolecall.gateway.local.weights import fetch, needs_download

    spec = entry.model.removeprefix(LOCAL)
    if spec.lower().endswith(".gguf") and ":" not in spec:
        spec = str(located(folder, spec))
    found = {}
    if download or not needs_download(spec):
        weights = fetch(spec)
        found = {"weights_path": str(weights.path), "weights_digest": weights.digest}
    else:
        watcher().noted(Notice("gateway.weights_missing", model=entry.name))
    chosen = "concurrency" in entry.model_fields_set
    return found | {
        "price": entry.price or Price(input=0, output=0),
        "concurrency": entry.concurrency if chosen else EMBEDDED_SLOTS,
    }


def refuse_twins(models: Sequence[Model], where: str) -> None:
    seen: dict[str, Model] = {}
    for model in models:
        twin = seen.setdefault(model.key, model)
        if twin is not model:
            raise InputError(
                f'{where}: "{twin.name}" and "{model.name}" would send the same requests and share '
                "every reply. Remove one, or give one `sample: 2` to ask afresh."
            )


def check_names(models: Sequence[Model], where: str) -> None:
    """Spending is booked by name, so a name means one model at one price in every role."""
    seen: dict[str, Model] = {}
    for model in models:
        other = seen.setdefault(model.name, model)
        if (other.model, other.price) != (model.model, model.price):
            raise InputError(
                f'{where}: "{model.name}" names two entries that differ in model or price. '
                "Give each its own `name`."
            )


def check_budget(models: Sequence[Model], where: str) -> None:
    for model in models:
        if model.price is None:
            raise InputError(
                f'{where}: cannot be enforced, as "{model.name}" has no known price. '
                "Give it `price: {input: ..., output: ...}`, in USD a million tokens."
            )
        if model.price.output and model.max_tokens is None:
            raise InputError(
                f'{where}: cannot be enforced, as a reply of "{model.name}" may be of any length. '
                "Set `max_tokens` or `max_completion_tokens` under its `params`."
            )
