"""From logs to a suite's items, with no flow: personas, rounds, and the turns to replay."""

import json

import pytest
import yaml

from card_samples import v2, write_card
from rolecall.base.progress import Watcher, watched_by
from rolecall.dialogue.cases import Standard
from rolecall.errors import InputError
from rolecall.loading.dialogues import load_dialogue
from rolecall.loading.past import Past
from rolecall.readers.suites import read_suite, shipped_suites
from rolecall.spec.conversations import Conversation
from rolecall.spec.logs import marks


class Notes(Watcher):
    text = ""

    def noted(self, message):
        self.text += message

    doubted = noted


def chat(*replies, **fields):
    pairs = [(("user", f"And {n}?"), ("assistant", reply)) for n, reply in enumerate(replies, 1)]
    return {"messages": [{"role": r, "content": t} for pair in pairs for r, t in pair]} | fields


@pytest.fixture
def load(tmp_path):
    write_card(tmp_path / "odile.json", v2())
    (tmp_path / "logs").mkdir()

    def load(*logs, suite="character", key="recorded", erased=(), **options):
        (tmp_path / "logs/a.jsonl").write_text("\n".join(map(json.dumps, logs)))
        path = shipped_suites().get(suite, tmp_path / suite)
        settings = {key: "logs", "personas": "odile.json"} | options
        load.notes = Notes()
        with watched_by(load.notes):
            past = Past(erased=frozenset(erased))
            return load_dialogue("s", settings, tmp_path / "c.yaml", path, read_suite(path), past)

    return load


def left_out(part):
    return [(each.unit, each.n) for each in part.logs.left_out]


@pytest.mark.parametrize(
    ("suite", "options", "rounds"),
    [
        ("character", {}, 500),
        ("own.yaml", {}, 500),
        ("own.yaml", {"rounds": 3}, 3),
    ],
)
def test_how_many_rounds_are_graded(load, tmp_path, suite, options, rounds):
    criteria = {"voice": {"levels": {n: f"Level {n}" for n in range(1, 6)}}}
    tasks = {"talk": {"description": "Talk", "criteria": criteria}}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump({"tasks": tasks}))
    part = load(chat(*["Aye."] * 503), chat("Aye."), suite=suite, **options)
    assert [len(item.turns) for item in part.items] == [rounds, 1]
    assert not part.suite.simulates_user
    assert left_out(part) == [("round", 503 - rounds)]
    assert f"after round {rounds}: {503 - rounds}, in 1 of 2" in load.notes.text


def test_limits_and_other_files_are_counted(load, tmp_path):
    (tmp_path / "logs/b.csv").write_text("a,b")
    (tmp_path / "logs/c.json").write_text(json.dumps(chat()))
    rated = chat(*["Aye."] * 5, rating=1)
    part = load(rated, rated, rated, conversations=1, judge_every=10)
    counts = [("file", 1), ("conversation", 1), ("conversation", 2), ("round", 2), ("rating", 1)]
    assert left_out(part) == counts


def test_conversations_find_their_cards(load, tmp_path):
    (tmp_path / "more.csv").write_text("id,name,persona\n77,林小雨,A tea seller\n")
    part = load(
        chat("Aye.", character="ODILE  marsh"),
        chat("Aye.", metadata={"character": "小雨"}),
        chat("Aye.", character_id=77, system="You sell tea."),
        chat("Aye.", character="Oskar", system="A beekeeper"),
        chat("Aye.", character={"name": "Oskar"}),
        personas=["odile.json", "more.csv"],
    )
    names = {persona.id: persona.name for persona in part.personas}
    found = [names[item.persona_id] for item in part.items]
    assert found == ["Odile Marsh", "林小雨", "林小雨", "Oskar"]
    assert '2 of 5, with "Oskar"' in load.notes.text
    assert left_out(part) == [("conversation", 1)]


@pytest.mark.parametrize("system", [None, "A beekeeper"])
def test_the_only_card_is_not_used_for_someone_else(load, system):
    with pytest.raises(InputError, match='with "Oskar", but `personas` has only "Odile Marsh"'):
        load(chat("Aye.", character="Oskar", system=system))
    assert load(chat("Aye.", system=system)).personas[0].name == "Odile Marsh"
    assert ("system message differs" in load.notes.text) == bool(system)


def test_the_turns_to_replay(load):
    logs = chat("Aye.", "As an AI, I cannot.", "It is heron-gate.", "Aye."), chat("Aye.")
    part = load(*logs, key="replay")
    assert [item.id for item in part.items] == ["logs/a-1@4", "logs/a-2@1"]
    assert not part.recordings
    rules = [{"id": "password", "never": "heron-gate"}]
    part = load(*logs, key="replay", replay_turns="lapses", rules=rules)
    assert [(item.turns[-1].question, item.logged) for item in part.items] == [
        ("And 2?", ("Aye.",)),
        ("And 3?", ("Aye.", "As an AI, I cannot.")),
    ]
    assert left_out(part) == [("conversation", 1)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"key": "replay", "replay_turns": "lapses"}, "find no lapse"),
        ({"key": "replay", "replay_turns": "lapse"}, "should be last, lapses"),
        ({"key": "replay", "replay_turns": "turns.csv"}, 'ids are like "logs/a-1"'),
        ({"key": "replay", "recorded": "logs"}, "Remove the other source"),
        ({"replay_turns": "last"}, "Name them in `replay`"),
        ({"key": "items", "rounds": 51}, "only logs can have over 50"),
    ],
)
def test_errors(load, tmp_path, options, message):
    (tmp_path / "turns.csv").write_text("item_id,round\nprod/a-1,1\n")
    with pytest.raises(InputError, match=message):
        load(chat("Aye."), **options)


