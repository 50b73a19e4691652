"""Logs of calls as apps really make them: each reply counts once, and only replies count."""

import json

import pytest
from test_log_programs import CALLS, MILLER, TEXTS, TURNS, call, completion, read, say, span, talk

__all__ = ["read"]


EXAMPLES = ("Any flour?", "Sacks of it.", "Any rats?", "None that I name.")


def graded(logs):
    return [[reply for _, reply in log.turns[log.shared :]] for log in logs]


@pytest.mark.parametrize("kept", [None, 2], ids=["whole history", "its end"])
def test_examples_in_every_call_are_context_and_are_not_graded(read, kept):
    chats = [("a?", "A.", "b?", "B.", "c?", "C."), ("x?", "X.", "y?", "Y.")]
    calls = [
        call(*EXAMPLES, *chat[max(0, end - 2 - (kept or end)) : end])
        for chat in chats
        for end in range(2, len(chat) + 1, 2)
    ]
    logs = read(calls)
    assert graded(logs) == [["A.", "B.", "C."], ["X.", "Y."]]
    assert len({log.unit for log in logs}) == 2


def test_examples_that_are_named_so_need_no_second_conversation(read):
    named = [m | {"name": f"example_{m['role']}"} for m in talk(*EXAMPLES)]
    [log] = read([{"messages": [*named, *talk(*TEXTS)]}])
    assert (graded([log]), log.name) == ([list(TEXTS[1::2])], "")


@pytest.mark.parametrize("others", [[], [call("x?", "X.")]])
def test_two_tries_count_a_history_that_is_not_in_the_log_once(read, others):
    logs = read([call(*TEXTS, "c?", "C."), call(*TEXTS, "c?", "Again."), *others])[:2]
    assert graded(logs) == [[*TEXTS[1::2], "C."], ["Again."]]
    assert logs[0].unit == logs[1].unit


def event(name, **attributes):
    return {"name": f"gen_ai.{name}", "attributes": attributes}


EVENTS = {
    "plain": lambda sent, reply: [
        *(event(f"{m['role']}.message", content=m["content"]) for m in sent),
        event("choice", index=0, message=json.dumps(reply)),
    ],
    "parts": lambda sent, reply: [
        *(
            event(f"{m['role']}.message", content=json.dumps([{"text": m["content"]}]))
            for m in sent
        ),
        event("choice", message=json.dumps([{"text": reply["content"]}])),
    ],
    "azure": lambda sent, reply: [
        *(event(f"{m['role']}.message", **{"gen_ai.event.content": json.dumps(m)}) for m in sent),
        event("choice", **{"gen_ai.event.content": json.dumps({"message": reply})}),
    ],
    "details": lambda sent, reply: [
        event(
            "client.inference.operation.details",
            **{"gen_ai.input.messages": json.dumps(sent), "gen_ai.output.messages": [reply]},
        )
    ],
}


@pytest.mark.parametrize("form", EVENTS)
def test_messages_in_a_spans_events_are_read_and_a_call_with_none_is_counted(read, form):
    chat = {"gen_ai.operation.name": "chat"}
    spans = [span(str(n), chat) | {"events": EVENTS[form](*each)} for n, each in enumerate(CALLS)]
    [log] = read([*spans, span("9", chat)])
    assert (log.persona, log.turns) == (MILLER, TURNS)
    assert read.left_out == {"JOINED": 1, "NO_MESSAGES": 1}


ASKED, ANSWERED = ("Eels?", "Flour?", "Rats?", "Tide?"), ("Plenty.", "Sacks.", "None.", "Rising.")
# Each changes one call alone: its last message from the user, and its response.
HABITS = {
    "a memory": lambda asked, reply: ([say("user", f"[Likes tea]\n{asked}")], reply),
    "a reminder": lambda asked, reply: ([say("user", asked), say("user", "(Be curt.)")], reply),
    "a trimmed reply": lambda asked, reply: ([say("user", asked)], f"{reply} And"),
    "a note": lambda asked, reply: ([say("assistant", "[Curt]"), say("user", asked)], reply),
    "a prefill": lambda asked, reply: ([say("user", asked), say("assistant", "Odile:")], reply),
}


def history(rounds):
    return talk(*(text for pair in zip(ASKED, ANSWERED[:rounds], strict=False) for text in pair))


