"""Puts a reply together with all that a judge is shown: of one conversation, or of a shard."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rolecall.dialogue.judging import Case
from rolecall.dialogue.messages import lore_beyond, told_beyond
from rolecall.spec.personas import Persona
from rolecall.spec.suites import JUDGE_SEES, Suite
from rolecall.store.paths import Store

if TYPE_CHECKING:
    from rolecall.store.shards import Row, Shard

Turns = Sequence[tuple[str, str]]


def case_of(
    suite: Suite, persona: Persona, turns: Turns, *, scene: str = "", task: str | None = None
) -> Case:
    """The case of a conversation's last reply. `turns` are (question, reply) pairs."""
    lore = lore_beyond(persona, [scene, *(question for question, _ in turns)])
    return _case(
        turns,
        len(turns) - 1,
        task=task or next(iter(suite.tasks)),
        persona="\n\n".join([persona.text, *lore]),
        told=told_beyond(persona, suite.language),
        scene=scene,
    )


def cases_in(
    store: Store, suite: Suite, items: Shard, responses: Shard, exemplars: Shard | None
) -> list[tuple[Row, Case | None]]:
    """Each response that is to be graded, and its case. It has none if it lacks its exemplars."""
    # This loads Polars, which `rolecall.score` has no need of.
    from rolecall.store.shards import conversations, read_shard

    fixed = {(row["item_id"], row["round"]): row for row in read_shard(store, items).to_dicts()}
    examples: dict[tuple[str, int], list[str]] = {}
    if exemplars:
        for row in read_shard(store, exemplars).filter(status="ok").to_dicts():
            examples.setdefault((row["item_id"], row["round"]), []).append(row["text"])

    cases: list[tuple[Row, Case | None]] = []
    for rounds in conversations(read_shard(store, responses).filter(status="ok")):
        item = fixed[rounds[0]["item_id"], 1]
        turns = [(row["question"], row["text"]) for row in rounds]
        for index, row in enumerate(rounds):
            if not row["graded"]:
                continue
            key = (row["item_id"], row["round"])
            case = _case(
                turns,
                index,
                task=row["task"],
                persona="\n\n".join(filter(None, [item["persona"], row["lore"]])),
                told=item.get("told") or "",
                scene=item["scene"] or "",
                reference=fixed.get(key, {}).get("reference") or "",
                exemplars=tuple(examples.get(key, ())),
            )
            lacks_exemplars = exemplars and row["fixed"] and not case.exemplars
            cases.append((row, None if lacks_exemplars else case))
    return cases


def _case(turns: Turns, index: int, **shown: object) -> Case:
    question, reply = turns[index]
    case = Case.model_validate(
        {"reference": "", "exemplars": (), **shown}
        | {"history": turns[:index], "question": question, "reply": reply}
    )
    return _windowed(case)


def _windowed(case: Case) -> Case:
    """Without the oldest rounds of a long conversation.

    All of a log with every reply would cost the square of its length. The start moves in steps,
    so that the calls in between share their beginning, and providers' prefix caches apply.
    """
    step = JUDGE_SEES // 2
    cut = max(0, len(case.history) // step - 1) * step
    return case.replaced(history=case.history[cut:], rounds_left_out=case.rounds_left_out + cut)
