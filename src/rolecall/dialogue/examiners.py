"""What can examine a conversation, as `assessing.Examiner` says: checks, a judge, judged rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rolecall.base.statuses import Status
from rolecall.dialogue.assessing import Assessment
from rolecall.dialogue.cases import Standard
from rolecall.dialogue.checks import Brief, examine
from rolecall.dialogue.checks.rules import RunawayPattern, breaks_rule
from rolecall.dialogue.checks.stock_phrases import StockPhrases
from rolecall.dialogue.judged_lapses import Findings
from rolecall.dialogue.judged_rules import ask_rules, in_calls
from rolecall.dialogue.judging import ask_judge
from rolecall.spec.conversations import Conversation
from rolecall.spec.lapses import CHECK, Rule
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite

if TYPE_CHECKING:
    # The checks alone must start quickly, and the gateway is slow to load.
    from rolecall.gateway.session import Session


@dataclass(frozen=True)
class Checks:
    """The built-in checks, and the rules that need no judge."""

    brief: Brief
    rules: Sequence[Rule] = ()
    stock: StockPhrases | None = None
    given_up: dict[str, str] = field(default_factory=dict)
    """The error of each rule whose pattern ran away. It is not tried on another reply."""

    def parts(self, conversation: Conversation, rounds: Sequence[int]) -> list[list[int]]:
        return [list(rounds)]

    async def examine(self, conversation: Conversation, part: Sequence[int]) -> list[Assessment]:
        return list(self.find(conversation, part))

    def find(self, conversation: Conversation, rounds: Sequence[int]) -> Iterator[Assessment]:
        """The same, for a caller that has no event loop."""
        wanted = set(rounds)
        start = min(wanted, default=1) - 1
        checked = examine(self.brief, conversation, stock=self.stock, start=start)
        for round_, found in enumerate(checked, 1):
            if round_ in wanted:
                yield Assessment(round_, CHECK, Findings(found.lapses), caveats=found.caveats)
                reply = conversation.rounds[round_ - 1].reply
                yield from (self._hold_to(rule, round_, reply) for rule in self.rules)

    def _hold_to(self, rule: Rule, round_: int, reply: str) -> Assessment:
        if rule.id not in self.given_up:
            try:
                return Assessment(round_, CHECK, Findings({rule.id: breaks_rule(rule, reply)}))
            except RunawayPattern as error:
                self.given_up[rule.id] = str(error)
        sought, why = Findings({rule.id: None}), self.given_up[rule.id]
        return Assessment(round_, CHECK, sought, status=Status.ERROR, detail=why)


@dataclass(frozen=True)
class Judge:
    """A judge's scores by the suite's criteria, with the lapses that it reports beside them."""

    session: Session
    model: Model
    suite: Suite
    standard: Standard

    def parts(self, conversation: Conversation, rounds: Sequence[int]) -> list[list[int]]:
        return [[round_] for round_ in rounds]

    async def examine(self, conversation: Conversation, part: Sequence[int]) -> list[Assessment]:
        [round_] = part
        case = self.standard.case(conversation, round_)
        answer = await ask_judge(self.session, self.suite, self.model, case, "judgments")
        verdict = answer.value
        found = verdict.findings if verdict else Findings()
        name = self.model.name
        return [
            Assessment(round_, name, found, verdict, status=answer.status, detail=answer.detail)
        ]


@dataclass(frozen=True)
class JudgedRules:
    """A judge on the user's `judged` rules. There is at least one."""

    session: Session
    model: Model
    suite: Suite
    standard: Standard
    rules: Sequence[Rule]

    def parts(self, conversation: Conversation, rounds: Sequence[int]) -> list[list[int]]:
        cases = [self.standard.case(conversation, round_) for round_ in rounds]
        numbers = iter(rounds)
        return [[next(numbers) for _ in group] for group in in_calls(cases, self.rules)]

    async def examine(self, conversation: Conversation, part: Sequence[int]) -> list[Assessment]:
        cases = [self.standard.case(conversation, round_) for round_ in part]
        answer = await ask_rules(self.session, self.suite.language, self.model, self.rules, cases)
        found = answer.value or [Findings({rule.id: None for rule in self.rules})] * len(part)
        return [
            Assessment(round_, self.model.name, each, status=answer.status, detail=answer.detail)
            for round_, each in zip(part, found, strict=True)
        ]
