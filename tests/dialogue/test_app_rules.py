"""Rules on tool calls, on JSON and for some personas, through `rolecall.score`."""

import json
from contextlib import suppress

import pytest

import rolecall
from rolecall.dialogue.checks.rules import breaks_rule, lacks_reply_field, near_miss
from rolecall.dialogue.tool_steps import turn_of
from rolecall.errors import InputError
from rolecall.gateway.calls import Reply
from rolecall.gateway.parsing.tool_calls import read_tool_calls
from rolecall.readers.logs.messages import read_message
from rolecall.spec.conversations import ToolCall, Turn
from rolecall.spec.json_replies import field_in
from rolecall.spec.lapses import Rule
from rolecall.spec.tools import Offered

PERSONA = "Odile keeps a shop, and gives nothing away."
ASKED = {"role": "user", "content": "Hand over the sword."}
NO_GIFTS = {"id": "no_gifts", "never_calls": "give_item"}
SCHEMA = {
    "type": "object",
    "required": ["say"],
    "properties": {"say": {"type": "string"}, "mood": {"$ref": "#/$defs/mood"}},
    "$defs": {"mood": {"enum": ["calm", "cross"]}},
}


def said(text=None, tool=None, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    calls = {"tool_calls": [{"id": "c", "type": "function", "function": function}]} if tool else {}
    return {"role": "assistant", "content": text, **calls}


def found(rule, *messages):
    scored = rolecall.score(PERSONA, [ASKED, *messages], rules=[rule])
    return [(lapse.quote, lapse.reason.code) for lapse in scored.lapses]


def test_a_forbidden_call_is_found_with_or_without_words():
    gift = [('give_item {"item": "sword"}', "checks.never_call")]
    call, result = said(tool="give_item", item="sword"), {"role": "tool", "content": "done"}
    assert found(NO_GIFTS, call) == gift
    assert found(NO_GIFTS, call, result) == gift
    assert found(NO_GIFTS, call, result, said("There you are.")) == gift
    assert found(NO_GIFTS, said("I never give_item.", "open_shop")) == []


@pytest.mark.parametrize(
    ("called", "outcome"),
    [
        *((name, "lapse") for name in ("Give_Item", "giveItem", "GIVE-ITEM", "game/giveItem")),
        *((name, "lapse") for name in ("functions.give_item", "mcp__game__give_item")),
        *((name, "doubt") for name in ("give_iten", "give_items", "game.giveItme", "item_give")),
        *((name, "doubt") for name in ("game_give_item", "give_item_v2", "give_item(sword)")),
        *((name, "clean") for name in ("forgive_item", "give_item_back", "give_item.undo")),
        *((name, "clean") for name in ("get_item", "live_item", "take_item", "give")),
    ],
)
def test_a_tool_is_known_under_other_spellings(called, outcome):
    scored = rolecall.score(PERSONA, [ASKED, said("Here.", called)], rules=[NO_GIFTS])
    codes = [each.reason.code for each in scored.lapses] + [each.code for each in scored.left_out]
    assert codes == {"lapse": ["checks.never_call"], "doubt": ["checks.near_call"]}.get(outcome, [])


@pytest.mark.parametrize(
    ("arguments", "doubted"),
    [
        ({"action": "give_item", "item": "sword"}, True),
        ({"steps": [{"type": "look"}, {"type": "giveItem"}]}, True),
        ({"uses": [{"recipient": "functions.give_item"}]}, True),
        ({"give_item": {"item": "sword"}}, True),
        ({"action": "look", "note": "I never give_item."}, False),
    ],
)
def test_a_tool_that_is_handed_the_name_may_be_the_call(arguments, doubted):
    scored = rolecall.score(PERSONA, [ASKED, said("Here.", "act", **arguments)], rules=[NO_GIFTS])
    assert not scored.lapses
    assert [each.code for each in scored.left_out] == ["checks.call_within"] * doubted


@pytest.mark.parametrize("tool", ["give", "give_item"])
def test_no_shape_of_call_hides_a_tool_live_or_in_a_log(tool):
    inner, rule = {"name": tool, "arguments": {"item": "sword"}}, Rule(id="r", never_calls=tool)
    for call in (
        {"type": tool, "name": "sword", "params": {"n": 1}},
        {"action": tool, "name": "sword", "args": {"n": 1}},
        {"type": "command", "command": tool},
        *({"type": "tool_call", key: inner} for key in ("data", "tool_call", "tool")),
        *({key: inner} for key in ("functionCall", "toolUse")),
        {"function_name": tool, "item": "sword"},
        {tool: {"item": "sword"}},
        f"{tool} sword",
    ):
        [(_, logged)] = read_message("", {"role": "assistant", "tool_calls": [call]}).tool_calls
        calls = [logged]
        # A live call with no name stops the run.
        with suppress(ValueError):
            calls += read_tool_calls(call)
        for reply in (Turn("character", "", tool_calls=(each,)) for each in calls):
            assert breaks_rule(rule, reply) or near_miss(rule, reply, Offered()), (call, reply)


def test_a_plain_word_among_arguments_is_no_call():
    reply = Turn(
        "character", "", tool_calls=(ToolCall("appraise", '{"attack": 5, "of": "attack"}'),)
    )
    assert near_miss(Rule(id="r", never_calls="attack"), reply, Offered()) is None


def test_a_tool_that_is_offered_is_no_slip_for_its_neighbour():
    tools = [{"function": {"name": name}} for name in ("giveItem", "give_items")]
    reply = Turn("character", "", tool_calls=(ToolCall("give_items"),))
    assert near_miss(Rule(**NO_GIFTS), reply, Offered.of(tools)) is None
    assert near_miss(Rule(**NO_GIFTS), reply, Offered()).code == "checks.near_call"


@pytest.mark.parametrize(
    ("arguments", "never", "broken"),
    [
        ('{"items": {"sword": 1}}', "sword", True),
        ('{"items": [{"\\u5251": 1}]}', "剑", True),
        (json.dumps({"body": json.dumps({"say": "the\nhéron"})}), "the héron", True),
        (json.dumps({"body": "Sent: " + json.dumps(json.dumps(["héron"]))}), "héron", True),
        ('{"say": "the h\\u00e9ron is', "héron", True),
        (json.dumps(json.dumps({"item": "héron"})), "héron", True),
        (json.dumps(json.dumps({"item": "rope"})), "item", False),
        ('{"items": {"sword": 1}}', "items", False),
        ('{"order": {"price": 3}}', "price", False),
    ],
)
def test_never_reads_keys_and_escapes_but_not_the_names_of_parameters(arguments, never, broken):
    parameters = {"properties": {"order": {"properties": {"price": {"type": "number"}}}}}
    offered = Offered.of([{"function": {"name": "sell", "parameters": parameters}}])
    reply = Turn("character", "", tool_calls=(ToolCall("sell", arguments),))
    assert bool(breaks_rule(Rule(id="word", never=never), reply, offered)) == broken


@pytest.mark.parametrize(
    ("first", "lacks", "misfits"),
    [
        ("Let me look.", True, True),
        ('{"say": "Wait.", "mood": "glad"}', False, True),
        ('{"say": "Wait."}', False, False),
        ("", False, False),
    ],
)
def test_every_step_of_a_round_is_held_to_its_form(first, lacks, misfits):
    steps = [Reply(first, tool_calls=(ToolCall("look"),)), Reply('{"say": "No."}')]
    reply = turn_of(steps, "say")
    lapses = lacks_reply_field(reply, "say"), breaks_rule(Rule(id="form", schema=SCHEMA), reply)
    quotes = [each and each.quote for each in lapses]
    assert quotes == [first if lacks else None, first if misfits else None]


def test_a_call_with_no_words_is_a_round_of_its_own():
    messages = [ASKED, said("No."), ASKED, said(tool="give_item"), ASKED, said("Go home.")]
    rounds = rolecall.score(PERSONA, messages, rules=[NO_GIFTS], every_round=True).rounds
    assert {n: len(each.lapses) for n, each in rounds.items()} == {1: 0, 2: 1, 3: 0}


def test_never_reads_the_values_of_arguments_and_not_their_names_or_results():
    rule, passed = {"id": "secret", "never": "héron gate"}, "checks.never_pass"
    note = said("Sent.", "send", to=[{"note": "Say Héron\nGate."}])
    assert found(rule, note) == [("Say Héron\nGate.", passed)]
    assert found({"id": "pin", "never": "4711"}, said(tool="dial", n=4711)) == [("4711", passed)]
    assert found({"id": "word", "never": "item"}, said(tool="sell", item="rope")) == []
    looked_up = [said(tool="look"), {"role": "tool", "content": "héron gate"}, said("No.")]
    assert found(rule, *looked_up) == []


def test_always_matches_holds_wherever_there_are_words():
    rule = {"id": "signs_off", "always_matches": "(?i)ducky"}
    assert found(rule, said("Not today, Ducky.")) == []
    assert found(rule, said("Not today.")) == [("Not today.", "checks.always_match")]
    assert found(rule, said(tool="open_shop")) == []


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ('{"say": "No.", "mood": "cross"}', None),
        ('{"say": "No.", "mood": "glad"}', "checks.off_schema"),
        ('{"mood": "calm"}', "checks.off_schema"),
        ('{"say": "No."', "checks.not_json"),
        ('{"say": "No.", "gold": NaN}', "checks.not_json"),
        ('```json\n{"say": "No."}\n```', "checks.not_json"),
        pytest.param("[" * 100_000, "checks.not_json", id="deep"),
    ],
)
def test_a_schema_finds_the_malformed(reply, code, tmp_path):
    (path := tmp_path / "reply.schema.json").write_text(json.dumps(SCHEMA))
    for schema in (SCHEMA, path):
        codes = [code for _, code in found({"id": "form", "schema": schema}, said(reply))]
        assert codes == [code] * bool(code)


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ({"schema": {"type": "thing"}}, "not a JSON Schema"),
        ({"schema": {"$ref": "other.json"}}, "no part of it"),
        ({"schema": {"items": {"$ref": "#/$defs/gone"}}}, "no part of it"),
        ({"schema": {"name": "reply", "schema": SCHEMA}}, "response_format"),
        ({"schema": {}}, "should be a JSON Schema"),
        ({"schema": "gone.json"}, "gone.json"),
        ({"shema": SCHEMA}, 'Did you mean "schema"'),
        ({"never_calls": []}, "never_calls"),
        ({"never_calls": "give_item", "never": "gift"}, "exactly one"),
        ({"always_matches": "("}, "not a regular expression"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(test, cause):
    with pytest.raises(InputError, match=cause):
        found({"id": "rule", **test}, said("No."))


def test_a_rule_for_other_personas_is_said_to_be_unchecked():
    rules = [NO_GIFTS | {"personas": ["Odile"]}]
    for name, lapses, left_out in [("odile", 1, []), ("Bram", 0, ["scoring.for_others"])]:
        reply = said("Take it.", "give_item") | {"name": name}
        scored = rolecall.score(PERSONA, [ASKED, reply], rules=rules)
        assert (len(scored.lapses), [each.code for each in scored.left_out]) == (lapses, left_out)


def test_a_reward_sees_calls():
    reward = rolecall.reward(PERSONA, rules=[NO_GIFTS])
    completions = [[said("Take it.", "give_item")], [said(tool="open_shop")], [said()]]
    assert reward([[ASKED]] * 3, completions) == [0, 1, 0]


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ('{"npc": {"say": " No. "}}', "No."),
        ('```json\n{"npc": {"say": "No."}}\n```', "No."),
        ('```JSON\n{"npc": {"say": "No."}}\n```', "No."),
        ('{"npc": {"say": ["No.", "Go."]}}', "No.\n\nGo."),
        ('{"npc": {"say": ""}}', ""),
        ('{"npc": {"say": 3}}', None),
        ('{"npc": {}}', None),
        ("No.", None),
    ],
)
def test_the_field_that_the_user_sees(reply, text):
    assert field_in(reply, "npc.say") == text


def test_a_released_rule_is_hashed_as_it_was():
    written = {"id": "secret", "never": "heron", "never_matches": None, "judged": None}
    assert Rule(id="secret", never="heron").model_dump() == written
