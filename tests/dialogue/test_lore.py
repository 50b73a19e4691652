"""What a model is sent of a card's lorebook and note."""

import json
from types import SimpleNamespace

import pytest

from card_samples import entry
from rolecall.dialogue.messages import lore_beyond, messages_for, told_beyond
from rolecall.readers.personas import read_personas

SUITE = SimpleNamespace(language="en", persona_in="system")
MODEL = SimpleNamespace(system_prompt=None, keeps_state=False)
CARD = {"name": "Odile", "description": "A miller.", "first_mes": "Come in.", "mes_example": "Hm."}


@pytest.fixture
def card(tmp_path):
    def read(*entries, book=None, **fields):
        written = CARD | fields | {"character_book": {"entries": entries} | (book or {})}
        (tmp_path / "odile.json").write_text(json.dumps(written))
        return read_personas("odile.json", tmp_path, "personas")[0]

    return read


def sent(persona, *said, model=MODEL):
    history = list(zip(said[:-1:2], said[1::2], strict=True))
    messages = messages_for(SUITE, model, persona, "", history, said[-1])
    return [(each["role"], each["content"]) for each in messages]


def known(persona, *said):
    """The first letters of the entries in the prompt. Each opens with a letter and a bracket."""
    words = " ".join(text for _, text in sent(persona, *said)).split()
    return "".join(word[0] for word in words if word.endswith(")"))


def set_to(keys, content, order=100, **settings):
    return entry(keys, content, insertion_order=order, extensions=settings)


@pytest.mark.parametrize(
    ("lore", "book", "found"),
    [
        (entry(["eel"], "a)"), {}, ""),
        (entry(["weir"], "a)"), {}, "a"),
        (entry(["weir"], "a)"), {"scan_depth": 1}, ""),
        (entry(["eel"], "a)"), {"scan_depth": 3}, "a"),
        (set_to(["eel"], "a)", scan_depth=3), {"scan_depth": 1}, "a"),
        (entry(["eel"], "@@scan_depth 3\na)"), {}, "a"),
        (entry(["{{char}}"], "a)"), {}, "a"),
    ],
)
def test_only_the_last_messages_are_scanned(card, lore, book, found):
    assert known(card(lore, book=book), "An eel!", "By the weir.", "Oh.") == found


@pytest.mark.parametrize(
    ("first", "second", "book", "found"),
    [
        ({}, {}, {}, "abc"),
        ({}, {}, {"recursive_scanning": False}, "a"),
        ({}, {"prevent_recursion": True}, {}, "ab"),
        ({}, {"exclude_recursion": True}, {}, "a"),
        ({"delay_until_recursion": True}, {}, {}, ""),
        ({"probability": 0}, {}, {}, ""),
        ({"probability": 0, "useProbability": False}, {}, {}, "abc"),
    ],
)
def test_lore_calls_up_lore(card, first, second, book, found):
    chain = [set_to(["eel"], "a) weir", **first), set_to(["weir"], "b) net", **second)]
    assert known(card(*chain, entry(["net"], "c) eel"), book=book), "An eel!") == found


def test_the_budget_keeps_constant_lore_and_then_the_highest_in_order(card):
    # Each takes ten tokens.
    a, b, c = (f"{letter}) {'x' * 37}" for letter in "abc")
    lore = [entry([], a, constant=True, insertion_order=1), set_to(["eel"], b, 2)]
    last, budget = set_to(["eel"], c, 3), {"token_budget": 25}
    assert known(card(*lore, last, book=budget), "eel") == "ac"
    assert known(card(*lore, last | {"priority": -1}, book=budget), "eel") == "ab"
    assert (
        known(card(*lore, set_to(["eel"], c, 0, ignore_budget=True), book=budget), "eel") == "acb"
    )


def test_lore_that_can_never_fit_the_budget_is_named(card):
    a, b, c = (f"{letter}) {'x' * 37}" for letter in "abc")
    lore = [entry([], a, constant=True), entry([], b, constant=True), set_to(["eel"], c)]
    with pytest.warns(UserWarning, match=r"odile.json: 2 of its lore .* of 15\."):
        assert known(card(*lore, book={"token_budget": 15}), "eel") == "b"


