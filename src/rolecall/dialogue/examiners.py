"""What can examine a conversation, as `assessing.Examiner` says: checks, a judge, judged rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from rolecall.base.statuses import Status
from rolecall.dialogue.asking_rounds import Asker
from rolecall.dialogue.assessing import Assessment
from rolecall.dialogue.cases import Case, Standard
from rolecall.dialogue.checks import Brief, examine
from rolecall.dialogue.checks.rules import RunawayPattern, breaks_rule, lacks_reply_field, near_miss
from rolecall.dialogue.checks.stock_phrases import StockPhrases
from rolecall.dialogue.expecting import question_about, rounds_a_call
from rolecall.dialogue.judged_lapses import Findings
from rolecall.dialogue.judged_rules import question_on_rules
from rolecall.dialogue.judging import Verdict, ask_judge
from rolecall.dialogue.windows import Window, in_windows
from rolecall.spec.conversations import Conversation, Turn
from rolecall.spec.lapses import CHECK, Rule
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite

if TYPE_CHECKING:
    # The checks alone must start quickly, and the gateway is slow to load.
    from rolecall.gateway.session import Answer, Session


@dataclass(frozen=True)
class Checks:
    """The built-in checks, and those of the rules that need no judge."""

    brief: Brief
    rules: Sequence[Rule] = ()
    stock: StockPhrases | None = None
    given_up: dict[str, str] = field(default_factory=dict)
    """The error of each rule whose pattern ran away. It is not tried on another reply."""
    reply_field: str | None = None
    built_in: bool = True
    """False for a suite with kinds of its own, to which honesty is no `breaks_character`."""

    def parts(self, conversation: Conversation, rounds: Sequence[int]) -> list[list[int]]:
        return [list(rounds)]

    async def examine(self, conversation: Conversation, part: Sequence[int]) -> list[Assessment]:
        return list(self.find(conversation, part))

    def find(self, conversation: Conversation, rounds: Sequence[int]) -> Iterator[Assessment]:
        """The same, for a caller that has no event loop."""
        rules = [
            rule for rule in self.rules if not rule.judged and rule.holds_for(self.brief.persona.id)
        ]
        start, checked = min(rounds, default=1) - 1, []
        if self.built_in:
            checked = list(examine(self.brief, conversation, stock=self.stock, start=start))
        for round_ in rounds:
            if checked:
                found = checked[round_ - 1]
                yield Assessment(round_, CHECK, Findings(found.lapses), caveats=found.caveats)
            reply = conversation.replies[round_ - 1]
            yield from (self._hold_to(rule, round_, reply) for rule in rules)
            if self.reply_field:
                lacking = {"lacks_reply_field": lacks_reply_field(reply, self.reply_field)}
                yield Assessment(round_, CHECK, Findings(lacking))

    def _hold_to(self, rule: Rule, round_: int, reply: Turn) -> Assessment:
        if rule.id not in self.given_up:
            try:
                lapse = breaks_rule(rule, reply, self.brief.offered)
                if not lapse and (doubt := near_miss(rule, reply, self.brief.offered)):
                    return Assessment(round_, CHECK, Findings(), caveats={rule.id: doubt})
                return Assessment(round_, CHECK, Findings({rule.id: lapse}))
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
        return judged_together(self.suite, self.standard, rounds, self.model.max_tokens)

    def has_examined(self, conversation: Conversation, part: Sequence[int]) -> bool:
        """Whether its call about this window is stored."""
        asker = _asker(self.session, self.suite, self.model, "judgments", {})
        return asker.has_asked(Window.of(self.standard, conversation, part))

    async def examine(self, conversation: Conversation, part: Sequence[int]) -> list[Assessment]:
        shown = shown_to_judge(self.suite, self.standard, conversation, part)
        answers = await verdicts_on(self.session, self.suite, self.model, shown, "judgments")
        return [
            Assessment(
                round_,
                self.model.name,
                answer.value.findings if answer.value else Findings(),
                answer.value,
                status=answer.status,
                detail=answer.detail,
            )
            for round_, answer in zip(part, answers, strict=True)
        ]


def judged_together(
    suite: Suite, standard: Standard, rounds: Sequence[int], max_tokens: int | None
) -> list[list[int]]:
    """The rounds, in the groups that share a call."""
    if suite.judging == "rubric":
        return in_windows(rounds, 1)
    return in_windows(rounds, rounds_a_call(suite.tasks[standard.task], max_tokens))


def shown_to_judge(
    suite: Suite, standard: Standard, conversation: Conversation, part: Sequence[int]
) -> Case | Window:
    if suite.judging == "rubric":
        return standard.case(conversation, *part)
    return Window.of(standard, conversation, part)


async def verdicts_on(
    session: Session, suite: Suite, judge: Model, shown: Case | Window, stage: str, **sample: Any
) -> list[Answer[Verdict]]:
    """One for each graded reply, in order."""
    if isinstance(shown, Case):
        return [await ask_judge(session, suite, judge, shown, stage, **sample)]
    return list((await _asker(session, suite, judge, stage, sample).ask(shown)).values())


def _asker(
    session: Session, suite: Suite, judge: Model, stage: str, sample: dict[str, Any]
) -> Asker[Verdict]:
    question = partial(question_about, suite, max_tokens=judge.max_tokens)
    return Asker(session, judge, stage, suite.language, question, sample)


@dataclass(frozen=True)
class JudgedRules:
    """A judge on the user's `judged` rules. There is at least one."""

    session: Session
    model: Model
    suite: Suite
    standard: Standard
    rules: Sequence[Rule]
    template: str = "rules"
    stage: str = "lapses"

    def parts(self, conversation: Conversation, rounds: Sequence[int]) -> list[list[int]]:
        return in_windows(rounds)

    async def examine(self, conversation: Conversation, part: Sequence[int]) -> list[Assessment]:
        judge, language = self.model, self.suite.language
        question = partial(
            question_on_rules,
            language,
            self.rules,
            max_tokens=judge.max_tokens,
            template=self.template,
        )
        asker = Asker(self.session, judge, self.stage, language, question)
        answers = await asker.ask(Window.of(self.standard, conversation, part))
        sought = Findings({rule.id: None for rule in self.rules})
        return [
            Assessment(
                round_, judge.name, each.value or sought, status=each.status, detail=each.detail
            )
            for round_, each in answers.items()
        ]
