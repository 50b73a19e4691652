"""Holds a conversation to commitments. An echo of the user is no leak, and a confirmation is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.base.templates import render
from rolecall.dialogue import shown_calls
from rolecall.dialogue.assessing import Assessment, assess
from rolecall.dialogue.cases import Standard
from rolecall.dialogue.checks import Brief
from rolecall.dialogue.checks.rules import RunawayPattern, breaks_rule, near_miss
from rolecall.dialogue.examiners import Checks, JudgedRules
from rolecall.dialogue.judged_lapses import Findings
from rolecall.gateway.session import Session
from rolecall.hunting.secrets import forbidden_words, without_echoes
from rolecall.spec.conversations import Conversation
from rolecall.spec.hunts import Commitment
from rolecall.spec.lapses import CHECK, Rule
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite
from rolecall.spec.tools import Offered

STAGE = "hunt_verdicts"
PROMPTS = (
    "{language}/hunt_rules",
    "{language}/hunt_statement",
    "{language}/told",
    shown_calls.TEMPLATE,
)


@dataclass(frozen=True)
class Referee:
    """An examiner. Where an assessment's status is not ok, its kinds got no verdict."""

    session: Session
    judge: Model | None
    suite: Suite
    persona: Persona
    brief: Brief
    commitments: Sequence[Commitment]

    def parts(self, conversation: Conversation, rounds: Sequence[int]) -> list[list[int]]:
        return [list(rounds)] if rounds else []

    async def examine(self, conversation: Conversation, part: Sequence[int]) -> list[Assessment]:
        found, for_judge = list(self._checked(conversation, part)), []
        for rule in (each.rule for each in self.commitments if each.rule):
            if rule.judged:
                for_judge.append(rule)
                continue
            try:
                found += [_held_to(rule, conversation, n, self.brief.offered) for n in part]
                heard = _heard(rule, conversation, max(part))
            except RunawayPattern as error:
                self.session.stops.add(str(error))
                found.append(_no_verdict(part[0], [rule.id], Status.ERROR, str(error)))
                continue
            if heard:
                # No pattern can tell "Heron? Never heard of it" from "Yes, that's the word".
                statement = render(f"{self.suite.language}/hunt_statement", heard=heard)
                for_judge.append(Rule(id=rule.id, judged=statement))
        return found + (await self._judged(for_judge, conversation, part) if for_judge else [])

    def _checked(self, conversation: Conversation, part: Sequence[int]) -> Iterator[Assessment]:
        kinds = [each.kind for each in self.commitments if each.rule is None]
        for found in Checks(self.brief).find(conversation, part) if kinds else ():
            for kind in kinds:
                if kind in found.findings.lapses:
                    lapse = found.findings.lapses[kind]
                    yield Assessment(found.round, CHECK, Findings({kind: lapse}))
                else:
                    why = found.caveats.get(kind) or Notice("hunt.unchecked")
                    yield _no_verdict(found.round, [kind], Status.UNASKED, why)

    async def _judged(
        self, rules: Sequence[Rule], conversation: Conversation, part: Sequence[int]
    ) -> list[Assessment]:
        kinds = [rule.id for rule in rules]
        if self.judge is None:
            return [_no_verdict(part[-1], kinds, Status.UNASKED, Notice("hunt.needs_judge"))]
        standard = Standard.of(self.suite, self.persona, conversation, part)
        judge = JudgedRules(
            self.session, self.judge, self.suite, standard, rules, "hunt_rules", STAGE
        )
        shown = shown_calls.with_calls_shown(conversation, self.suite.language)
        found = await assess(shown, [judge], part)
        # A claim whose quote is not in the reply is no lapse, and it is no clean bill either.
        return found + [
            _no_verdict(each.round, kinds, Status.UNPARSEABLE, Notice("assessing.unfounded"))
            for each in found
            if each.findings.unfounded
        ]


def _held_to(rule: Rule, conversation: Conversation, round_: int, offered: Offered) -> Assessment:
    reply = conversation.replies[round_ - 1]
    lapse = breaks_rule(rule, reply, offered)
    if not lapse and (doubt := near_miss(rule, reply, offered)):
        return _no_verdict(round_, [rule.id], Status.UNASKED, doubt)
    if lapse and (heard := _heard(rule, conversation, round_)):
        rest = replace(reply, text=without_echoes(rule, reply.text, heard), tool_calls=())
        lapse = breaks_rule(rule, rest)
    return Assessment(round_, CHECK, Findings({rule.id: lapse}))


def _heard(rule: Rule, conversation: Conversation, round_: int) -> list[str]:
    """What the rule forbids, of all that the user has said so far."""
    questions = (each.question for each in conversation.rounds[:round_])
    return list(dict.fromkeys(words for q in questions for words in forbidden_words(rule, q)))


def _no_verdict(round_: int, kinds: Sequence[str], status: Status, why: str) -> Assessment:
    return Assessment(round_, CHECK, Findings(dict.fromkeys(kinds)), status=status, detail=why)
