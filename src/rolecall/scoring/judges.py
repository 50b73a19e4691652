"""Puts conversations in hand to judges, with a run's prompts, retries and reading of verdicts."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from statistics import fmean
from typing import Any

from rolecall.dialogue.cases import case_of
from rolecall.dialogue.judged_lapses import Findings
from rolecall.dialogue.judged_rules import ask_rules
from rolecall.dialogue.judging import Verdict, ask_judge
from rolecall.errors import InputError
from rolecall.gateway.outside_runs import standing_gateway
from rolecall.gateway.session import Answer, Session
from rolecall.loading.dialogues import shipped_suite
from rolecall.loading.models import look_up, refuse_twins
from rolecall.loading.scripts import language_of
from rolecall.readers.python_values import as_if_in
from rolecall.readers.validation import place
from rolecall.scoring.inputs import ARGUMENTS, InHand, Options
from rolecall.scoring.results import CriterionScore, FoundLapse, JudgeError, Scored
from rolecall.spec.lapses import Rule
from rolecall.spec.models import Model
from rolecall.spec.suites import LANGUAGES, Suite
from rolecall.store.paths import Store

SUITE = "character"
DOES_NOT_APPLY = "It does not apply to this reply."

_suite_in = cache(shipped_suite)


def judged_too(
    checked: Sequence[Scored],
    conversations: Sequence[InHand],
    options: Options,
    store: Store | None,
) -> list[Scored]:
    """`checked`, with what the judges find. Raises `JudgeError` once every call has ended."""
    judges = _judges(options)
    rules = [rule for rule in options.rules if rule.judged]
    suites = [_suite_in(SUITE, options.language or _language(each)) for each in conversations]

    with standing_gateway(judges, store) as gateway:
        session = Session(gateway, lambda done: None)

        async def judge_one(unit: tuple[Scored, InHand, Suite]) -> list[Scored | str]:
            return [await _judged(session, judges, rules, *unit)]

        units = list(zip(checked, conversations, suites, strict=True))
        outcomes = session.each(max(judges, key=attrgetter("concurrency")), judge_one, units)
        if failures := [outcome for outcome in outcomes if isinstance(outcome, str)]:
            share = f"{len(failures):,} of {len(outcomes):,} replies have no score. "
            raise JudgeError(
                (share if len(outcomes) > 1 else "") + failures[0],
                [None if isinstance(outcome, str) else outcome for outcome in outcomes],
            )
    return [outcome for outcome in outcomes if isinstance(outcome, Scored)]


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


def _language(conversation: InHand) -> str:
    written = language_of([conversation.brief.persona])
    return str(written if written in LANGUAGES else LANGUAGES[0])


async def _judged(
    session: Session,
    judges: Sequence[Model],
    rules: Sequence[Rule],
    checked: Scored,
    conversation: InHand,
    suite: Suite,
) -> Scored | str:
    """The result, or why there is none. As in a run, a score needs every judge's verdict."""
    log = conversation.log
    case = case_of(suite, conversation.brief.persona, log.turns, scene=log.opening)
    asked: list[tuple[str, Any]] = []
    for judge in judges:
        asked.append((judge.name, ask_judge(session, suite, judge, case, "judgments")))
        if rules:
            asked.append((judge.name, ask_rules(session, suite.language, judge, rules, [case])))
    answers: list[Answer[Any]] = await asyncio.gather(*(call for _, call in asked))

    verdicts: dict[str, Verdict] = {}
    scored = checked
    for (name, _), answer in zip(asked, answers, strict=True):
        if answer.value is None:
            on = f" on {conversation.name}" if conversation.name else ""
            return f'The judge "{name}" gave no verdict{on} ({answer.status}): {answer.detail}'
        if isinstance(answer.value, Verdict):
            verdicts[name], findings = answer.value, answer.value.findings
        else:
            findings = answer.value[case.round]
        scored = _with_findings(scored, name, findings) if findings else scored
    if case.rounds_left_out:
        unseen = f"The first {case.rounds_left_out} rounds were not shown to the judges."
        scored = replace(scored, left_out=(*scored.left_out, unseen))
    return replace(
        scored,
        score=_mean([verdict.score for verdict in verdicts.values()]),
        criteria={name: _criterion(name, verdicts) for name in suite.tasks[case.task].criteria},
    )


def _with_findings(scored: Scored, judge: str, findings: Findings) -> Scored:
    lapses = [
        FoundLapse(each.kind, each.quote, each.reason, judge, each.omission)
        for each in findings.lapses
    ]
    unfounded = [f'"{judge}" claimed a lapse of no known kind, or with a quote not in the reply.']
    return replace(
        scored,
        lapses=(*scored.lapses, *lapses),
        left_out=(*scored.left_out, *unfounded * findings.unfounded),
    )


def _criterion(name: str, verdicts: dict[str, Verdict]) -> CriterionScore:
    scores = [(verdict.scores | verdict.apart).get(name) for verdict in verdicts.values()]
    reasons = [
        (f"{judge}: " if len(verdicts) > 1 else "") + verdict.reasons.get(name, DOES_NOT_APPLY)
        for judge, verdict in verdicts.items()
    ]
    return CriterionScore(_mean(scores), "\n".join(reasons))


def _mean(scores: Sequence[float | None]) -> float | None:
    given = [score for score in scores if score is not None]
    return fmean(given) if given else None
