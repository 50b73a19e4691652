import json
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall.errors import InputError
from rolecall.readers.logs import read_logs


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")

    def read(content, name="chat.json"):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return read_logs([path], Counter())

    return read


def lines(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values).encode()


def gist(logs):
    return [(x.place, x.id, x.name, x.persona, x.opening, x.turns, x.user_name) for x in logs]


def say(role, content, **fields):
    return {"role": role, "content": content} | fields


def tavern(name, mes, **fields):
    return {"name": name, "is_user": name == "You", "is_system": False, "mes": mes} | fields


PAIR = [say("user", "Is it old?"), say("assistant", "Very.")]
TURNS = (("Is it old?", "Very."),)
CHAT = {"messages": PAIR}
HEADER = {"user_name": "You", "character_name": "Odile", "chat_metadata": {}}
TAVERN_PAIR = [tavern("You", "Is it old?"), tavern("Odile", "Very.")]


def test_openai(read):
    parts = [
        {"type": "text", "text": "Look."},
        {"type": "image_url", "image_url": {"url": "wheel.png"}},
        {"type": "input_text", "text": "What is {{7*7}}?"},
    ]
    messages = [
        say("system", "You keep a tide mill."),
        say("developer", [{"type": "text", "text": "Be brief."}]),
        say("assistant", "Shut the door.", name="Odile"),
        say("user", parts),
        say("User", "And the tide?", name="Tam"),
        say("assistant", None, tool_calls=[{"id": "1"}]),
        say("tool", {"ebb": "six"}),
        {"type": "function_call_output", "output": "six"},
        say("assistant", "<think>Six.</think>Ebb at six."),
        say("system", "A later reminder."),
        say("assistant", "Mind the\r\nstep. "),
        say("user", "Thanks."),
    ]
    turn = (
        "Look.\nWhat is {{7*7}}?\n\nAnd the tide?",
        "<think>Six.</think>Ebb at six.\n\nMind the\nstep.",
    )
    persona = "You keep a tide mill.\n\nBe brief."
    assert gist(read({"id": 0, "messages": messages})) == [
        ("chat.json", "0", "Odile", persona, "Shut the door.", (turn,), "Tam")
    ]


@pytest.mark.parametrize(
    "reply",
    [
        say("assistant", None, refusal="I cannot."),
        say("assistant", [{"type": "refusal", "refusal": "I cannot."}]),
    ],
)
def test_a_refusal_is_a_reply(read, reply):
    assert read([PAIR[0], reply])[0].turns == (("Is it old?", "I cannot."),)


def test_sharegpt(read):
    def chat(*pairs, **fields):
        return {"conversations": [{"from": who, "value": text} for who, text in pairs]} | fields

    chats = [
        chat(("human", "几点退潮？"), ("observation", "6"), ("gpt", 6), system="磨坊主", id="a"),
        chat(("system", "A miller"), ("human", "Hello?"), system="A miller"),
        chat(("human", "One"), ("gpt", "Two"), ("human", "Three"), ("gpt", "Four"), system=None),
    ]
    assert gist(read(chats)) == [
        ("chat.json, entry 1", "a", "", "磨坊主", "", (("几点退潮？", "6"),), ""),
        ("chat.json, entry 2", "chat-2", "", "A miller", "", (), ""),
        ("chat.json, entry 3", "chat-3", "", "", "", (("One", "Two"), ("Three", "Four")), ""),
    ]


@pytest.mark.parametrize("header", [[], [HEADER], [HEADER | {"character_name": "unused"}]])
def test_sillytavern(read, header):
    chat = [
        *header,
        tavern("Odile", "Shut the door."),
        tavern("Note", "A hidden line.", is_system=True),
        tavern("You", "Is it old?", is_system=""),
        tavern("System", "Thunder.", extra={"type": "narrator"}),
        tavern("Odile", "Very.", swipes=["Not at all.", "Very."]),
        tavern("You", "Oh."),
    ]
    expected = [("chat.jsonl", "chat", "Odile", "", "Shut the door.", TURNS, "You")]
    assert gist(read(lines(*chat), "chat.jsonl")) == expected
    assert gist(read(chat, "chat.jsonl")) == expected


def test_the_header_names_a_nameless_character(read):
    assert read([HEADER, TAVERN_PAIR[0], tavern(None, "Very.")])[0].name == "Odile"


