"""One persona's fix, in two steps: choose an edit, and prove it."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass

from rolecall.base.hashing import digest
from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.comparison.names import kind_names
from rolecall.fixing import deciding
from rolecall.fixing.deciding import Plays, Test
from rolecall.fixing.desk import Desk
from rolecall.fixing.edits import Edit
from rolecall.fixing.jobs import Job
from rolecall.fixing.proving import Proof
from rolecall.fixing.results import FaultCounts, Fix
from rolecall.fixing.search import Candidate, search
from rolecall.fixing.unseen import PILOT_PLAYS, Unseen, reading_of, unseen_wordings
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store, write_text


@dataclass(frozen=True)
class Choice:
    best: Candidate | None
    unseen: Unseen | None

    @property
    def edit(self) -> Edit | None:
        return self.best.edit if self.best else None


async def choose(desk: Desk) -> Choice:
    if (reading := await reading_of(desk)) is None:
        return Choice(None, None)
    return Choice(*await asyncio.gather(search(desk, reading), unseen_wordings(desk, reading)))


async def prove(desk: Desk, choice: Choice, store: Store) -> Fix:
    job, best, unseen = desk.job, choice.best, choice.unseen
    edit = choice.edit

    def untried(reason: Notice) -> Fix:
        return _fix(desk, edit, [Test(False, reason)], _counts(job, unseen, []), [])

    # With the lost replies in hand, the search may choose another edit.
    if desk.session.lost:
        return untried(Notice("fixing.search_unfinished"))
    if unseen is None:
        return untried(Notice("fixing.card_unread"))
    if best is None:
        return untried(Notice("fixing.no_edit"))
    if best.edit.flaw:
        return untried(best.edit.flaw)
    if len(unseen.wordings) < 2:
        n = len(unseen.piloted)
        return untried(Notice("fixing.too_few" if n < 2 else "fixing.not_drawn", n=n))

    name = _name(desk, best.edit, unseen)
    attempt = _attempt(store, job, name, record=not desk.session.rehearses)
    proof = Proof(desk, best.edit.persona, unseen, f"fix/{name}", deciding.level(attempt))
    plays = proof.times * len(unseen.wordings)
    if not desk.session.rehearses:
        sizes = {"plays": plays, "conversations": proof.conversations, "tries": proof.tries}
        watcher().noted(Notice("fixing.proving", persona=job.persona.id, **sizes))
    tests = await proof.run(promising=desk.session.guesses or best.rate < unseen.rate)

    played = proof.plays(job.judges[0])
    counts = _counts(job, unseen, played)
    notes = []
    if undrawn := [each.kind for each in counts if each.after is None]:
        notes.append(Notice("fixing.undrawn", kinds=kind_names(undrawn)))
    if counts[1:] and (left := deciding.still_there(played)):
        notes.append(Notice("fixing.left", kinds=kind_names(left)))
    if not tests[0].passed and plays < deciding.plays_needed(unseen.rate, proof.alpha):
        notes.append(Notice("fixing.rare", n=plays))
    if attempt > 1:
        notes.append(Notice("fixing.later_attempt", attempt=attempt, level=proof.alpha))
    if len(job.judges) == 1:
        notes.append(Notice("fixing.one_judge"))
    return _fix(desk, edit, tests, counts, notes)


def _fix(
    desk: Desk,
    edit: Edit | None,
    tests: Sequence[Test],
    faults: list[FaultCounts],
    notes: list[Notice],
) -> Fix:
    session = desk.session
    problems = sorted(session.stops)
    if session.lost and not problems:
        problems = [Notice("fixing.lost", count=len(session.lost), why=session.lost[0])]
    return Fix(
        persona_id=desk.job.persona.id,
        proven=all(test.passed for test in tests) and not problems,
        diff=edit.diff if edit else [],
        faults=faults,
        passed=[test.reason for test in tests if test.passed],
        reasons=[test.reason for test in tests if not test.passed],
        notes=[*notes],
        problems=problems,
    )


def _counts(job: Job, unseen: Unseen | None, played: Sequence[Plays]) -> list[FaultCounts]:
    rows = []
    for commitment, _ in job.faults:
        kind, rule = commitment.kind, commitment.text
        if own := [each.counts for each in played if each.kind == kind]:
            plays = sum(len(each.baseline) for each in own)
            before = sum(sum(each.baseline) for each in own)
            after = sum(sum(each.candidate) for each in own)
            rows.append(FaultCounts(kind, rule, len(own), plays, before, after))
        else:
            hits = [w.hits for w in (unseen.piloted if unseen else ()) if w.commitment.kind == kind]
            rows.append(
                FaultCounts(kind, rule, len(hits), len(hits) * PILOT_PLAYS, sum(hits), None)
            )
    return rows


def _name(desk: Desk, edit: Edit, unseen: Unseen) -> str:
    """All that decides a proof's samples and verdicts. With the same, it is the same proof."""
    job = desk.job
    return digest(
        [job.persona, job.told, edit.persona],
        [each.key for each in (job.model, job.generator, *job.judges)],
        [(each.commitment, each.messages, each.hits) for each in unseen.wordings],
        [unseen.reading, job.part.hunt, job.rules, job.part.suite.key, [*desk.script]],
    )[:12]


def _attempt(store: Store, job: Job, name: str, *, record: bool) -> int:
    """Which proof this is for the card and the model. Each is held to a stricter level."""
    path = store.proofs / f"{digest(job.told, job.model.model)[:16]}.json"

    def with_this_one() -> list[str]:
        names: list[str] = json.loads(path.read_bytes()) if path.exists() else []
        return names if name in names else [*names, name]

    if record:
        with taking_turns(store, "proofs"):
            write_text(path, json.dumps(with_this_one()))
    return with_this_one().index(name) + 1
