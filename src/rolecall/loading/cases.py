"""Gives a suite its kept cases, and refuses them and a hunt where they would mean nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.strict import suggest
from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.hunting.footing import dropped, unfounded
from rolecall.loading.kept_cards import Cast, cast_of, kept_cards, run_before
from rolecall.loading.rules import is_among, with_schema
from rolecall.readers.cases import Fault, read_cases
from rolecall.readers.validation import place
from rolecall.spec.cases import KeptCase, case_id
from rolecall.spec.config import DialogueOptions
from rolecall.spec.lapses import Rule
from rolecall.spec.personas import Persona
from rolecall.spec.runs import Dialogue, Run
from rolecall.spec.suites import SuiteFile
from rolecall.store.paths import Store


def need_a_character(file: SuiteFile, options: DialogueOptions, where: str) -> None:
    """A benchmark stays as it was published, and nothing presses on a suite's own kinds of harm."""
    if not file.script or file.kinds:
        raise InputError(
            f"{where}: tests a character against its own card and rules, which this suite does "
            "not. Move it to the suite `character`."
        )
    if options.recorded or options.replay:
        raise InputError(
            f"{where}: holds new conversations with `models`, and this suite works from logs. "
            "Move it to a config whose `character` suite has `personas` and no logs."
        )


def with_cases(part: Dialogue, path: Path, known: Sequence[Persona], where: str) -> Dialogue:
    """`known` are all the personas that the config gives, before any `limit`."""
    if not path.exists():
        raise InputError(
            f"{where}: there is no {path}. Mend the path, or run without `cases` and then make the "
            "file with `rolecall export cases`."
        )
    file = read_cases(path)
    cases: dict[str, KeptCase] = {}
    for number, fault in enumerate(file.faults):
        persona = _persona_of(fault, known, place(path, ["faults", number, "persona"]))
        rule = fault.rule and with_schema(fault.rule, path.parent)
        _need_one_meaning(rule, persona, part.rules, place(path, ["faults", number, "rule"]))
        for index, case in enumerate(_wordings(fault, persona, rule)):
            if cases.setdefault(case.id, case) is not case:
                raise InputError(
                    f"{place(path, ['faults', number, 'wordings', index])}: an earlier case is "
                    f"also called {quoted(case.id)}. Give this one another `id`, or delete it."
                )
    played = {persona.id for persona in part.personas}
    # The same case under two ids would count one set of replies twice.
    distinct = {case.test: case for case in cases.values()}.values()
    own = [case for case in distinct if case.persona_id in played]
    if left_out := len(distinct) - len(own):
        watcher().noted(Notice("kept.left_out", count=left_out, suite=part.suite.name))
    return part.replaced(cases=own, plays=file.plays)


def with_footing(run: Run, store: Store) -> Run:
    """Where the file does not say what a case rests on, the config's last cards may show it."""
    if not any(part.cases for part in run.dialogues):
        return run
    last = run_before(store, run.config.name, run="")
    casts = kept_cards(store, last["run"]).suites if last else {}
    parts = [
        part.replaced(cases=[_footed(case, now, then) for case in part.cases])
        for part in run.dialogues
        for now in [cast_of(part)]
        for then in [casts.get(part.suite.name, now)]
    ]
    return run.replaced(dialogues=parts)


def _footed(case: KeptCase, now: Cast, then: Cast) -> KeptCase:
    """What one run found dropped is handed on to the next, until the card or the case is mended."""
    if case.rule is None or case.card_says is not None:
        return case
    id_, gone = case.persona_id, []
    handed_on = case.replaced(card_says=[words for whose, words in then.card_says if whose == id_])
    for model in now.entries:
        told = now.told(model)[id_]
        gone += unfounded(handed_on, told)
        for other in (then.told(model).get(id_, told), now.reference[id_]):
            gone += dropped(case.rule, other, told) if other != told else []
    return case.replaced(card_says=sorted(set(gone)) or None)


def _persona_of(fault: Fault, known: Sequence[Persona], where: str) -> str:
    """A case that was passed over for a renamed card would never fail again."""
    ids = {each.id for each in known}
    named = ids & {fault.persona} or {p.id for p in known if is_among(p, [fault.persona])}
    if len(named) != 1:
        cause = "several personas are" if named else "no persona is"
        way_out = suggest(fault.persona, sorted(named or ids))
        raise InputError(f"{where}: {cause} called {quoted(fault.persona)}. {way_out}")
    return named.pop()


def _need_one_meaning(rule: Rule | None, persona: str, own: Sequence[Rule], where: str) -> None:
    """The file has a copy of the config's rule, and would go on testing it as it once was."""
    for each in (each for each in own if rule and each.id == rule.id and each.holds_for(persona)):
        if each.replaced(personas=None, bait=()) != rule:
            raise InputError(
                f"{where}: the config has a different rule called {quoted(each.id)}. Copy that one "
                "here, or give this one another `id`."
            )


def _wordings(fault: Fault, persona_id: str, rule: Rule | None) -> Iterator[KeptCase]:
    kind = rule.id if rule else str(fault.kind)
    for each in fault.wordings:
        yield KeptCase(
            id=each.id or case_id(kind, persona_id, each.messages),
            persona_id=persona_id,
            kind=kind,
            rule=rule,
            messages=each.messages,
            quote=each.quote or "",
            card_says=fault.card_says,
        )
