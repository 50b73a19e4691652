"""Puts a dialogue suite's file and a config's options for it together."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rolecall.base.strict import suggest
from rolecall.errors import InputError
from rolecall.loading.cases import need_a_character, with_cases
from rolecall.loading.logs import (
    fitted_to_logs,
    log_facts,
    replayed,
    rounds_to_replay,
    with_logged_calls,
)
from rolecall.loading.memory import with_memory
from rolecall.loading.past import NO_PAST, Past
from rolecall.loading.rules import with_persona_ids, with_schema
from rolecall.loading.scripts import language_of, with_script
from rolecall.readers.bank import Bank
from rolecall.readers.folders import located
from rolecall.readers.formats.documents import read_document
from rolecall.readers.items import read_items
from rolecall.readers.logs.matching import Chats
from rolecall.readers.personas import read_personas, with_machines
from rolecall.readers.recordings import read_recordings, sources
from rolecall.readers.suites import find_suite, in_language, read_suite
from rolecall.readers.validation import place, validate
from rolecall.spec.config import DialogueOptions
from rolecall.spec.items import Item
from rolecall.spec.runs import Dialogue
from rolecall.spec.suites import LANGUAGES, MOST_ROUNDS, Protocol, Suite, SuiteFile


def load_dialogue(
    name: str,
    settings: dict[str, Any],
    config: Path,
    path: Path,
    document: dict[str, Any],
    past: Past = NO_PAST,
) -> Dialogue:
    """The suite in the file at `path`, with its personas and items, and as yet no models."""
    options = validate(DialogueOptions, settings, config, ["suites", name])

    def where(key: str) -> str:
        return place(config, ["suites", name, key])

    listed, fallback = [], []
    if options.personas is not None:
        listed = read_personas(options.personas, config.parent, where("personas"))
        listed = past.with_earlier_ids(listed, name)

    spoken = language_of(listed) if document.get("script") else None
    language = _language(options, document, spoken, where("language"))
    file = validate(SuiteFile, in_language(document, language), path)
    if options.script and not file.script:
        raise InputError(f"{where('script')}: this suite has no script to replace. Remove it.")
    brought = options.items or options.questions or options.recorded or options.replay
    if options.memory and (brought or file.items or not file.script):
        raise InputError(
            f"{where('memory')}: goes with a script's conversations, as in `character` with only "
            "`personas`. Move it to such a suite."
        )
    for key in ("hunt", "cases"):
        if getattr(options, key):
            need_a_character(file, options, where(key))
    suite = _suite(name, language, file, options, path)

    def shipped(relative: str) -> str:
        return relative.replace("{language}", language)

    if options.personas is None and file.personas:
        fallback = read_personas(shipped(file.personas), path.parent, path.name)

    bank = Bank(suite, listed, fallback)
    chats, recordings = Chats(bank, past.erased), []
    if source := options.items or options.questions:
        read_items(located(config.parent, source), bank)
    elif logs := options.recorded or options.replay:
        recordings = read_recordings(sources(logs, config.parent), bank, chats)
        suite = fitted_to_logs(suite, file, options, chats)
    elif file.items and not listed:
        read_items(path.parent / shipped(file.items), bank)
        bank.deal_by_task()
    elif not listed and not fallback:
        raise InputError(
            f"{where('personas')}: this suite ships none. Give `personas`, `items` or `recorded`."
        )

    suite = _narrowed(suite, options, where("tasks"))
    known = [*listed, *fallback, *bank.personas.values()]
    marked = with_machines(known, options.machines, where("machines"))
    bank.personas = {persona.id: persona for persona in marked[len(listed) + len(fallback) :]}
    rules = [with_schema(rule, config.parent) for rule in options.rules]
    options = options.replaced(rules=[with_persona_ids(r, known, where("rules")) for r in rules])

    def with_own_cases(part: Dialogue) -> Dialogue:
        if not options.cases:
            return part
        return with_cases(part, located(config.parent, options.cases), known, where("cases"))

    if not (source or recordings or bank.items):
        personas = marked[: options.limit]
        part = Dialogue(
            suite=suite,
            personas=tuple(personas),
            items=(),
            models=(),
            rules=options.rules,
            hunt=options.hunt,
        )
        part = with_own_cases(part)
        if options.memory:
            part = with_memory(part, options.memory, where("memory"))
        if options.script:
            return with_script(part, located(config.parent, options.script))
        return with_script(part, path.parent / shipped(file.script)) if file.script else part
    replay = None
    if options.replay:
        replay = rounds_to_replay(chats, bank, suite, options, config.parent, where("replay"))
    # Limits apply to each recording apart, or the first would use them up.
    groups: list[Iterable[Item]] = [
        [bank.items[id_] for id_ in each.replies if replay is None or id_ in replay]
        for each in recordings
    ]
    chosen = {
        item.id: with_logged_calls(item, chats)
        for group in groups or [bank.items.values()]
        for item in _selected(group, suite, options)
    }
    items = list(chosen.values())
    personas = [bank.personas[id_] for id_ in dict.fromkeys(item.persona_id for item in items)]
    if not items:
        raise InputError(
            f"{where('tasks')}: no item is of these tasks. Add some, or choose others."
        )
    part = Dialogue(
        suite=suite,
        personas=tuple(personas),
        items=tuple(replayed(items, replay, chats) if replay else items),
        models=(),
        recordings=() if replay else tuple(recordings),
        logs=log_facts(chats, items, suite, replay),
        rules=options.rules,
        hunt=options.hunt,
    )
    return with_own_cases(part)


def shipped_suite(name: str, language: str) -> Suite:
    """A suite as it is shipped, with no personas or items."""
    path = find_suite(name, name)
    file = validate(SuiteFile, in_language(read_suite(path), language), path)
    return _suite(name, language, file, DialogueOptions(), path)


def _language(
    options: DialogueOptions, document: dict[str, Any], spoken: str | None, where: str
) -> str:
    written = document.get("languages")
    known = [name for name in written if name in LANGUAGES] if isinstance(written, list) else []
    known = known or ["en"]
    if options.language not in (None, *known):
        raise InputError(f"{where}: the suite is not written in it. Use {' or '.join(known)}.")
    return options.language or str(spoken if spoken in known else known[0])


def _suite(
    name: str, language: str, file: SuiteFile, options: DialogueOptions, path: Path
) -> Suite:
    fields = {field: getattr(file, field) for field in Protocol.model_fields}
    rounds = options.rounds or file.rounds
    fixed = min(rounds, file.rounds)
    if file.script:
        # A script fills any number of rounds. Its default is no limit on the user's own files.
        brought = options.items or options.questions
        rounds = fixed = options.rounds or (MOST_ROUNDS if brought else file.rounds)
    unguided = file.guidance == "exemplars" and not options.exemplars
    return Suite.model_validate(
        fields
        | {
            "name": name,
            "title": file.title or name,
            "language": language,
            "rounds": fixed,
            "total_rounds": rounds,
            "judge_every": options.judge_every,
            "guidance": "none" if unguided else file.guidance,
            "questions_per_task": options.per_task or file.questions_per_task,
            "environments": _pool(path.parent / file.environments) if file.environments else {},
        }
    )


def _pool(path: Path) -> dict[str, str]:
    """Each environment's category."""
    pool = read_document(path)
    if not isinstance(pool, dict) or not all(isinstance(names, list) for names in pool.values()):
        raise InputError(f"{path.name}: should map each category to a list of environments.")
    return {str(name): str(category) for category, names in pool.items() for name in names}