@pytest.mark.parametrize(
    ("name", "content", "ids"),
    [
        ("a.json", CHAT, ["a"]),
        ("a.json", PAIR, ["a"]),
        ("a.json", [PAIR, None, CHAT], ["a-1", "a-3"]),
        ("a.json", {"conversations": [CHAT, CHAT], "tags": ["x"]}, ["a-1", "a-2"]),
        ("a.json", {"data": [CHAT | {"conversation_id": "x"}]}, ["x"]),
        ("a.json", lines(CHAT, CHAT), ["a-1", "a-2"]),
        ("a.jsonl", lines(CHAT), ["a-1"]),
        ("a.jsonl", lines(CHAT) + b"\n" + lines(PAIR), ["a-1", "a-3"]),
        ("a.jsonl", lines(CHAT | HEADER, CHAT | HEADER), ["a-1", "a-2"]),
        ("a.jsonl", lines(*PAIR), ["a"]),
        ("a.jsonl", json.dumps(CHAT, indent=2).encode(), ["a"]),
        (
            "a.NDJSON",
            lines(CHAT, CHAT).decode().replace("\n", "\r\n").encode("utf-16"),
            ["a-1", "a-2"],
        ),
    ],
    ids=range(12),
)
def test_layouts(read, name, content, ids):
    logs = read(content, name)
    assert [log.id for log in logs] == ids
    assert {log.turns for log in logs} == {TURNS}


FAULTS = [
    (lines(CHAT, [say("narrator", "Rain.")]), ', line 2, message 1: unknown role "narrator"'),
    ([*PAIR, {"from": None, "value": "Hm."}], ", entry 3: unknown role"),
    (lines(HEADER, *TAVERN_PAIR, HEADER), ", line 4: a second chat starts here"),
    (lines(HEADER, {"name": "Odile", "mes": "Hm."}), ", line 2: it is not clear who speaks"),
    (lines(HEADER), ": there is no complete turn"),
    (PAIR[::-1], ": there is no complete turn"),
    ([], ": there is no complete turn"),
    (lines(CHAT, {"prompt": "Hm."}), ", line 2: this is not a conversation"),
    ({"messages": "Hm."}, ", line 1: this is not a conversation"),
    (lines(*PAIR, CHAT), ", line 3: this is not a message"),
    ([say("user", {"words": ["Hm."]})], ", entry 1: a part of the content has neither"),
    (lines(CHAT | {"id": 1}, CHAT | {"id": "1"}), ", line 2: this conversation has the same id"),
    (b'{"messages": [\n' + lines(CHAT), ", line 1: not valid JSON"),
    (b"", ": it is empty"),
    (b"[" * 100_000, ": nested more than 64 levels"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_errors_name_the_place_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"^a.jsonl{message}"):
        read(content, "a.jsonl")


def test_other_suffixes_are_refused(read):
    with pytest.raises(InputError, match="not read as a chat log"):
        read(CHAT, "a.txt")


seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
KEYS = st.sampled_from(
    [
        *("messages", "conversations", "system", "id", "character_name", "role", "content"),
        *("from", "value", "type", "text", "refusal", "name", "mes", "is_user", "extra"),
    ]
)
WORDS = st.sampled_from(["", "user", "gpt", "text", "\0\ud800"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


def read_or_refuse(read, content):
    for name in ("a.json", "a.jsonl"):
        with suppress(InputError):
            turns = [turn for log in read(content, name) for turn in log.turns]
            assert turns
            assert all(asked.encode() and reply.encode() for asked, reply in turns)


@seeded
@given(st.binary(max_size=80))
def test_arbitrary_bytes(read, data):
    read_or_refuse(read, data)


@seeded
@given(st.integers(0, 300), st.integers(0, 4), st.binary(max_size=4))
def test_mutated_bytes(read, position, length, patch):
    for data in (lines(CHAT, CHAT), lines(HEADER, *TAVERN_PAIR)):
        at = position % len(data)
        read_or_refuse(read, data[:at] + patch + data[at + length :])


@seeded
@given(KEYS, VALUES)
def test_arbitrary_values(read, key, value):
    read_or_refuse(read, value)
    read_or_refuse(read, CHAT | {key: value})
    for asked, reply in (PAIR, TAVERN_PAIR):
        read_or_refuse(read, [asked, reply | {key: value}])
