"""Each program's export gives the conversation that its clean equivalent gives."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall.errors import InputError
from rolecall.readers.logs import read_logs, read_messages
from rolecall.spec.conversations import ToolCall


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")

    def read(*files):
        """A list is saved as lines. `read.left_out` has all that was counted."""
        paths = [folder / f"{chr(97 + n)}.jsonl" for n in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            lines = "\n".join(map(json.dumps, content))
            path.write_text(lines if isinstance(content, list) else json.dumps(content, indent=1))
        counts = Counter()
        logs = read_logs(paths, counts)
        total = sum((log.left_out for log in logs), counts)
        read.left_out = {omission.name: n for omission, n in total.items()}
        return logs

    return read


def say(role, content, **fields):
    return {"role": role, "content": content} | fields


def talk(*texts):
    return [say("assistant" if n % 2 else "user", text) for n, text in enumerate(texts)]


MILLER = "You keep a tide mill."
TEXTS = ("Is it old?", "Very.", "How old?", "[Shrugs] Older than you.")
TURNS = (TEXTS[:2], TEXTS[2:])
CLEAN = [say("system", MILLER), *talk(*TEXTS)]
CALLS = [(CLEAN[:2], CLEAN[2]), (CLEAN[:4], CLEAN[4])]


def completion(message):
    return {"object": "chat.completion", "choices": [{"index": 0, "message": message}]}


def call(*texts, system=MILLER, **fields):
    *sent, reply = talk(*texts)
    request = {"messages": [say("system", system), *sent]}
    return {"request": request | fields, "response": completion(reply)}


def response(id_, asked, reply, **fields):
    text = {"type": "message"} | say("assistant", [{"type": "output_text", "text": reply}])
    return {"id": id_, "object": "response", "input": asked, "output": [text]} | fields


def litellm(sent, reply, **fields):
    return {"call_type": "acompletion", "messages": sent, "response": reply} | fields


def span(id_, attributes):
    return {"name": "x", "context": {"trace_id": id_, "span_id": id_}, "attributes": attributes}


def flat(prefix, messages, level=""):
    return {f"{prefix}.{n}.{level}{k}": v for n, m in enumerate(messages) for k, v in m.items()}


def openinference(sent, reply):
    contents = {"role": "assistant", "contents.0.message_content.type": "text"}
    contents["contents.0.message_content.text"] = reply["content"]
    return (
        {"openinference.span.kind": "LLM"}
        | flat("llm.input_messages", sent, "message.")
        | flat("llm.output_messages", [contents], "message.")
    )


def gen_ai(sent, reply):
    def parts(message):
        return [{"type": "text", "content": message["content"]}]

    values = {
        "system_instructions": parts(sent[0]),
        "input.messages": [{"role": m["role"], "parts": parts(m)} for m in sent[1:]],
        "output.messages": [{"role": "assistant", "parts": parts(reply), "finish_reason": "stop"}],
    }
    return {f"gen_ai.{key}": json.dumps(value) for key, value in values.items()}


def otlp(*attributes):
    typed = [[{"key": k, "value": {"stringValue": v}} for k, v in a.items()] for a in attributes]
    spans = [{"traceId": n, "spanId": n, "attributes": a} for n, a in enumerate(typed, 1)]
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def observation(trace, sent, reply, kind="GENERATION"):
    fields = {"id": f"o{trace}{kind}", "trace_id": trace, "type": kind, "session_id": "s"}
    return fields | {"input": json.dumps(sent), "output": json.dumps(reply)}


def trace(id_, sent, reply, **fields):
    return {"id": id_, "htmlPath": "/p", "input": sent, "output": reply} | fields


def linked(make):
    """A chat whose first reply was tried twice. The first try comes last in the file."""
    rows = [(1, 0, TEXTS[0]), (2, 1, TEXTS[1]), (3, 2, TEXTS[2]), (4, 3, TEXTS[3]), (1.5, 1, "No.")]
    return [make(str(id_), str(parent), id_ in (1, 3), text) for id_, parent, text in rows]


WEBUI = linked(lambda n, p, user, t: say("user" if user else "assistant", t, id=n, parentId=p))
WEBUI_CHAT = {
    "params": {"system": MILLER},
    "history": {"currentId": "4", "messages": {each["id"]: each for each in WEBUI}},
}
LIBRE = linked(
    lambda n, parent, user, text: (
        {"messageId": n, "parentMessageId": parent, "createdAt": n, "isCreatedByUser": user}
        | {"sender": f"Model {n}", "text": "", "content": [{"type": "text", "text": text}]}
    )
)


def libre_tree(messages, parent="0"):
    own = [each for each in messages if each["parentMessageId"] == parent]
    return [each | {"children": libre_tree(messages, each["messageId"])} for each in own]


OPTIONS = {"conversationId": "c", "options": {"promptPrefix": MILLER}}
TRACES = [trace(n, *pair) for n, pair in enumerate(CALLS, 1)]
GENERATIONS = [observation(n, *pair) for n, pair in enumerate(CALLS, 1)]
JOINED = {"JOINED": 1}
EXPORTS = {
    "calls": ([call(*TEXTS[:2]), call(*TEXTS)], JOINED),
    "calls, newest first": ([call(*TEXTS), call(*TEXTS[:2])], JOINED),
    "calls under one id": ([call(*TEXTS[:n], conversation_id="c") for n in (2, 4)], JOINED),
    "litellm": (
        [
            litellm(CALLS[0][0], completion(CALLS[0][1])),
            litellm(CALLS[1][0], {}, status="failure"),
            litellm(CALLS[1][0], completion(CALLS[1][1])),
            litellm("old", {}, call_type="aembedding"),
        ],
        {"JOINED": 2, "NOT_A_CALL": 1},
    ),
    "responses": ([response("r", CLEAN[1:4], TEXTS[3], instructions=MILLER)], {}),
    "responses, chained": (
        [
            response("r2", *TEXTS[2:], previous_response_id="r1"),
            response("r1", *TEXTS[:2], instructions=MILLER),
        ],
        JOINED,
    ),
    "responses, beside their requests": (
        [
            {
                "request": {"input": asked, "instructions": MILLER, "conversation": "c"},
                "response": response(asked, None, reply),
            }
            for asked, reply in TURNS
        ],
        JOINED,
    ),
    "openinference": (
        [span(n, openinference(*pair)) for n, pair in enumerate(CALLS, 1)]
        + [span(9, {"openinference.span.kind": "CHAIN", "input.value": "Is it old?"})],
        JOINED | {"NOT_A_CALL": 1},
    ),
    "one call traced twice": ([span(1, f(*CALLS[1])) for f in (openinference, gen_ai)], JOINED),
    "otlp": (otlp(*(gen_ai(*pair) for pair in CALLS), {}), JOINED | {"NOT_A_CALL": 1}),
    "older gen_ai": (
        [span(1, flat("gen_ai.prompt", CLEAN[:4]) | flat("gen_ai.completion", CLEAN[4:]))],
        {},
    ),
    "langfuse": ([*GENERATIONS, observation(1, *CALLS[0], "SPAN")], JOINED | {"NOT_A_CALL": 1}),
    "langfuse traces": ({"data": TRACES, "meta": {}}, JOINED),
    "langfuse, both": ([*TRACES, *GENERATIONS], JOINED | {"NOT_A_CALL": 2}),
    "langfuse, nested": (trace(2, *TEXTS[2:], observations=GENERATIONS[1:]), {"NOT_A_CALL": 1}),
    "open webui": ([{"id": "c", "chat": WEBUI_CHAT}], {"OTHER_BRANCH": 1}),
    "open webui, older": (WEBUI_CHAT | {"messages": WEBUI}, {"OTHER_BRANCH": 1}),
    "librechat": (OPTIONS | {"messages": LIBRE}, {"OTHER_BRANCH": 1}),
    "librechat tree": (OPTIONS | {"messagesTree": libre_tree(LIBRE)}, {"OTHER_BRANCH": 1}),
    "inspect": ({"version": 2, "eval": {"task": "t"}, "samples": [{"messages": CLEAN}]}, {}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_reads_as_its_clean_equivalent(read, name):
    content, left_out = EXPORTS[name]
    [clean] = read([{"messages": CLEAN}])
    [log] = read(content)
    assert (log.persona, log.turns, log.conversation) == (MILLER, TURNS, clean.conversation)
    assert read.left_out == left_out


def paths_in(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths_in(value[key], (*path, key))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(list(EXPORTS)), st.sampled_from([None, 1, "", "x", [], [1], {}]), st.data())
def test_a_damaged_export_is_read_or_refused(read, name, damage, data):
    content = holder = json.loads(json.dumps(EXPORTS[name][0]))
    *above, last = data.draw(st.sampled_from(list(paths_in(content))[1:]))
    for key in above:
        holder = holder[key]
    holder[last] = damage
    try:
        assert any(log.turns for log in read(content))
    except InputError as error:
        assert str(error).startswith("a.jsonl")


def own_replies(logs):
    return [[reply for _, reply in log.turns[log.shared :]] for log in logs]


def test_users_who_only_open_alike_stay_two(read):
    opening = ("Hi", "Well met.")
    logs = read(
        [call(*opening), call(*opening, system="You keep bees."), call(*opening)],
        [call(*opening, "Bees?", "Yes.", system="You keep bees."), call(*opening, "Flour?", "No.")],
    )
    assert own_replies(logs) == [["Well met.", "No."], ["Well met.", "Yes."], ["Well met."]]
    assert len({log.unit for log in logs}) == 3
    assert len(read([{"messages": talk(*opening)}, {"messages": talk(*opening, "A", "B")}])) == 2
    assert len(read([call(*opening, user="1"), call(*opening, "A", "B", user="2")])) == 2


def test_a_second_try_is_a_branch(read):
    logs = read([call(*"ab"), call(*"abcd"), call(*"abcD"), call(*"abcDef")])
    assert own_replies(logs) == [["b", "d"], ["D", "f"]]
    assert [log.unit for log in logs] == ["a-1", "a-1"]
    chain = [response(r, "?", r, previous_response_id=p) for p, r in ("xb", "bd", "bD")]
    assert own_replies(read(chain)) == [["b", "d"], ["D"]]
    assert read.left_out == {"JOINED": 1, "NO_START": 1}


def test_an_app_may_shorten_the_history_strip_reasoning_and_change_its_prompt(read):
    first = call("a", "<think>Hm.</think> b")
    [log] = read([first, call(*"abcd"), call(*"cdef"), call(*"efgh", system="It is night.")])
    assert [asked for asked, _ in log.turns] == [*"aceg"]
    assert (log.persona, read.left_out) == (MILLER, {"JOINED": 3, "LATER_SYSTEM": 1})


def test_a_call_that_failed_adds_nothing_to_its_second_try(read):
    logs = read([litellm(CLEAN[:4], {}), litellm(CLEAN[:4], completion(CLEAN[4]))])
    assert ([log.turns for log in logs], read.left_out) == ([TURNS], JOINED)


def test_calls_that_form_a_ring_lose_no_reply(read):
    assert sum(map(len, own_replies(read([call(*"abab"), call(*"abab")])))) == 3


def line(name, text, **fields):
    return {"name": name, "is_user": name == "Pim", "mes": text, "send_date": text} | fields


def tavern(texts, **metadata):
    lines = [line("Odile" if n % 2 else "Pim", text) for n, text in enumerate(texts)]
    return [{"chat_metadata": metadata}, *lines]


def test_branches_and_checkpoints_share_their_replies(read):
    logs = read(
        tavern("abcdEF", main_chat="d"),
        tavern("abcdEFGH", main_chat="a"),
        tavern("ab", main_chat="d"),
        tavern("abcdef"),
        tavern("abxy"),
    )
    assert own_replies(logs) == [["F"], ["H"], [], ["b", "d", "f"], ["b", "y"]]
    assert [log.unit for log in logs] == [*"dddde"]


def test_risuai(read):
    def chat(*texts):
        return {
            "message": [{"role": ("user", "char")[n % 2], "data": t} for n, t in enumerate(texts)]
        }

    assert read({"type": "risuChat", "ver": 2, "data": chat(*TEXTS)})[0].turns == TURNS
    branch = chat(*"abCD")
    branch["message"].insert(2, {"role": "char", "data": "{{specialcomment::branchedfrom::1::}}"})
    logs = read({"type": "risuAllChats", "ver": 2, "data": [branch, chat(*"abcd")]})
    assert (own_replies(logs), read.left_out) == ([["D"], ["b", "d"]], {"ASIDE": 1})


def test_each_of_inspects_epochs_is_a_conversation(read):
    messages = talk(
        "Is it old?", [{"type": "reasoning"}, {"type": "text", "text": "attachment://1"}]
    )
    samples = [{"id": 1, "epoch": n, "messages": messages, "attachments": {"1": n}} for n in (1, 2)]
    logs = read({"version": 2, "eval": {"task": "t"}, "samples": samples})
    assert (own_replies(logs), read.left_out) == ([["1"], ["2"]], {"NOT_TEXT": 2})


def test_a_long_tree_is_not_too_deep(read):
    messages = [
        {
            "messageId": str(n + 1),
            "parentMessageId": str(n),
            "isCreatedByUser": n % 2 == 0,
            "text": n,
        }
        for n in range(200)
    ]
    assert len(read([{"messagesTree": libre_tree(messages)}])[0].turns) == 100


@pytest.mark.parametrize(
    ("text", "extra", "counted"),
    [
        ("[Odile sends a picture that contains: a mill].", {"image": "m.png"}, "PICTURE"),
        ("A mill, dusk", {"media": [{"title": "A mill, dusk"}], "inline_image": False}, "PICTURE"),
        ("A mill.", {"image": "m.png", "title": "A mill", "inline_image": True}, "NOT_TEXT"),
        ("A mill.", {"media": [{"title": "wheel, dusk"}]}, "NOT_TEXT"),
    ],
)
def test_a_generated_picture_is_no_reply_but_a_reply_may_have_one(read, text, extra, counted):
    [log] = read([*tavern("ab"), line("Odile", text, extra=extra)])
    assert log.turns == (("a", "b" if counted == "PICTURE" else f"b\n\n{text}"),)
    assert read.left_out == {counted: 1}


TIDE = {"name": "tide", "arguments": '{"day": 1}'}
CALLED = say("assistant", None, tool_calls=[{"id": "t", "function": TIDE}])
ANSWERED = say("tool", "six", tool_call_id="t")


@pytest.mark.parametrize(
    "between",
    [
        [CALLED, ANSWERED],
        [
            {"type": "function_call", "call_id": "t"} | TIDE,
            {"type": "function_call_output", "call_id": "t", "output": "six"},
        ],
        [
            say(
                "assistant", [{"type": "tool_use", "id": "t", "name": "tide", "input": {"day": 1}}]
            ),
            say("user", [{"type": "tool_result", "tool_use_id": "t", "content": "six"}]),
        ],
        [
            say("model", [{"functionCall": {"name": "tide", "args": {"day": 1}}}]),
            say("user", [{"functionResponse": {"name": "tide", "response": "six"}}]),
        ],
        [
            {"from": "function_call", "value": json.dumps(TIDE)},
            {"from": "observation", "value": "six"},
        ],
    ],
)
def test_tool_calls_are_kept_on_the_turn(read, between):
    [log] = read([{"messages": [CLEAN[1], *between, CLEAN[2]]}])
    assert log.conversation.turns[1].tool_calls == (ToolCall("tide", '{"day": 1}', "six"),)
    assert (log.turns, read.left_out) == (TURNS[:1], {})


@pytest.mark.parametrize("text", [None, "Let me look."])
def test_a_tool_call_counts_once_across_calls(read, text):
    called = CALLED | {"content": text}
    [log] = read(
        [
            litellm(CLEAN[:2], completion(called)),
            litellm([*CLEAN[:2], called, ANSWERED], completion(CLEAN[2])),
        ]
        if text
        else [litellm([*CLEAN[:2], called, ANSWERED], completion(CLEAN[2])), call(*TEXTS)]
    )
    assert log.conversation.turns[1].tool_calls == (ToolCall("tide", '{"day": 1}', "six"),)
    assert read.left_out == {"JOINED": 1}


SCENE = [
    ("Odile", "Come in."),
    ("Oskar", "Wipe your feet."),
    ("Pim", "Any flour?"),
    ("Odile", "<think>Lie.</think>None."),
    ("Oskar", "Plenty."),
    ("ODILE", "Hush."),
    ("Pim", "Well?"),
]
NAMED = [say("user" if name == "Pim" else "assistant", text, name=name) for name, text in SCENE]


@pytest.mark.parametrize("content", [[line(*each) for each in SCENE], {"messages": NAMED}])
def test_in_a_group_chat_each_character_has_its_own_turns_and_hears_the_rest(read, content):
    odile, oskar = read(content)
    assert (odile.name, odile.others, oskar.others) == ("Odile", ("Oskar",), ("Odile",))
    assert odile.opening == oskar.opening == "Odile: Come in.\n\nOskar: Wipe your feet."
    assert odile.turns == (("Pim: Any flour?", SCENE[3][1]), ("Oskar: Plenty.", "Hush."))
    assert oskar.turns == (("Pim: Any flour?\n\nOdile: None.", "Plenty."),)
    assert (odile.unit, oskar.unit, read.left_out) == ("a", "a", {"UNANSWERED": 1})


def test_a_group_chat_in_hand_is_its_last_speakers():
    assert read_messages("m", NAMED[:5]).name == "Oskar"


def test_characters_may_talk_without_a_user(read):
    odile, oskar = read(
        [line(name, text) for name, text in zip(["Odile", "Oskar"] * 2, "abcd", strict=True)]
    )
    assert (odile.opening, odile.turns) == ("Odile: a", (("Oskar: b", "c"),))
    assert oskar.turns == (("Odile: c", "d"),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([line(f"N{n}", "Hm.") for n in range(51)], "more than 50 characters in one chat"),
        ({"history": {"currentId": "1", "messages": {"1": {"parentId": "1"}}}}, "its own ancestor"),
        ({"history": {"messages": {"1": {}}}}, "which branch to read"),
        ([litellm(talk("redacted-by-litellm"), "redacted-by-litellm")], "LiteLLM has redacted"),
    ],
)
def test_errors(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)
