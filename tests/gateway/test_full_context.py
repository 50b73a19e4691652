"""A conversation that outgrows a server's context, which then cuts each prompt a little."""

import pytest

from gateways import Caller
from rolecall.dialogue.targets import ModelTarget
from rolecall.loading.dialogues import shipped_suite
from rolecall.spec.conversations import Conversation, Turn
from rolecall.spec.personas import Persona
from scripted import completion

PERSONA = Persona(id="odile", text="You keep an inn by the old mill. " * 60)
SAID = "Aye, the ale is warm and the fire is lit. " * 6
CONTEXT = 1000


def tokens(messages):
    return sum(len(each["content"].split()) + 4 for each in messages)


def whole(request):
    return tokens(request.messages)


def kobold(request):
    return min(whole(request), CONTEXT)


def ollama(request):
    """It keeps the system message, and drops the oldest of the others."""
    system, *others = request.messages
    while tokens([system, *others]) > CONTEXT:
        others.pop(0)
    return tokens([system, *others])


def converse(folder, provider, count, said=SAID, rounds=10, **entry):
    """Each round's outcome, up to the first that has no reply."""
    provider.script = lambda request: completion(said, usage=(count(request), 60))
    with Caller(folder) as caller:
        model = caller.model(provider.entry("a", **entry), "models")
        suite = shipped_suite("character", "en")
        target = ModelTarget(caller.session, suite, model, PERSONA, "base", "c", rounds)
        turns, outcomes = (), []
        for number in range(rounds):
            turns += (Turn("user", f"Tell me more about day {number}."),)
            outcomes.append(caller.gateway.run(target.answer(Conversation(turns))))
            if outcomes[-1].turn is None:
                break
            turns += (outcomes[-1].turn,)
        return outcomes


@pytest.mark.parametrize("server", [kobold, ollama])
def test_a_count_that_stops_growing_ends_the_conversation(tmp_path, provider, server):
    *answered, last = converse(tmp_path, provider, server)
    assert (last.status, last.detail.code) == ("too_long", "calls.stalled")
    sizes = [whole(request) for request in provider.take()]
    # It is seen in the first or the second prompt that is cut, which has lost under a sixth.
    assert sizes[-3] <= CONTEXT < sizes[-1] < 1.2 * CONTEXT

    again = converse(tmp_path, provider, whole)
    assert [each.status for each in again] == ["ok"] * 10
    assert len(provider.take()) == 10 - len(answered)


@pytest.mark.parametrize(
    ("count", "said"),
    [
        (whole, SAID),
        (lambda request: int(0.85 * whole(request)), SAID),
        (lambda request: whole(request) + 25 * (request.round % 2), "Aye."),
        (lambda request: whole(request) + 2000 * (request.round % 2), SAID),
        (lambda request: 600 + 20 * request.round, "Hm " + ". " * 200),
    ],
    ids=["plain", "a thrifty tokenizer", "a changing frame", "two backends", "a row of dots"],
)
def test_a_server_that_reads_all_is_not_doubted(tmp_path, provider, count, said):
    assert [each.status for each in converse(tmp_path, provider, count, said)] == ["ok"] * 10
