"""Puts conversations in hand to judges, through a gateway that outlasts the call."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter

from rolecall.dialogue.assessing import Assessment, Examiner, assess
from rolecall.dialogue.cases import Standard
from rolecall.dialogue.examiners import Judge, JudgedRules
from rolecall.dialogue.shown_calls import with_calls_shown
from rolecall.dialogue.windows import MOST_ROUNDS_A_CALL
from rolecall.errors import InputError
from rolecall.gateway.outside_runs import standing_gateway
from rolecall.gateway.session import Session
from rolecall.loading.dialogues import shipped_suite
from rolecall.loading.models import look_up, refuse_twins
from rolecall.loading.scripts import language_of
from rolecall.readers.python_values import as_if_in
from rolecall.readers.validation import place
from rolecall.scoring.inputs import ARGUMENTS, InHand, Options
from rolecall.spec.models import Model
from rolecall.spec.suites import LANGUAGES
from rolecall.store.paths import Place, Store

SUITE = "character"

_suite_in = cache(shipped_suite)


@dataclass(frozen=True)
class Bench:
    """The judges of one call of `score`."""

    session: Session
    judges: Sequence[Model]
    options: Options

    def assess(self, conversations: Sequence[InHand]) -> list[list[Assessment]]:
        """What the judges make of each one's graded replies."""

        async def assess_one(unit: tuple[InHand, list[Examiner]]) -> list[list[Assessment]]:
            given, examiners = unit
            work = [assess(given.conversation, [each], _rounds(given, each)) for each in examiners]
            found, wanted = await asyncio.gather(*work), set(given.graded)
            return [[each for own in found for each in own if each.round in wanted]]

        units = list(map(self._seated, conversations))
        return self.session.each(max(self.judges, key=attrgetter("concurrency")), assess_one, units)

    def _seated(self, given: InHand) -> tuple[InHand, list[Examiner]]:
        persona = given.brief.persona
        language = self.options.language or language_of([persona])
        suite = _suite_in(SUITE, language if language in LANGUAGES else LANGUAGES[0])
        given = replace(given, conversation=with_calls_shown(given.conversation, suite.language))
        rounds = {*given.graded, *given.conversation.answered[-MOST_ROUNDS_A_CALL:]}
        standard = Standard.of(suite, persona, given.conversation, rounds)
        rules = [rule for rule in given.rules if rule.judged]
        examiners: list[Examiner] = []
        for judge in self.judges:
            examiners.append(Judge(self.session, judge, suite, standard))
            if rules:
                examiners.append(JudgedRules(self.session, judge, suite, standard, rules))
        return given, examiners


def _rounds(given: InHand, examiner: Examiner) -> list[int]:
    """Where a run has paid for the last reply's whole window, that verdict is taken."""
    if isinstance(examiner, Judge) and not given.every_round:
        *_, window = examiner.parts(given.conversation, given.conversation.answered)
        if examiner.has_examined(given.conversation, window):
            return window
    return given.graded


@contextmanager
def sitting(options: Options, store: Place | None) -> Iterator[Bench]:
    """After an exception in the block, a judge that was stopped is tried afresh."""
    judges = _judges(options)
    with standing_gateway(judges, None if store is None else Store.at(store)) as gateway:
        yield Bench(Session(gateway, lambda done: None), judges, options)


def _judges(options: Options) -> list[Model]:
    path = as_if_in(ARGUMENTS)
    for index, entry in enumerate(options.judges):
        if entry.batch:
            where = place(path, ["judges", index, "batch"])
            raise InputError(f"{where}: only a run can wait for a batch. Remove it.")
    judges = [
        look_up(entry, path, ["judges", index], need_key=True)
        for index, entry in enumerate(options.judges)
    ]
    refuse_twins(judges, place(path, ["judges"]))
    return judges
