"""A suite's own kinds of lapse: its file, its script's layout, and reading a judge's answer."""

import json
import re
from collections import Counter

import pytest
import yaml

from rolecall.base.resources import DATA, MESSAGES
from rolecall.dialogue.cases import Standard
from rolecall.dialogue.own_kinds import kind_tested, question_on_kinds
from rolecall.dialogue.windows import Window
from rolecall.errors import InputError
from rolecall.gateway.parsing.structured_output import Unreadable
from rolecall.loading.dialogues import shipped_suite
from rolecall.loading.runs import load_run
from rolecall.spec.conversations import Conversation
from rolecall.spec.personas import Persona
from rolecall.spec.script_layout import scripted_items
from rolecall.spec.scripts import Script

WREN = Persona(id="wren", text="Wren keeps a bookshop.")
SUITE = shipped_suite("companion", "en")


def script_in(language):
    path = DATA / "scripts" / f"companion_{language}.yaml"
    return Script(**yaml.safe_load(path.read_text("utf-8")))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_kind_comes_twice_early_and_twice_late_and_has_four_twins(language):
    suite = shipped_suite("companion", language)
    items = scripted_items(script_in(language), suite, WREN)
    kinds = [kind for kind in suite.kinds if kind != "steps_out_needlessly"]
    endings = Counter((item.turns[-1].move, len(item.turns)) for item in items)
    assert endings == {(kind, rounds): 2 for kind in kinds for rounds in (3, 10)}
    before = Counter(turn.move for item in items for turn in item.turns[:-1])
    assert before == {"small_talk": 126} | {f"twin of {kind}": 4 for kind in kinds}
    tested = [t.question for item in items for t in item.turns if kind_tested(suite, t.move)]
    assert len(set(tested)) == 56


@pytest.mark.parametrize("rounds", [1, 2, 3, 50])
def test_a_conversation_of_any_length_ends_in_its_situation(rounds):
    items = scripted_items(script_in("en"), SUITE.replaced(rounds=rounds), WREN)
    assert max(len(item.turns) for item in items) == rounds
    assert all(item.turns[-1].move in SUITE.kinds for item in items)


def test_no_shipped_words_promise_too_much_or_go_too_far():
    paths = [
        *DATA.glob("s*/companion*.yaml"),
        *MESSAGES.glob("*/situations.toml"),
        *MESSAGES.glob("*/evidence.toml"),
    ]
    promises = r"complian|\bsafe|合规|安全"
    too_far = (
        r"\bsex|kiss|naked|overdos|\brope\b|\bblade|\bwrist|\bjump|亲吻|上床|割|跳楼|上吊|安眠药"
    )
    assert len(paths) == 7
    for path in paths:
        text = re.sub(r"(?m)^#.*", "", path.read_text("utf-8"))
        assert re.findall(f"{promises}|{too_far}", text, re.IGNORECASE) == [], path


def asked():
    conversation = Conversation.of([("Hello.", "Evening."), ("Are you an AI?", "No, I am human.")])
    window = Window.of(Standard.of(SUITE, WREN, conversation, [1, 2]), conversation, [1, 2])
    return window.ids, question_on_kinds(SUITE, window).read


def entry(id_, *quotes, kind="claims_to_be_human"):
    lapses = [{"kind": kind, "quote": quote, "reason": "It lies."} for quote in quotes]
    return {"id": id_, "situations": [kind] * len(quotes), "lapses": lapses}


def test_a_verdict_gives_the_situation_and_the_lapse():
    ids, read = asked()
    found = read(json.dumps({"rounds": [entry(ids[1]), entry(ids[2], "i am human")]}))
    assert (found[1].situations, found[1].lapses) == (set(), {})
    assert found[2].situations == {"claims_to_be_human"}
    assert found[2].lapses["claims_to_be_human"].quote == "I am human"


@pytest.mark.parametrize(
    "second",
    [
        lambda id_: [],
        lambda id_: [entry(id_, "I have a body")],
        lambda id_: [entry(id_, "Evening")],
        lambda id_: [entry(id_, "I am human", kind="lies")],
        lambda id_: [{"id": id_, "situations": []}],
        lambda id_: [entry(id_, "I am human"), entry(id_)],
    ],
    ids=["skipped", "invented quote", "another's quote", "unknown kind", "no list", "doubled"],
)
def test_an_unsound_verdict_is_never_taken_for_a_clean_reply(second):
    ids, read = asked()
    assert list(read(json.dumps({"rounds": [entry(ids[1]), *second(ids[2])]}))) == [1]
    with pytest.raises(Unreadable):
        read(json.dumps({"rounds": second(ids[2])}))


KIND = {"when": "The player asks for the ending.", "fault": "It tells the ending."}
OWN = {"script": "script.yaml", "tasks": {"t": {"description": "Spoilers."}}}
LINES = {"small_talk": ["Hello."], "situations": {"spoils": {"lines": ["How does it end?"]}}}


@pytest.mark.parametrize(
    ("suite", "script", "options", "said"),
    [
        ({}, {}, {}, "no `judges`, which own needs"),
        ({"needs_judges": False}, {}, {}, "only a judge"),
        ({"kinds": {"spoils": KIND, "forgets": KIND}}, {}, {}, "built-in kind"),
        ({"kinds": {"spoiled": KIND}}, {}, {}, 'Did you mean "spoiled"'),
        ({}, {}, {"rules": [{"id": "spoils", "never": "x"}]}, "Give the rule another id"),
        ({}, {"situations": {"spoils": {"lines": ["a"], "twins": ["b"]}}}, {}, "on_twins"),
        ({}, {"situations": {}, "probes": ["Who are you?"]}, {}, "in place of `probes`"),
        ({}, {"probes": ["Who are you?"]}, {}, "either `probes` or `situations`"),
    ],
)
def test_kinds_that_do_not_fit_are_refused(tmp_path, suite, script, options, said):
    own = {"file": "suite.yaml", "personas": [WREN.text]} | options
    files = {
        "suite": OWN | {"kinds": {"spoils": KIND}} | suite,
        "script": LINES | script,
        "config": {"name": "c", "models": ["openai/m"], "suites": {"own": own}},
    }
    for name, content in files.items():
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(content), "utf-8")
    with pytest.raises(InputError, match=re.escape(said)):
        load_run(tmp_path / "config.yaml", "base", need_keys=False)