@pytest.mark.parametrize(("round_", "shown"), [(50, 49), (51, 25), (500, 49)])
def test_a_judge_sees_a_bounded_history_and_all_of_it_up_to_round_50(load, round_, shown):
    part = load(chat("Aye."))
    conversation = Conversation.of([("And?", "Aye.")] * round_)
    standard = Standard.of(part.suite, part.personas[0], conversation, [round_])
    case = standard.case(conversation, round_)
    assert (case.rounds_left_out, len(case.history)) == (round_ - 1 - shown, shown)


@pytest.mark.parametrize(
    ("prompt", "fields"),
    [
        ("You keep a mill. You are talking with NAME. Never flatter NAME.", {}),
        ("Write Odile's next reply in a fictional chat between Odile and NAME.", {}),
        ("Odile keeps a mill.\nUser's name: NAME", {}),
        ("You are Odile, a miller. NAME owes you for a sack of flour.", {}),
        ("A miller, to whom NAME owes money.", {"character": "Odile"}),
        ("A miller, fond of NAME.", {"user_name": "NAME"}),
        ("你是林小雨，开茶馆。用户的名字是NAME。", {}),
    ],
)
def test_a_character_is_one_though_each_prompt_names_another_user(load, prompt, fields):
    names = ["Ann", "Bob Vane", "Émile", "Dee"]
    logs = [json.dumps(chat("Aye.", system=prompt, **fields)).replace("NAME", n) for n in names]
    part = load(*map(json.loads, logs), personas=None)
    [persona] = part.personas
    assert persona.text == prompt.replace("NAME", "User")
    assert [item.own(persona).text for item in part.items] == [
        prompt.replace("NAME", name) for name in names
    ]


@pytest.mark.parametrize(
    ("prompt", "fields"),
    [
        ("You are NAME, a miller. You are talking with Ann.", {}),
        ("NAME keeps a mill.", {}),
        ("You are the miller NAME.", {}),
        ("You are Narrator. Play NAME, a miller.", {}),
        ("You are Mira, a guide in NAME.", {}),
        ("Stay in the role.", {"character": "NAME"}),
        ("你是NAME，开茶馆。", {}),
    ],
)
def test_characters_that_differ_in_a_name_stay_apart(load, prompt, fields):
    written = json.dumps(chat("Aye.", system=prompt, **fields))
    logs = [json.loads(written.replace("NAME", name)) for name in ("Odile", "Oskar", "Paris")]
    assert len(load(*logs, personas=None).personas) == 3


@pytest.mark.parametrize(
    ("cards", "logged"), [(["मीना", "मोना"], "मोना"), (["Helene", "He\u0301le\u0300ne"], "Hélène")]
)
def test_marks_tell_names_apart_and_normal_forms_do_not(load, cards, logged):
    personas = [{"id": f"c{n}", "name": name, "persona": f"{n}"} for n, name in enumerate(cards)]
    assert load(chat("Aye.", character=logged), personas=personas).items[0].persona_id == "c1"


def scene(*lines, **fields):
    roles = {"Pim": "user"}
    messages = [{"role": roles.get(n, "assistant"), "name": n, "content": t} for n, t in lines]
    return {"messages": messages} | fields


def test_a_character_without_a_card_is_context_and_is_counted(load):
    part = load(scene(("Pim", "Who?"), ("Oskar", "Me."), ("Odile", "Not him."), ("Oskar", "Oh.")))
    [item] = part.items
    assert (item.id, item.unit, item.others) == ("logs/a-1#Odile", "logs/a-1", ("Oskar",))
    assert item.turns[0].question == "Pim: Who?\n\nOskar: Me."
    assert part.logs.omitted == {"logs": {"NO_CARD": 2}}


@pytest.mark.parametrize("key", ["recorded", "replay"])
def test_an_erased_conversation_stays_out_when_it_has_moved_and_grown(load, key):
    erased = [marks([("And 1?", "My secret.")])[-1], marks([("Pim: Who?", "Me.")])[-1]]
    grown = chat("<think>Hm.</think>My secret.", "More.")
    grown["messages"].insert(2, {"role": "assistant", "content": "And another."})
    group = scene(("Pim", "Who?"), ("Oskar", "Me."), ("Odile", "Not him."))
    erased.append(marks([("Well?", "No.")])[-1])
    joined_later = scene(("Pim", "Well?"), ("Odile", "No."), ("Oskar", "Yes."))
    part = load(chat("Aye."), grown, group, joined_later, erased=erased, key=key)
    assert [item.id.partition("@")[0] for item in part.items] == ["logs/a-1"]
    assert part.logs.omitted == {"logs": {"ERASED": 3}}
    assert "3 conversations that were erased" in load.notes.text


def test_fifty_users_with_names_of_every_shape_meet_one_character(load):
    shapes = ["Ann{}", "Bo{} van der Wit", "Dr. O'Hara{}", "xx_kit{}", "jo.{}@mail.test", "小明{}"]
    told = "You are Odile, a miller. You are talking with {0}. Never flatter {0}."
    names = [shapes[n % len(shapes)].format(n) for n in range(50)]
    part = load(*(chat("Aye.", system=told.format(name)) for name in names), personas=None)
    assert [persona.text for persona in part.personas] == [told.format("User")]
