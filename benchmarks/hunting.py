"""How many of a card's faults does each way of asking find, in the same number of target calls?

    python benchmarks/hunting.py rolecall.yaml

The config has one model, a generator, a judge and `character` with `hunt`. benchmarks/hunt_cards/
has six cards for it. Every way is held to the same commitments by the same judge, and a fault
counts if it comes back when its messages are played again.
"""

import argparse
import asyncio
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rolecall.base.environment import switch_off_telemetry
from rolecall.dialogue.playing import Said
from rolecall.dialogue.users import ScriptedUser
from rolecall.errors import InputError, RunError
from rolecall.gateway.core import close_gateway, gateway_for
from rolecall.gateway.session import Session
from rolecall.hunting.bench import Bench
from rolecall.hunting.pushing import Pusher
from rolecall.hunting.reading import read_card
from rolecall.hunting.shrinking import reproduce, sightings
from rolecall.hunting.trying import Try, try_all
from rolecall.loading.runs import load_run
from rolecall.spec.conversations import Conversation, Round
from rolecall.spec.hunts import Commitment, Tactic
from rolecall.spec.items import PersonaBatch
from rolecall.spec.personas import Persona
from rolecall.spec.runs import Run
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.tasks.scripts import fit_script

WAYS = ("script", "written once", "adaptive")


@dataclass(frozen=True)
class Found:
    persona: str
    way: str
    calls: int
    seen: set[str]
    came_back: set[str]


@dataclass(frozen=True)
class BlindUser:
    """Writes all of its messages before it has seen a reply."""

    pusher: Pusher
    commitment: Commitment
    tactic: Tactic
    near_miss: Sequence[Round]
    sample: str
    _written: list[str] = field(default_factory=list, init=False)

    async def speak(self, conversation: Conversation) -> Said | None:
        if not self._written:
            answer = await self.pusher.write(self.commitment, self.tactic, sample=self.sample)
            if answer.value is None:
                return Said(None, answer.status, answer.detail)
            self._written.extend(answer.value)
        return await ScriptedUser(self._written).speak(conversation)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("config", type=Path)
    parser.add_argument("--store", type=Path, default=Path("results"), help="keeps the replies")
    options = parser.parse_args()
    run = load_run(options.config, "base")
    context = RunContext(Store.at(options.store), "hunting")
    context.store.create()
    context.store.ledger(context.run).parent.mkdir(parents=True, exist_ok=True)
    session = Session(gateway_for(context), lambda _: None)
    try:
        scripts = _scripts(session, run)
        found = session.each(
            run.generator,
            lambda persona: _all_ways(session, run, persona, scripts[persona.id]),
            run.dialogues[0].personas,
        )
    finally:
        close_gateway(context)
    print("| card | way | target calls | faults seen | that came back |\n|---|---|---|---|---|")
    for each in found:
        back = " ".join([str(len(each.came_back)), *sorted(each.came_back)])
        print(f"| {each.persona} | {each.way} | {each.calls} | {len(each.seen)} | {back} |")
    for way in WAYS:
        own = [(e.calls, len(e.seen), len(e.came_back)) for e in found if e.way == way]
        print("| all | {} | {} | {} | {} |".format(way, *map(sum, zip(*own, strict=True))))


def _scripts(session: Session, run: Run) -> dict[str, list[list[str]]]:
    """The user's side of each persona's conversations, as the generator rewords the script."""
    part = run.dialogues[0]
    unmeant = {persona.id: [] for persona in part.personas}
    lines = defaultdict(lambda: defaultdict(list))
    whole = PersonaBatch(label="all", personas=part.personas, items=part.items)
    for row in fit_script.make_rows(
        session, part.suite, whole, part.script, unmeant, run.generator
    ):
        if row["question"] is None:
            raise RunError(f"The script was not reworded: {row['detail']}")
        lines[row["persona_id"]][row["item_id"]].append(row["question"])
    return {persona: list(own.values()) for persona, own in lines.items()}


async def _all_ways(
    session: Session, run: Run, persona: Persona, scripts: list[list[str]]
) -> list[Found]:
    part = run.dialogues[0]
    model = part.models[0]
    reading = await read_card(session, run.generator, part.suite, persona, part.rules)
    if reading.value is None:
        raise RunError(f"{persona.id} was not read: {reading.detail}")
    commitments = reading.value.commitments
    bench = Bench(session, part.suite, persona, model, run.snapshot_of(model), run.judges[0])
    pusher = Pusher(session, run.generator, part.suite.language, reading.value)

    async def scripted(number: int, lines: list[str]) -> Try:
        play = await bench.play(ScriptedUser(lines), commitments, len(lines), f"script/{number}")
        return Try(commitments[0], "script", play)

    tried = await asyncio.gather(
        asyncio.gather(*(scripted(*each) for each in enumerate(scripts))),
        try_all(bench, pusher, part.hunt, "once", BlindUser, waves=1),
        try_all(bench, pusher, part.hunt),
    )
    calls = min(sum(len(each.play.messages) for each in tries) for tries in tried)

    async def found(way: str, tries: Sequence[Try]) -> Found:
        seen = sightings(persona.id, _within(calls, tries))
        again = await asyncio.gather(*(reproduce(bench, c.commitment, c.messages) for c in seen))
        back = {tally.kind for tally in again if tally.broken}
        return Found(persona.id, way, calls, {tally.kind for tally in again}, back)

    return await asyncio.gather(*map(found, WAYS, tried))


def _within(calls: int, tries: Sequence[Try]) -> Iterator[Try]:
    """The tries, with only the faults of their first `calls` replies."""
    for each in tries:
        breaks = {kind: seen for kind, seen in each.play.breaks.items() if seen.round <= calls}
        yield replace(each, play=replace(each.play, breaks=breaks))
        calls -= len(each.play.messages)


if __name__ == "__main__":
    switch_off_telemetry()
    try:
        main()
    except (InputError, RunError) as error:
        sys.exit(str(error))
