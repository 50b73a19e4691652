"""What there is to fix: a persona, its file and its cases. What cannot be is refused here."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.strict import suggest
from rolecall.base.text import quoted
from rolecall.dialogue.messages import messages_for
from rolecall.errors import InputError
from rolecall.fixing.files.sources import Editable, editables
from rolecall.gateway.sending.agents import load_agent
from rolecall.hunting.footing import unfounded
from rolecall.loading.cases import with_footing
from rolecall.loading.kept_cards import cast_of, edited, kept_cards
from rolecall.loading.rules import is_among
from rolecall.readers.cases import read_cases
from rolecall.readers.folders import located
from rolecall.spec.cases import KeptCase
from rolecall.spec.entries import AGENT
from rolecall.spec.hunts import Commitment
from rolecall.spec.lapses import Rule
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.runs import Dialogue, Run
from rolecall.store.catalog import manifests
from rolecall.store.paths import Store
from rolecall.tables.reading import reading, rows_of

MOST_SEEN = 3

_FOUND = """
    select
        case_id as id, persona_id, kind, messages, coalesce(quote, '') as quote,
        cases.rule_json, sort = 'rule' as was_own
    from cases join commitments using (run, suite, persona_id, kind)
    where suite = ? and model = ? order by persona_id, kind, wording
"""


class Fault(NamedTuple):
    commitment: Commitment
    cases: list[KeptCase]

    @property
    def seen(self) -> list[KeptCase]:
        """The cases that the search may read and play. The others are kept for the proof."""
        return self.cases[::2][:MOST_SEEN]


@dataclass(frozen=True)
class Job:
    part: Dialogue
    persona: Persona
    """The suite's, which is all that judges and pushing users ever read."""
    model: Model
    generator: Model
    judges: tuple[Model, ...]
    card: Editable
    faults: list[Fault]

    @property
    def told(self) -> Persona:
        return self.model.told_of(self.persona)

    @property
    def rules(self) -> list[Rule]:
        return [rule for rule in self.part.rules if rule.holds_for(self.persona.id)]


def jobs_of(
    run: Run, store: Store, folder: Path, persona: str | None, model: str | None
) -> list[Job]:
    """`folder` is the config's."""
    config = Path(run.source).name or "The config"
    if not run.judges:
        raise InputError(
            f"{config}: no `judges`, so `fix` cannot prove an edit. A character that says nothing "
            "breaks no rule, and only a judge can tell that it is still itself. Add one, or two."
        )
    name = _model(run, model, config)
    jobs: dict[str, Job] = {}
    for part in with_footing(run, store).dialogues:
        target = next((each for each in part.models if each.name == name), None)
        if target is None or not part.suite.is_scored:
            continue
        chosen = [each for each in part.personas if persona is None or is_among(each, [persona])]
        exported = _exported(run, part, folder)
        hunted = [each for each in _hunted(run, part, target, store) if each.id not in exported]
        cases = [*_kept(part, target), *hunted]
        chosen = [each for each in chosen if any(case.persona_id == each.id for case in cases)]
        if not chosen:
            continue
        if run.generator is None:
            raise InputError(
                f"{config}: no `generator`, so `fix` cannot write an edit. Add one, such as "
                "`generator: openai/gpt-6.2-sol`."
            )
        cards = _cards(run, part, target, chosen, folder)
        for each in chosen:
            faults = _by_fault([case for case in cases if case.persona_id == each.id])
            job = Job(part, each, target, run.generator, run.judges, cards[each.id], faults)
            jobs.setdefault(each.id, job)
    if not jobs:
        raise _nothing_to_fix(run, persona, config)
    return [*jobs.values()]


def _model(run: Run, wanted: str | None, config: str) -> str:
    models = {model.name: model for part in run.dialogues for model in part.models}
    if not models:
        raise InputError(
            f"{config}: no model plays a character here, so `fix` cannot try an edit. Give it a "
            "config with `models`, and `personas` under the suite `character`."
        )
    if wanted is None and len(models) > 1:
        raise InputError(
            f"{config}: an edit is proven on one model. Name it with --model: {', '.join(models)}."
        )
    name = wanted or next(iter(models))
    if name not in models:
        raise InputError(f"--model: no model is called {quoted(name)}. {suggest(name, models)}")
    if _has_own_prompt(models[name]):
        raise InputError(
            f"{config}: {quoted(name)} is an app with a prompt of its own, so `fix` cannot edit "
            "what it is told. Edit the app, and check that with `rolecall compare`. Or list the "
            "model behind it, with the app's prompt as `system_prompt`, and fix the card there."
        )
    return name


