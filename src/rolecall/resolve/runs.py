"""Reads a config and all that it names, and refuses what could not run, before anything is paid."""

from pathlib import Path
from typing import Any

from rolecall.config import NAME, NAME_RULE, Config, read_config
from rolecall.errors import InputError
from rolecall.models import Model
from rolecall.resolve.dialogues import resolve_dialogue
from rolecall.resolve.entries import (
    check_budget,
    check_names,
    look_up,
    match_personas,
    refuse_twins,
)
from rolecall.runspec import Dialogue, Run
from rolecall.suites import find_suite, read_suite
from rolecall.validation import place


def resolve(path: Path, snapshot: str, *, need_keys: bool = True) -> Run:
    if not NAME.fullmatch(snapshot):
        raise InputError(f"--snapshot {NAME_RULE}, such as 2026-w14.")
    config = read_config(path)
    # Files first: their errors come at once, and looking up models takes seconds.
    parts = [_part(name, settings, path) for name, settings in config.suites.items()]
    needs_generator = any(part.needs_generator for part in parts)
    _need_roles(config, path, generator=needs_generator)

    def models_of(role: str) -> list[Model]:
        return [
            look_up(entry, path, [role, index], need_key=need_keys)
            for index, entry in enumerate(getattr(config, role))
        ]

    models, judges = models_of("models"), models_of("judges")
    refuse_twins(judges, place(path, ["judges"]))
    generator = None
    if config.generator and needs_generator:
        generator = look_up(config.generator, path, ["generator"], need_key=need_keys)
    run = Run(
        config=config,
        snapshot=snapshot,
        generator=generator,
        judges=tuple(judges),
        dialogues=tuple(_with_models(part, models, path) for part in parts),
    )
    callers = [model for _, model in run.callers]
    check_names(callers, path.name)
    if config.budget_usd is not None:
        check_budget(callers, place(path, ["budget_usd"]))
    return run


def _part(name: str, settings: dict[str, Any], config: Path) -> Dialogue:
    if isinstance(settings.get("file"), str):
        path = config.parent / Path(settings["file"]).expanduser()
    else:
        path = find_suite(name, place(config, ["suites", name]))
    return resolve_dialogue(name, settings, config, path, read_suite(path))


def _need_roles(config: Config, path: Path, *, generator: bool) -> None:
    if not config.models:
        raise InputError(f"{path.name}: no `models`. List at least one model to evaluate.")
    if not config.judges:
        raise InputError(f"{path.name}: no `judges`. List at least one, and better two.")
    if generator and not config.generator:
        raise InputError(
            f"{path.name}: no `generator`, and this run needs one to write questions, exemplars "
            "or the simulated user's turns. Add one, such as `generator: openai/gpt-4o`."
        )


def _with_models(part: Dialogue, models: list[Model], path: Path) -> Dialogue:
    if part.recordings:
        return part
    where = place(path, ["models"])
    models = [
        match_personas(model.at_temperature(part.suite.temperature), part.personas, where)
        for model in models
    ]
    refuse_twins(models, where)
    return part.replaced(models=models)
