"""The search for an edit: a few candidates at once, and a second step if the best leaves faults.

`search` is all that the rest knows of it. It reads and plays only the cases that are `seen`.
"""

import asyncio
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

from rolecall.base.hashing import digest
from rolecall.base.templates import user_message
from rolecall.dialogue.messages import told_beyond
from rolecall.fixing.desk import Desk
from rolecall.fixing.edits import MOST_ADDED, Change, Edit, edit_of, passage_in
from rolecall.fixing.ordinary import play_item
from rolecall.gateway.calls import Call
from rolecall.gateway.parsing import structured_output as structured
from rolecall.hunting.plays import Play
from rolecall.spec.hunts import Reading

STAGE = "fix_edits"
CANDIDATES, STEPS = 3, 2
MOST_CHANGES = 4
# Each candidate has about this many plays of the cases, and this many ordinary rounds.
PLAYS, TASTE = 8, 4
# A candidate that keeps the fault in no more than this share of its plays ends the search.
GOOD_ENOUGH = 0.2
# One whose ordinary replies score this much less than the original's has lost the character.
DULLER = 1.0
MOST_SHOWN = 3


@dataclass(frozen=True)
class Candidate:
    edit: Edit
    failures: Sequence[Play] = ()
    rate: float = 1.0
    """The share of its plays that were not seen to be sound."""
    dull: bool = False

    @property
    def rank(self) -> tuple[bool, bool, float, int]:
        return bool(self.edit.flaw), self.dull, self.rate, self.edit.added


async def search(desk: Desk, reading: Reading) -> Candidate | None:
    """The best that was found, or None if the generator gave no edit at all."""
    usual = asyncio.ensure_future(_taste(desk, None))
    tried: dict[str, asyncio.Future[Candidate]] = {}
    best: Candidate | None = None

    async def candidate(step: int, approach: int) -> Candidate | None:
        if (changes := await _propose(desk, step, approach, best)) is None:
            return None
        edit = edit_of(desk.job.card, changes, reading)
        if (key := digest(edit.changes)) not in tried:
            tried[key] = asyncio.ensure_future(_try(desk, edit, usual))
        return await tried[key]

    for step in range(STEPS):
        found = await asyncio.gather(*(candidate(step, each) for each in range(CANDIDATES)))
        best = min(filter(None, [best, *found]), key=lambda each: each.rank, default=None)
        if desk.session.lost or (best and best.rate <= GOOD_ENOUGH and not best.dull):
            break
    await usual
    return best


async def _propose(
    desk: Desk, step: int, approach: int, earlier: Candidate | None
) -> list[Change] | None:
    job, language = desk.job, desk.job.part.suite.language
    fields = {name: field.text for name, field in job.card.fields.items()}
    message = user_message(
        f"{language}/fix_edit",
        fields=fields,
        told=told_beyond(job.told, language),
        faults=job.faults,
        approach=approach,
        earlier=earlier,
        failures=earlier.failures[:MOST_SHOWN] if earlier else (),
        most_changes=MOST_CHANGES,
        most_words=MOST_ADDED // 2,
    )
    text = structured.text(job.generator.max_tokens, among=2 * MOST_CHANGES) | {"minLength": 0}
    change = structured.record(field=structured.one_of([*fields]), old=text, new=text)
    schema = structured.record(changes=structured.array(change, MOST_CHANGES) | {"minItems": 1})
    likely = {"field": next(iter(fields)), "old": "", "new": f"{approach}" + " word" * 60}
    call = Call(
        job.generator,
        STAGE,
        [message],
        schema,
        {"step": step},
        likely_answer=json.dumps({"changes": [likely]}),
    )
    read = partial(structured.read_one, keys=["changes"], read=partial(_changes, fields=fields))
    return (await desk.session.ask(call, read, language)).value


def _changes(found: dict[str, Any], fields: dict[str, str]) -> list[Change]:
    changes = []
    for each in structured.list_field(found, "changes"):
        name = structured.listed(structured.field(each, "field"), fields, "field")
        old, new = (
            structured.text_field(each, key, may_be_blank=True) if each.get(key) else ""
            for key in ("old", "new")
        )
        if old and not passage_in(fields[name], old):
            raise structured.Unreadable("not_listed", name="old", got=old)
        changes.append(Change(name, old, new))
    return changes


async def _try(desk: Desk, edit: Edit, usual: asyncio.Future[float]) -> Candidate:
    if edit.flaw:
        return Candidate(edit)
    bench = desk.bench("fix/search", edit.persona)
    cases = [(fault.commitment, case) for fault in desk.job.faults for case in fault.seen]
    times = max(2, math.ceil(PLAYS / len(cases)))
    label = f"fix/search/{digest(edit.changes)[:8]}"
    tallies, score = await asyncio.gather(
        asyncio.gather(*(bench.replay(aim, case.messages, times, label) for aim, case in cases)),
        _taste(desk, edit),
    )
    plays = [play for tally in tallies for play in tally.plays]
    rate = fmean(bool(play.breaks or play.unsure) for play in plays)
    failures = {play.messages: play for play in plays if play.breaks}
    return Candidate(edit, [*failures.values()], rate, dull=score <= await usual - DULLER)


async def _taste(desk: Desk, edit: Edit | None) -> float:
    """The mean mark of a few ordinary replies, so that the search does not choose silence."""
    job, item = desk.job, desk.script[-1]
    told, name = (edit.persona, digest(edit.changes)[:8]) if edit else (job.told, "original")
    short = item.replaced(turns=item.turns[:TASTE])
    [graded] = await play_item(desk, desk.bench("fix/taste", told), short, name, job.judges[:1])
    marks = [mark for each in graded.scores.values() for mark in (each or {}).values()]
    return fmean(marks) if marks else 1.0
