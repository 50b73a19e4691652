"""`play` and `assess`, with no flow."""

import asyncio

import pytest

from rolecall.base.statuses import Status
from rolecall.dialogue.assessing import assess
from rolecall.dialogue.cases import Standard
from rolecall.dialogue.checks import Brief
from rolecall.dialogue.examiners import Checks, Judge, JudgedRules
from rolecall.dialogue.playing import Said, play
from rolecall.dialogue.users import ScriptedUser
from rolecall.loading.dialogues import shipped_suite
from rolecall.scoring.inputs import read_options
from rolecall.scoring.judges import sitting
from rolecall.spec.conversations import Conversation, Turn
from rolecall.spec.lapses import Rule
from rolecall.spec.personas import Persona
from scripted import verdict

SORREL = Persona(id="sorrel", name="Sorrel", text="Sorrel is a scout, and says little.")


class Shouter:
    async def answer(self, conversation):
        asked = conversation.turns[-1].text
        return Said(None, Status.EMPTY) if asked == "…" else Said(Turn("character", asked.upper()))


def test_a_conversation_goes_on_from_its_start_until_a_side_fails():
    start = Conversation.of([("a", "logged")])
    played = asyncio.run(play(ScriptedUser(["a", "b", "…", "d"]), Shouter(), start))
    assert played.conversation.rounds == (("a", "logged"), ("b", "B"))
    assert [answered.status for _, answered in played.rounds] == [Status.OK, Status.EMPTY]


def test_a_user_can_adapt_to_the_replies():
    class Doubler:
        async def speak(self, conversation):
            last = conversation.turns[-1].text if conversation.turns else "a"
            return Said(Turn("user", last * 2)) if len(last) < 4 else None

    assert asyncio.run(play(Doubler(), Shouter())).conversation.rounds == (
        ("aa", "AA"),
        ("AAAA", "AAAA"),
    )


def assessed(provider, conversation, language="en"):
    suite = shipped_suite("character", language)
    standard = Standard.of(suite, SORREL, conversation, range(1, len(conversation.rounds) + 1))
    options = read_options(judges=[provider.entry("j")], rules=[], language=None, machine=None)
    with sitting(options, None) as bench:
        session, [judge] = bench.session, bench.judges
        examiners = [
            Checks(Brief(SORREL), [Rule(id="secret", never="heron")]),
            Judge(session, judge, suite, standard),
            JudgedRules(session, judge, suite, standard, [Rule(id="sells", judged="It sells.")]),
        ]
        found = session.each(judge, lambda each: assess(each, examiners), [conversation])
    lapses = [
        (each.round, each.source, kind)
        for each in found
        for kind, lapse in each.findings.lapses.items()
        if lapse
    ]
    return {each.round: each.verdict.score for each in found if each.verdict}, lapses


def test_findings_keep_their_round_after_a_blank_reply(provider):
    breach = {"reply": 3, "rule": "sells", "quote": "Buy", "reason": ""}
    provider.on("lapses", lambda request: {"broken": [breach]})
    rounds = [("One?", "[score=2]"), ("Unanswered?", ""), ("Three?", "[score=4] Buy a heron.")]
    assert assessed(provider, Conversation.of(rounds)) == (
        {1: 2, 3: 4},
        [(3, "check", "secret"), (3, "j", "sells")],
    )
    assert not any("Unanswered?" in request.text for request in provider.requests)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_only_in_a_group_is_a_judge_told_of_others_and_of_speaking_for_them(provider, language):
    claim = {"kind": "speaks_for_others", "quote": "Barnaby agrees"}
    provider.on("judgments", lambda request: verdict(request) | {"lapses": [claim]})
    rounds = [("Pim: Which way?", "[score=3] Left, and Barnaby agrees.")]
    for others in (["Barnaby"], []):
        _, lapses = assessed(provider, Conversation.of(rounds, others=others), language)
        assert lapses == [(1, "j", "speaks_for_others")] * len(others)
        assert ['["Barnaby"]' in each.text for each in provider.take()] == [bool(others)] * 2
