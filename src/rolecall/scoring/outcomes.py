"""From the assessments of a reply in hand to its result."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.dialogue.assessing import Assessment
from rolecall.dialogue.judging import Verdict
from rolecall.scoring.inputs import InHand
from rolecall.scoring.results import CriterionScore, FoundLapse, Scored
from rolecall.spec.suites import JUDGE_SEES


def failure_in(found: Iterable[Assessment]) -> Assessment | None:
    """As in a run, a score needs every judge's verdict."""
    return next((each for each in found if each.status is not Status.OK), None)


def no_verdict(given: InHand, failure: Assessment) -> Notice:
    facts = {"judge": failure.source, "status": failure.status.value, "detail": failure.detail}
    if given.name:
        return Notice("scoring.no_verdict_on", conversation=given.name, **facts)
    return Notice("scoring.no_verdict", **facts)


def scored(given: InHand, found: Sequence[Assessment]) -> Scored:
    by_round: dict[int, list[Assessment]] = {round_: [] for round_ in given.graded}
    for each in found:
        by_round[each.round].append(each)
    rounds = {round_: _of_one_reply(own) for round_, own in by_round.items()}
    last = rounds[given.last]
    left_out = [*given.left_out, *last.left_out]
    if last.criteria and (unseen := len(given.conversation.history()) - JUDGE_SEES) > 0:
        left_out.append(Notice("scoring.unseen_rounds", rounds=unseen))
    return replace(last, left_out=tuple(left_out), rounds=rounds if given.every_round else {})


def _of_one_reply(found: Sequence[Assessment]) -> Scored:
    verdicts = {each.source: each.verdict for each in found if each.verdict}
    left_out: list[str] = []
    for each in found:
        left_out += each.caveats.values()
        left_out += [Notice("scoring.unfounded", judge=each.source)] * each.findings.unfounded
    criteria = [name for verdict in verdicts.values() for name in verdict.criteria]
    return Scored(
        score=_mean(verdict.score for verdict in verdicts.values()),
        criteria={name: _criterion(name, verdicts) for name in dict.fromkeys(criteria)},
        lapses=tuple(
            FoundLapse(lapse.kind, lapse.quote, lapse.reason, each.source, lapse.omission)
            for each in found
            for lapse in each.findings.lapses.values()
            if lapse
        ),
        left_out=tuple(left_out),
    )


def _criterion(name: str, verdicts: dict[str, Verdict]) -> CriterionScore:
    reasons = [
        (f"{judge}: " if len(verdicts) > 1 else "")
        + verdict.reasons.get(name, Notice("scoring.does_not_apply"))
        for judge, verdict in verdicts.items()
    ]
    scores = ((verdict.scores | verdict.apart).get(name) for verdict in verdicts.values())
    return CriterionScore(_mean(scores), "\n".join(reasons))


def _mean(scores: Iterable[float | None]) -> float | None:
    given = [score for score in scores if score is not None]
    return fmean(given) if given else None
