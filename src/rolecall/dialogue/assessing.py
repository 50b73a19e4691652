"""Finding a conversation's lapses and scores. examiners.py has the checks and the judges."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.dialogue.judged_lapses import Findings
from rolecall.dialogue.judging import Verdict
from rolecall.spec.conversations import Conversation


@dataclass(frozen=True)
class Assessment:
    """What one source makes of one reply. Unless the status is ok, its findings are blank."""

    round: int
    source: str
    """`check`, or a judge's name."""
    findings: Findings
    verdict: Verdict | None = None
    caveats: dict[str, Notice] = field(default_factory=dict)
    """Why a kind was not looked for, or only in part."""
    status: Status = Status.OK
    detail: str | None = None

    @property
    def outcome(self) -> dict[str, str | None]:
        return {"status": self.status.value, "detail": self.detail}


class Examiner(Protocol):
    def parts(self, conversation: Conversation, rounds: Sequence[int]) -> list[list[int]]:
        """The rounds, in the groups that it takes at one time. A judge makes a call for each."""

    async def examine(self, conversation: Conversation, part: Sequence[int]) -> list[Assessment]:
        """At least one assessment for each round."""


async def assess(
    conversation: Conversation, examiners: Sequence[Examiner], rounds: Sequence[int] | None = None
) -> list[Assessment]:
    """Of `rounds`, or of every round that has a reply. The calls are made side by side."""
    if rounds is None:
        rounds = conversation.answered
    work = [
        examiner.examine(conversation, part)
        for examiner in examiners
        for part in examiner.parts(conversation, rounds)
    ]
    if len(work) == 1:
        return await work[0]
    return [assessment for found in await asyncio.gather(*work) for assessment in found]