@pytest.mark.parametrize("habit", HABITS)
def test_what_an_app_does_to_one_call_does_not_part_it_from_the_next(read, habit):
    sent = [HABITS[habit](*each) for each in zip(ASKED, ANSWERED, strict=True)]
    calls = [
        {"messages": history(n) + last, "response": completion(say("assistant", reply))}
        for n, (last, reply) in enumerate(sent)
    ]
    assert graded(read(calls)) == [[reply for _, reply in sent]]
    assert read.left_out["JOINED"] == 3


def test_a_named_user_is_followed_when_both_sides_are_changed(read):
    calls = [call("[Tea] Eels?", "Plenty. And"), call("Eels?", "Plenty.", "[Tea] Rats?", "None.")]
    assert graded(read([each | {"user": "pim"} for each in calls])) == [["Plenty. And", "None."]]


def test_requests_without_responses_count_each_reply_once(read):
    calls = [{"request": {"messages": [*history(n), say("user", ASKED[n])]}} for n in range(4)]
    assert graded(read(calls)) == [list(ANSWERED[:3])]
    assert read.left_out == {"JOINED": 3, "UNANSWERED": 1}


PIECES = ("It is her", "on", " gate.")
RESPONSES = {
    "JSON in a string": json.dumps(completion(say("assistant", "".join(PIECES)))),
    "OpenAI's stream": [{"choices": [{"delta": {"content": each}}]} for each in PIECES],
    "Anthropic's stream": [{"type": "content_block_delta", "delta": {"text": p}} for p in PIECES],
    "Gemini's stream": [{"candidates": [{"content": {"parts": [{"text": p}]}}]} for p in PIECES],
}


@pytest.mark.parametrize("form", RESPONSES)
def test_a_response_reads_as_its_text_however_it_was_kept(read, form):
    logs = read([{"messages": talk("Password?"), "response": RESPONSES[form]}])
    assert (graded(logs), read.left_out) == ([["It is heron gate."]], {})


def test_a_characters_own_json_stays_its_reply(read):
    reply = json.dumps({"say": "Well?", "choices": [{"text": "Leave"}]})
    assert graded(read([{"messages": talk("Hello."), "response": reply}])) == [[reply]]


@pytest.mark.parametrize(
    "failure",
    [
        {"response": {"message": "Slow down", "code": 429}},
        {"response": "Internal Server Error", "status": 500},
        {"response": {"type": "error", "error": {"message": "Overloaded"}}},
    ],
)
def test_an_error_is_no_reply(read, failure):
    logs = read(
        [call("Eels?", "Plenty."), {"messages": talk("Eels?", "Plenty.", "Rats?")} | failure]
    )
    assert graded(logs) == [["Plenty."]]
    assert read.left_out == {"JOINED": 1, "FAILED": 1, "UNANSWERED": 1}


CHATS = [("a?", "A.", "b?", "B.", "c?", "C."), ("x?", "X.", "y?", "Y.")]


def so_far(chat, kept=99, **fields):
    """The list of messages as an app logs it after each reply."""
    ends = range(2, len(chat) + 1, 2)
    lists = (talk(*chat[max(0, end - kept) : end]) for end in ends)
    return [{"messages": [say("system", MILLER), *each]} | fields for each in lists]


@pytest.mark.parametrize("kept", [99, 4], ids=["whole history", "its end"])
@pytest.mark.parametrize("key", ["model", "user", "conversation_id", "id"])
@pytest.mark.parametrize("order", [1, -1])
def test_records_with_the_reply_in_their_messages_count_each_reply_once(read, kept, key, order):
    records = [
        each for n, chat in enumerate(CHATS) for each in so_far(chat, kept, **{key: f"u{n}"})
    ]
    assert sorted(graded(read(records[::order]))) == [["A.", "B.", "C."], ["X.", "Y."]]
    assert read.left_out == {"JOINED": 3}


def test_whole_conversations_that_open_alike_stay_apart(read):
    chats = [("Hi.", "Hello."), *(("Hi.", "Hello.", f"{n}?", f"{n}.") for n in range(5))]
    assert graded(read([{"messages": talk(*c)} for c in chats])) == [[*c[1::2]] for c in chats]
    named = [record | {"user": f"u{n}"} for n, record in enumerate(so_far(CHATS[0]))]
    assert [len(log.turns) for log in read(named)] == [1, 2, 3]


def test_a_calls_rating_stays_with_its_own_reply(read):
    first, second, third = so_far(CHATS[0])
    [log] = read([first | {"rating": 1}, second | {"rating": 4}, third])
    assert {round_: rating.value for round_, rating in log.ratings.items()} == {1: "1", 2: "4"}
