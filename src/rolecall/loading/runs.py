"""Reads a config and all that it names, and refuses what could not run, before anything is paid."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.secrets import HIDDEN
from rolecall.base.templates import render_system_prompt
from rolecall.errors import InputError
from rolecall.loading.apps import need_history
from rolecall.loading.dialogues import load_dialogue
from rolecall.loading.memory import need_user_ids
from rolecall.loading.models import (
    check_budget,
    check_names,
    check_own_personas,
    look_up,
    own_personas_for,
    refuse_twins,
)
from rolecall.loading.own_kinds import check_ids
from rolecall.loading.past import Past
from rolecall.loading.retirements import warn_of_retirements
from rolecall.loading.rules import need_tools
from rolecall.loading.scripts import note_other_languages
from rolecall.loading.trading import load_trading
from rolecall.readers.config import ConfigSource, opened_config
from rolecall.readers.folders import located
from rolecall.readers.suites import find_suite, read_suite
from rolecall.readers.validation import place
from rolecall.spec.config import NAME, NAME_RULE, Config
from rolecall.spec.models import Model
from rolecall.spec.runs import Dialogue, Run
from rolecall.spec.suites import JUDGE_SEES
from rolecall.spec.trading import ORIGINAL, Trading
from rolecall.store.erasures import erased_marks
from rolecall.store.paths import Store


def load_run(
    source: ConfigSource,
    snapshot: str,
    *,
    need_keys: bool = True,
    store: Store | None = None,
) -> Run:
    """Personas keep the ids that they have in the `store`, and the logs erased from it stay out."""
    if not NAME.fullmatch(snapshot):
        raise InputError(f"--snapshot {NAME_RULE}, such as 2026-w14.")
    with opened_config(source) as (config, path):
        past = Past(store, config.name, erased_marks(store) if store else frozenset())
        run = _resolved(config, path, snapshot, past, need_keys=need_keys)
    return run if isinstance(source, Mapping) else run.replaced(source=str(path.absolute()))


def load_pinned(pin: Path, config: Path) -> Run:
    """A run as it was written down when it began. Only its secrets are read from the config."""
    try:
        run = Run.model_validate_json(pin.read_bytes())
    except ValueError:
        raise InputError(
            f"{pin} is damaged. Delete it, and Retry goes on with the config as it is now."
        ) from None

    def with_secrets(role: str, model: Model) -> Model:
        if HIDDEN not in model.model_dump_json(include={"api_base", "params"}):
            return model
        with opened_config(config) as (now, _):
            listed = {"model": now.models, "judge": now.judges, "generator": [now.generator]}
        for entry in listed[role]:
            if entry and entry.name == model.name:
                return model.with_secrets_of(entry)
        raise InputError(
            f'{config.name}: "{model.name}" is gone, and Retry needs the secret in its entry. '
            "Put it back, or start a new run."
        )

    return run.with_callers(with_secrets)


def _resolved(config: Config, path: Path, snapshot: str, past: Past, *, need_keys: bool) -> Run:
    # Files first: their errors come at once, and looking up models takes seconds.
    suites = [_part(name, settings, path, past) for name, settings in config.suites.items()]
    parts = [part for part in suites if isinstance(part, Dialogue)]
    tradings = [part for part in suites if isinstance(part, Trading)]
    needs_models = any(not part.recordings for part in parts) or any(r.rollouts for r in tradings)
    needs_generator = any(part.needs_generator for part in parts)
    needs_judges = [part.suite.name for part in parts if part.suite.needs_judges]
    for part in parts:
        if part.hunt and not config.generator:
            raise InputError(
                f"{place(path, ['suites', part.suite.name, 'hunt'])}: a hunt needs a `generator` "
                "to play the user. Add one, such as `generator: openai/gpt-6.2-sol`."
            )
    _need_roles(config, path, models=needs_models, judges=needs_judges, generator=needs_generator)

    def models_of(role: str) -> list[Model]:
        return [
            look_up(entry, path, [role, index], need_key=need_keys)
            for index, entry in enumerate(getattr(config, role))
        ]

    models = models_of("models") if needs_models else []
    judges = models_of("judges") if parts else []
    refuse_twins(judges, place(path, ["judges"]))
    generator = None
    if config.generator and (needs_generator or any(part.script or part.hunt for part in parts)):
        generator = look_up(config.generator, path, ["generator"], need_key=need_keys)
    for part in parts:
        _note_limits(part, config)
    run = Run(
        config=config,
        snapshot=snapshot,
        generator=generator,
        judges=tuple(judges),
        dialogues=tuple(_with_models(part, models) for part in parts),
        tradings=tuple(_with_traders(part, models, path) for part in tradings),
    )
    for part in run.dialogues:
        need_user_ids(part, place(path, ["suites", part.suite.name, "memory"]))
        need_history(part, place(path, ["suites", part.suite.name, "replay"]))
        need_tools(part, place(path, ["suites", part.suite.name, "rules"]))
    callers = [model for _, model in run.callers]
    for model in models:
        check_own_personas(model, callers, place(path, ["models"]))
    for asked in [part.models for part in run.dialogues] + [part.models for part in run.tradings]:
        refuse_twins(asked, place(path, ["models"]))
    warn_of_retirements(callers)
    check_names(callers, path.name)
    if config.budget_usd is not None:
        check_budget(callers, place(path, ["budget_usd"]))
    return run


def _part(name: str, settings: dict[str, Any], config: Path, past: Past) -> Dialogue | Trading:
    if isinstance(settings.get("file"), str):
        path = located(config.parent, settings["file"])
    else:
        path = find_suite(name, place(config, ["suites", name]))
    document = read_suite(path)
    if document.get("pipeline") == "replay":
        return load_trading(name, settings, config, path, document)
    part = load_dialogue(name, settings, config, path, document, past)
    check_ids(part, path, place(config, ["suites", name, "rules"]))
    return part


def _need_roles(
    config: Config, path: Path, *, models: bool, judges: list[str], generator: bool
) -> None:
    """`judges` are the suites that need some."""
    if models and not config.models:
        raise InputError(f"{path.name}: no `models`. List at least one model to evaluate.")
    if judges and not config.judges:
        raise InputError(
            f"{path.name}: no `judges`, which {judges[0]} needs. List at least one, and better two."
        )
    if generator and not config.generator:
        raise InputError(
            f"{path.name}: no `generator`, and this run needs one to write questions, exemplars "
            "or the simulated user's turns. Add one, such as `generator: openai/gpt-6.2-sol`."
        )


def _note_limits(part: Dialogue, config: Config) -> None:
    """What this run will not see, said before anything is paid."""
    name = part.suite.name
    if not config.generator:
        note_other_languages(part)
    judged = [rule.id for rule in part.rules if rule.judged]
    if judged and not config.judges:
        watcher().noted(Notice("running.rules_unchecked", suite=name, rules=judged))
    if config.judges and (long := sum(len(item.turns) > JUDGE_SEES for item in part.items)):
        seen = {"least": JUDGE_SEES // 2, "most": JUDGE_SEES}
        watcher().noted(Notice("running.long_conversations", count=long, suite=name, **seen))


def _with_models(part: Dialogue, models: list[Model]) -> Dialogue:
    ids = {persona.id: persona.name for persona in part.personas}
    asked = [] if part.recordings else models
    for model in asked:
        if _is_blind(model) and part.suite.persona_in == "system" and not part.personas[0].card:
            _note_blind(model, part.suite.name)
    return part.replaced(models=_fitted(asked, part.suite.temperature, ids))


def _with_traders(part: Trading, models: list[Model], config: Path) -> Trading:
    ids = {rollout.persona: "" for rollout in part.rollouts}
    fitted = _fitted(models if ids else [], part.temperature, ids)
    for index, model in enumerate(fitted):
        _check_wordings(part, model, place(config, ["models", index, "personas"]))
        _check_told(part, model, place(config, ["models", index, "system_prompt"]))
    return part.replaced(models=fitted)


def _check_wordings(part: Trading, model: Model, where: str) -> None:
    for rollout in part.rollouts:
        if rollout.wording != ORIGINAL and rollout.persona in model.own_personas:
            raise InputError(
                f'{where}: "{model.name}" has its own "{rollout.persona}", but the `paraphrases` '
                f"of {part.name} reword the suite's text. Turn `paraphrases` off, or list your "
                "text under the suite's `personas`, with a `paraphrase_1`."
            )


def _check_told(part: Trading, model: Model, where: str) -> None:
    if not part.traders or not _is_blind(model):
        return
    if not model.keeps_state:
        raise InputError(
            f"{where}: has no {{{{ persona }}}}, so no persona of {part.name} would reach "
            f'"{model.name}". Add {{{{ persona }}}} to it, or remove `system_prompt`.'
        )
    _note_blind(model, part.name)


def _is_blind(model: Model) -> bool:
    """The prompt is rendered, as its prose may hold the word "persona" too."""
    if (source := model.system_prompt) is None:
        return False
    return (
        len({render_system_prompt(source, text, "A name") for text in ("A persona", "Other")}) == 1
    )


def _note_blind(model: Model, suite: str) -> None:
    watcher().noted(Notice("running.not_told", model=model.name, suite=suite))


def _fitted(models: list[Model], temperature: float, names: dict[str, str]) -> list[Model]:
    return [own_personas_for(model.at_temperature(temperature), names) for model in models]