def _has_own_prompt(model: Model) -> bool:
    """An app has, and so has an agent that is given the question and no card."""
    if model.agent_folder is None:
        return model.http is not None
    function, _ = load_agent(model.model.removeprefix(AGENT), model.agent_folder)
    taken = inspect.signature(function).parameters.keys()
    return "question" in taken and taken.isdisjoint({"persona", "messages"})


def _cards(
    run: Run, part: Dialogue, model: Model, personas: Sequence[Persona], folder: Path
) -> dict[str, Editable]:
    """Where the model's entry has its own version of a persona, that is the one to edit."""
    cards: dict[str, Editable] = {}
    for own, given in [
        (True, model.personas),
        (False, run.config.suites[part.suite.name].get("personas")),
    ]:
        told = {p.id: model.told_of(p) for p in personas if (p.id in model.own_personas) == own}
        if told:
            found = editables([*told.values()], given, folder, run.config.encoding)
            cards |= {id_: found[each.id] for id_, each in told.items()}
    if not all(_reaches(part, model, model.told_of(each)) for each in personas):
        raise InputError(
            f"The `system_prompt` of {quoted(model.name)} has no {{{{ persona }}}}, so `fix` "
            "cannot edit what it is told. Put {{ persona }} in it."
        )
    return cards


def _reaches(part: Dialogue, model: Model, told: Persona) -> bool:
    versions = (told, told.replaced(text="Another"))
    one, other = (messages_for(part.suite, model, each, "", [], "") for each in versions)
    return told.card is not None or one != other


def _kept(part: Dialogue, model: Model) -> Iterator[KeptCase]:
    told = {each.id: model.told_of(each) for each in part.personas}
    for case in part.cases:
        if gone := unfounded(case, told[case.persona_id]):
            why = Notice("kept.unfounded", words=[*map(quoted, gone)])
            watcher().noted(Notice("kept.untested", cases=case.id, cause=why))
        else:
            yield case


def _exported(run: Run, part: Dialogue, folder: Path) -> Sequence[str]:
    """For these ids the file of cases speaks: someone may have reworded or deleted them there."""
    named = run.config.suites[part.suite.name].get("cases")
    return read_cases(located(folder, named)).exported if named else ()


def _hunted(run: Run, part: Dialogue, model: Model, store: Store) -> Iterator[KeptCase]:
    """The cases of the config's latest hunt, but for cards that have been edited since.

    Each is held to the config's rule of that id as it now stands, and goes with a deleted one.
    """
    suite = part.suite.name
    hunts = [
        each["run"]
        for each in manifests(store)
        if each["name"] == run.config.name and each["finished"] and not each.get("pruned")
        if each["config"]["suites"].get(suite, {}).get("hunt")
    ]
    if not hunts:
        return
    stale: list[str] = []
    if then := kept_cards(store, hunts[-1]).suites.get(suite):
        now = cast_of(part)
        told = edited(then.told(model.name), now.told(model.name))
        stale = sorted({*edited(then.reference, now.reference), *told})
    if stale:
        watcher().noted(Notice("fixing.stale_hunt", run=hunts[-1], personas=stale))
    with reading(store, hunts[-1:], only_for=_FOUND) as db:
        rows = rows_of(db, _FOUND, suite, model.name)
    for row in rows:
        persona, written, was_own = row["persona_id"], row.pop("rule_json"), row.pop("was_own")
        rule = next((r for r in part.rules if r.id == row["kind"] and r.holds_for(persona)), None)
        if persona not in stale and (rule or not was_own):
            yield KeptCase(rule=rule or (written and Rule.model_validate_json(written)), **row)


def _by_fault(cases: Sequence[KeptCase]) -> list[Fault]:
    """People edit the file of cases, which comes first, so a kind's first rule is its rule."""
    kinds: dict[str, dict[tuple[str, ...], KeptCase]] = {}
    for case in cases:
        kinds.setdefault(case.kind, {}).setdefault(case.messages, case)
    listed = ([*each.values()] for each in kinds.values())
    return [Fault(Commitment(kind=own[0].kind, rule=own[0].rule), own) for own in listed]


def _nothing_to_fix(run: Run, persona: str | None, config: str) -> InputError:
    known = [each for part in run.dialogues for each in part.personas]
    if persona and not any(is_among(each, [persona]) for each in known):
        ids = [each.id for each in known]
        return InputError(f"--persona: no persona is {quoted(persona)}. {suggest(persona, ids)}")
    return InputError(
        f"{config}: there is no case to fix{f' for {quoted(persona)}' if persona else ''}. Run it "
        "with `hunt: 24` under the suite `character`, or name a file there with `cases`."
    )