def test_case_counts_however_the_setting_is_spelt(card):
    for setting in ("case_sensitive", "caseSensitive"):
        persona = card(entry(["Rose"], "a)", **{setting: True}))
        assert [known(persona, said) for said in ("Rose", "a rose")] == ["a", ""]


def test_chance_is_seeded_by_the_users_words(card):
    persona = card(
        set_to(["eel"], "a)", probability=25),
        set_to(["eel"], "b)", group="fish", group_weight=300),
        set_to(["eel"], "c)", group="fish, bait"),
    )
    drawn = [known(persona, "Hi.", "Hm.", f"eel {n}") for n in range(400)]
    assert drawn[:40] == [known(persona, "Hi.", "Other words.", f"eel {n}") for n in range(40)]
    assert set(drawn) == {"b", "c", "ab", "ac"}
    # Three standard errors of 400 draws are 26.
    assert "".join(drawn).count("a") == pytest.approx(100, abs=26)
    assert "".join(drawn).count("b") == pytest.approx(300, abs=26)


def test_a_favoured_entry_wins_its_group(card):
    rivals = (
        set_to(["eel"], "a)", 1, group="g", group_override=True),
        set_to(["eel"], "b)", group="g"),
    )
    assert {known(card(*rivals), f"eel {n}") for n in range(10)} == {"a"}


def test_lore_and_the_note_stand_where_the_card_puts_them(card):
    persona = card(
        entry([], "Before.", constant=True, position="before_char"),
        entry(["eel"], "After."),
        set_to(["eel"], "Below.", position=6),
        set_to(["eel"], "Deep.", position=4, depth=9, role=2),
        entry(["eel"], "@@depth 0\n@@role system\nLast."),
        extensions={"depth_prompt": {"prompt": "Tired.", "depth": 1, "role": "user"}},
        post_history_instructions="Be curt.",
        system_prompt="Play.",
    )
    assert sent(persona, "An eel!") == [
        (
            "system",
            "Play.\n\nBefore.\n\nOdile\n\nA miller.\n\nAfter.\n\n"
            "Examples of how you talk:\nHm.\n\nBelow.",
        ),
        ("assistant", "Deep."),
        ("assistant", "Come in."),
        ("user", "Tired."),
        ("user", "An eel!"),
        ("system", "Last.\n\nBe curt."),
    ]


def test_an_agents_question_is_never_the_note(card):
    persona = card(extensions={"depth_prompt": {"prompt": "Tired.", "depth": 0, "role": "user"}})
    agent = SimpleNamespace(system_prompt=None, keeps_state=True)
    assert sent(persona, "Hi.", model=agent)[-2:] == [("user", "Hi."), ("system", "Tired.")]


def test_a_prompt_that_was_right_and_what_judges_see_are_as_released(card):
    persona = card(
        entry(["eel"], "Keyed.", insertion_order=1),
        entry([], "Always.", constant=True),
        extensions={"depth_prompt": {"prompt": "Tired.", "depth": 0}},
        post_history_instructions="Be curt.",
        system_prompt="Play.",
        mes_example="",
    )
    system, *_, last = sent(persona, "An eel!")
    assert system[1] == "Play.\n\nOdile\n\nA miller.\n\nAlways.\n\nKeyed."
    assert last == ("system", "Tired.\n\nBe curt.")
    assert told_beyond(persona, "en").endswith("Tired.\n\nBe curt.")
    assert lore_beyond(persona, ["An eel!", "Oh.", "Well."]) == ["Keyed."]


def test_what_is_not_played_is_named_for_the_card_that_uses_it(card, recwarn):
    card(set_to(["eel"], "@@depth 1\n@@@other 1\na)", sticky=0, triggers=[]))
    assert not recwarn.list
    with pytest.warns(
        UserWarning, match=r"odile.json: .*@@is_greeting, cooldown, sticky, .*\(\?=a"
    ):
        card(set_to(["/(?=a)/"], "@@is_greeting 1\na)", sticky=2, cooldown=1))
