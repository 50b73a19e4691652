"""Logs as products and data sets write them: text in other places, metadata and ratings."""

import json
from collections import Counter

import pytest

from rolecall.readers.logs import read_logs
from rolecall.readers.logs.metadata import Rating, scores_of
from rolecall.spec.logs import Omission


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
        [log] = read_logs([tmp_path / "a.jsonl"], Counter())
        return log

    return read


def say(role, content, **fields):
    return {"role": role, "content": content} | fields


ASKED, REPLY = say("user", "Is it old?"), say("assistant", "Very.")
TURNS = (("Is it old?", "Very."),)


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [ASKED], "response": "Very."},
        {"messages": [ASKED], "chosen": {"from": "gpt", "value": "Very."}, "rejected": "No."},
        {"prompt": [ASKED], "completion": [REPLY]},
        {"prompt": "Is it old?", "chosen": [ASKED, REPLY]},
        {"messages": [ASKED], "chosen": [ASKED, REPLY]},
        {"messages": [ASKED, REPLY], "response": "Very."},
        {"messages": [ASKED, REPLY], "output": "Something else."},
        {"request": {"messages": [ASKED]}, "response": {"choices": [{"message": REPLY}] * 2}},
        {"input": [ASKED], "output": [{"type": "reasoning"}, REPLY]},
        {"messages": [ASKED], "response": say("assistant", [{"type": "text", "text": "Very."}])},
        {"contents": [ASKED], "candidates": [{"content": {"parts": [{"text": "Very."}]}}]},
        {"gen_ai.input.messages": [ASKED], "gen_ai.output.messages": [REPLY]},
    ],
)
def test_a_reply_beside_the_list_is_the_last_reply(read, record):
    assert read(record).turns == TURNS


@pytest.mark.parametrize(
    "fields",
    [
        {"content": [{"type": "text", "value": "Very."}]},
        {"content": [{"type": "Text", "text": "Very."}]},
        {"content": [{"type": "text", "text": {"value": "Very.", "annotations": []}}]},
        {"parts": [{"type": "reasoning", "content": "Hm."}, {"type": "text", "content": "Very."}]},
        {"parts": [{"text": "Hm.", "thought": True}, {"inlineData": {}}, {"text": "Very."}]},
        {"content": {"content_type": "text", "parts": ["Very."]}},
        {"content": "", "parts": [{"type": "text", "text": "Very."}]},
        {"text": "Very."},
        {"message": "Very."},
    ],
)
def test_text_is_found_wherever_it_is_kept(read, fields):
    assert read({"messages": [ASKED, {"role": "assistant"} | fields]}).turns == TURNS


@pytest.mark.parametrize("name", ["Odile", "unused"])
@pytest.mark.parametrize("all_hidden", [True, False])
def test_hidden_lines_are_kept_and_notes_are_not(read, name, all_hidden):
    def line(who, text, hidden=True, **extra):
        return {"name": who, "is_user": who == "Tam", "is_system": hidden, "mes": text, **extra}

    log = read(
        {"character_name": name},
        line("Odile", "Shut the door."),
        line("Tam", "I am Tam."),
        line("SillyTavern System", "Type /help."),
        line("Odile", "To do: rain.", extra={"type": "comment"}),
        line("Odile", "Noted."),
        line("Tam", "Is it old?", all_hidden),
        line("Odile", "Very.", all_hidden),
    )
    assert (log.name, log.user_name, log.opening) == ("Odile", "Tam", "Shut the door.")
    assert log.turns == (("I am Tam.", "Noted."), *TURNS)
    assert log.left_out == {Omission.ASIDE: 2}


@pytest.mark.parametrize("name", ["ZOË", "Zoe\u0308"])
def test_a_name_in_another_case_or_form_is_the_same_speaker(read, name):
    hidden = {"name": name, "is_user": False, "is_system": True, "mes": "Shut the door."}
    said = {"name": "Zoë", "is_user": False, "mes": "Very."}
    log = read({"character_name": "Zoë"}, hidden, {"is_user": True, "mes": "Is it old?"}, said)
    assert (log.name, log.opening, log.turns) == (name, "Shut the door.", TURNS)


def test_all_that_is_left_out_is_counted(read):
    messages = [
        say("user", [{"type": "image_url"}, {"type": "text", "text": "Is it old?"}], rating=4),
        say("assistant", None, tool_calls=[{}]),
        say("tool", "1790"),
        say("system", "Be brief."),
        say("assistant", ""),
        REPLY,
        say("user", "Oh."),
        say("user", "Hello?"),
    ]
    assert read({"messages": messages}).left_out == {
        Omission.NOT_TEXT: 1,
        Omission.LATER_SYSTEM: 1,
        Omission.EMPTY: 1,
        Omission.UNANSWERED: 2,
        Omission.STRAY_RATING: 1,
    }


def test_metadata_and_ratings(read):
    replies = [
        REPLY | {"thumbs_up": False, "feedback": "Too short"},
        REPLY | {"metadata": {"Thumbs_Down": True}},
        REPLY | {"feedback": {"value": "like"}},
        REPLY,
    ]
    log = read(
        {
            "id": "c1",
            "metadata": {"plan": "old", "character": "Odile", "app": {"version": 2.0}, "x": None},
            "plan": "paid",
            "tags": ["night", "beta"],
            "tools": [{"name": "tide"}],
            "stars": 4,
            "messages": [message for reply in replies for message in (ASKED, reply)],
        }
    )
    assert log.name == "Odile"
    assert log.attributes == {
        "plan": "paid",
        "tags": "beta, night",
        "stars": "4",
        "character": "Odile",
        "app.version": "2",
    }
    assert log.ratings == {2: ("thumbs down", "down"), 3: ("feedback", "like"), 4: ("stars", "4")}


@pytest.mark.parametrize(
    ("key", "scores"),
    [
        ("rating", {"1": 1, "4": 4, "0": None, "3.5": None, "👎": 1, "SFW": None}),
        ("rating", {"1": 5, "-1": 1, "0": None}),
        ("rating", {"1": 5, "0": 1}),
        ("rating", {"1": None}),
        ("rating", {"1": None, "4": None, "9": None}),
        ("thumbs", {"1": 5, "Thumbs_Up": 5, "false": 1}),
        ("stars", {"1": 1}),
    ],
)
def test_a_number_is_read_by_the_others_under_its_key(key, scores):
    found = scores_of(Rating(key, value) for value in scores)
    assert {rating.value: score for rating, score in found.items()} == scores