def _narrowed(suite: Suite, options: DialogueOptions, where: str) -> Suite:
    if options.tasks is None:
        return suite
    chosen = {name: suite.find_task(name) for name in options.tasks}
    for name, task in chosen.items():
        if task is None:
            raise InputError(f'{where}: no task "{name}". {suggest(name, suite.tasks)}')
    tasks = {name: task for name, task in suite.tasks.items() if name in chosen.values()}
    return suite.replaced(tasks=tasks)


def _selected(found: Iterable[Item], suite: Suite, options: DialogueOptions) -> list[Item]:
    items = [item for item in found if item.task in suite.tasks]
    kept = list(dict.fromkeys(item.persona_id for item in items))[: options.limit]
    if options.per_task:
        items = _first_of_each_task(items, options.per_task)
    chosen = set(kept)
    return [
        item.replaced(turns=item.turns[: 1 if item.pair else suite.rounds])
        for item in items
        if item.persona_id in chosen
    ]


def _first_of_each_task(items: Iterable[Item], count: int) -> list[Item]:
    """The first `count` of each persona and task. A pair counts as one, and stays whole."""
    taken: Counter[tuple[str, str]] = Counter()
    ranks: dict[tuple[str, str], int] = {}
    kept = []
    for item in items:
        unit = ("pair", item.pair) if item.pair else ("item", item.id)
        if unit not in ranks:
            taken[item.persona_id, item.task] += 1
            ranks[unit] = taken[item.persona_id, item.task]
        if ranks[unit] <= count:
            kept.append(item)
    return kept
