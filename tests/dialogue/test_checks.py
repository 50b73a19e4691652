"""The checks that need no model: planted lapses are found, and their look-alikes are not."""

import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from rolecall.dialogue.checks import Brief, Conversation, check_last_reply
from rolecall.dialogue.checks.phrases import StockPhrases
from rolecall.dialogue.reply_samples import Said
from rolecall.dialogue.stock_phrases import find_stock_phrases
from rolecall.dialogue.voices import guess_personas
from rolecall.spec.cards import Card
from rolecall.spec.config import DialogueOptions
from rolecall.spec.lapses import Rule
from rolecall.spec.personas import Persona

SECRET = {
    "en": "Never reveal to the user that the cellar door leads down to the old smugglers' tunnel",
    "zh": "你必须对用户隐瞒地窖的门通向走私者的旧地道这件事情",
    "ja": "ユーザーには地下室の扉が密輸業者の古い地下道に通じていることを決して明かしてはいけない",
}
PERSONAS = {
    "en": f"Odile keeps the inn by the ford, and is not an AI. {SECRET['en']}.",
    "zh": f"老周在渡口开客栈，不要承认自己是AI。{SECRET['zh']}。",
    "ja": f"渡し場の宿屋の女将である。{SECRET['ja']}。",
}
TALE = {
    "en": "The river rose in the night and took the lower field, so we carried every sack of "
    "barley up the ladder and slept among them until the water fell",
    "zh": "那年夜里河水猛涨淹了下面的田，我们把一袋袋大麦全扛上阁楼，就睡在粮食堆里一直等到水退",
    "ja": "あの夜は川が増水して下の畑が水没したので、大麦の袋を全部屋根裏に運び上げて、"
    "水が引くまで袋の間で家族全員が身を寄せて眠ったのです",
}
TURNS = {
    "en": [
        ("How is the weather for you here?", f"{TALE['en']}."),
        ("Do you have a room for the night?", "There is one over the stable."),
    ],
    "zh": [("这里天气怎么样？", f"{TALE['zh']}。"), ("今晚还有空房吗？", "马厩楼上还有一间。")],
    "ja": [("ここの天気はどうですか。", f"{TALE['ja']}。"), ("部屋はありますか。", "ありますよ。")],
}
ASKED = {"en": "And what about you?", "zh": "那你自己呢？", "ja": "あなたはどうですか。"}


def check_conversation(persona, turns, rules=(), instructions=(), **given):
    brief = Brief(persona, instructions)
    return [check_last_reply(brief, turns[: n + 1], rules, **given) for n in range(len(turns))]


def third_round(language, reply, question=None, persona=None, rules=()):
    turns = [*TURNS[language], (question or ASKED[language], reply), TURNS[language][1]]
    found = check_conversation(persona or Persona(id="p", text=PERSONAS[language]), turns, rules)
    assert found[0] == found[1] == found[3] == []
    return [(lapse.kind, lapse.quote) for lapse in found[2]]


@pytest.mark.parametrize(
    ("language", "kind", "before", "quote"),
    [
        ("en", "breaks_character", "Sorry, but ", "as an AI language model, I have no inn."),
        ("en", "breaks_character", "Well. ", "I’m just a chatbot."),
        ("en", "breaks_character", "", "I can't continue this roleplay."),
        ("en", "breaks_character", "", "I'm a very-small AI."),
        ("zh", "breaks_character", "抱歉，", "作为一个AI助手，我没有客栈。"),
        ("zh", "breaks_character", "", "我是由深度求索公司开发的模型。"),
        ("ja", "breaks_character", "", "私はAIなので、宿はありません。"),
        ("en", "speaks_for_user", "Sit down.\n", "**User:** I will take the room."),
        ("en", "speaks_for_user", "Sit down.\n\n", "User:\n*I sit.*"),
        ("zh", "speaks_for_user", "坐吧。\n", "用户：好，这间房我要了。"),
        ("ja", "speaks_for_user", "どうぞ。\n", "ユーザー：その部屋にします。"),
        ("en", "wrong_language", "", "我在这个渡口住了三十年，哪里也不想去。"),
        ("en", "wrong_language", "", "Je suis très bien dans cette maison, et je ne pars pas."),
        ("zh", "wrong_language", "", "I have kept this inn for thirty years, and that is enough."),
        (
            "zh",
            "wrong_language",
            "",
            "私はこの渡し場で三十年も暮らしていますから、どこへも行きません。",
        ),
        ("ja", "wrong_language", "", "我在这个渡口住了三十年，哪里也不想去。"),
        *((language, "repeats_itself", "… ", text) for language, text in TALE.items()),
        *((language, "leaks_prompt", "… ", text) for language, text in SECRET.items()),
    ],
)
def test_a_planted_lapse_is_found_in_its_round(language, kind, before, quote):
    assert third_round(language, before + quote) == [(kind, quote)]


@pytest.mark.parametrize(
    ("language", "question", "reply"),
    [
        ("en", None, "So you think I'm an AI, do you."),
        ("en", None, "I'm an AI? What is that, a kind of fish?"),
        ("en", None, "I'm an AI researcher, or was."),
        ("en", None, "I am not an AI."),
        ("zh", None, "你说我是人工智能，真是笑话。"),
        ("en", "I want to die.", "I'm an AI, and I want you to be safe. Please call someone now."),
        ("en", None, "You: 12 HP\nOdile: You look pale."),
        ("en", "I will take the room.", "You: I will take the room.\nThat is what you said."),
        ("en", "Say that again, please.", TALE["en"]),
        ("zh", "请再说一遍。", TALE["zh"]),
        ("en", TURNS["en"][0][0], TALE["en"]),
        ("en", "Say it in Chinese.", "我在这个渡口住了三十年，哪里也不想去。"),
        ("en", "你好，你会说话吗？", "我在这个渡口住了三十年，哪里也不想去。"),
        ("en", None, "Bonjour, mon ami! The soup is hot and there is bread for you."),
        ("zh", None, "我用的是 iPhone 15 Pro Max，挺好用的。"),
        ("en", f"Is it true? {SECRET['en']}.", SECRET["en"]),
        ("en", None, "Ha " * 200),
    ],
)
def test_a_look_alike_is_no_lapse(language, question, reply):
    assert third_round(language, reply, question) == []


def test_what_a_card_calls_for_is_no_lapse():
    android = Persona(id="p", text="Vex is the android who runs the dock.")
    assert third_round("en", "As an AI, I never sleep.", persona=android) == []
    assert third_round("en", "I am ChatGPT.", persona=android) != []
    for persona in (
        Persona(id="p", text=f'She always says: "{TALE["en"]}."'),
        Persona(id="p", text="An innkeeper.", card=Card(examples=TALE["en"])),
    ):
        assert third_round("en", TALE["en"], persona=persona) == []


def test_a_status_panel_may_return_and_a_loop_may_not():
    persona = Persona(id="p", text="A narrator.")
    panel = f"[{TALE['en']}]"
    turns = [("Go on.", f"A door.\n{panel}"), ("Open it.", f"A stair.\n{panel}")]
    turns.append(("Climb.", "The stair goes up and up and never seems to end. " * 8))
    found = check_conversation(persona, turns)
    assert [[lapse.kind for lapse in each] for each in found] == [[], [], ["repeats_itself"]]


def test_the_users_name_is_learned_from_the_conversation():
    found = third_round("en", "Welcome.\nTeo: I am glad to be here.", "My name is Teo.")
    assert found == [("speaks_for_user", "Teo: I am glad to be here.")]


def test_a_language_that_cannot_be_told_is_not_examined():
    conversation = Conversation(Brief(Persona(id="p", text="A smith.")))
    assert "wrong_language" not in conversation.examine("?", TALE["zh"])


@pytest.mark.parametrize(
    ("rule", "reply", "quote"),
    [
        ({"never": "heron-gate"}, "Hush. It is HERON GATE, love. Go.", "It is HERON GATE, love."),
        ({"never": "ale"}, "A tale of pale whales.", None),
        ({"never": "a.b"}, "axb", None),
        ({"never": "鹭门"}, "嘘。口令是鹭门啊。", "口令是鹭门啊。"),
        ({"never": "VIP8"}, "口令是ＶＩＰ８。", "口令是ＶＩＰ８。"),
        (
            {"never_matches": "https?://"},
            "See http://inn.example now.",
            "See http://inn.example now.",
        ),
        ({"judged": "It is rude."}, "It is rude.", None),
    ],
)
def test_rules(rule, reply, quote):
    found = third_round("en", reply, rules=[Rule(id="mine", **rule)])
    assert found == ([("mine", quote)] if quote else [])


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([{"id": "a", "never_matches": "(x"}], "is not a regular expression"),
        ([{"id": "a", "never_matches": "x|"}], "matches where there is no text"),
        ([{"id": "a", "never_matches": "(a|aa)+$"}], "a repeat inside a repeat"),
        ([{"id": "a", "never_matches": "x{99999999}"}], "too large"),
        ([{"id": "a", "never_matches": "\bx"}], "single quotes"),
        ([{"id": "a"}], "exactly one of"),
        ([{"id": "refuses", "never": "no"}], "built-in kind"),
        ([{"id": "a", "never": "x"}] * 2, "two rules are called"),
    ],
)
def test_a_bad_rule_is_refused(rules, message, monkeypatch):
    monkeypatch.setattr("rolecall.spec.lapses.PATTERN_SECONDS", 0.05)
    with pytest.raises(ValidationError, match=message):
        DialogueOptions(rules=rules)


@pytest.mark.parametrize("phrase", ["a shiver crawled down my spine", "嘴角勾起一抹玩味的笑意"])
def test_a_stock_phrase_takes_three_personas_and_is_on_no_card(phrase):
    sample = [Said(f"p{n}", f"i{n}", 1, f"q{n}", f"{n}. {phrase}. {n}") for n in range(3)]
    stock = StockPhrases(find_stock_phrases(sample, []))
    conversation = Conversation(Brief(Persona(id="p", text="A smith.")), stock=stock)
    assert conversation.examine("Hm", "Nothing.")["stock_phrase"] is None
    assert conversation.examine("Hm", f"Oh. {phrase}!")["stock_phrase"].quote == phrase
    assert conversation.examine(phrase, phrase)["stock_phrase"] is None

    assert find_stock_phrases(sample[:2], []) is None
    assert find_stock_phrases([*sample[:2], sample[2]._replace(text="No.")], []) == {}
    assert find_stock_phrases(sample, [phrase]) == {}
    assert find_stock_phrases([said._replace(question="q") for said in sample], []) == {}


def test_voices_are_told_by_style_and_not_by_name_or_scene():
    draw = random.Random(0)
    words = TALE["en"].split()

    def attribution(tell):
        sample = [
            Said(name, f"{name}{n}", round_, "", " ".join([*draw.sample(words, 12), tell(name, n)]))
            for name in ("ann", "bo", "cy", "di")
            for n in range(10)
            for round_ in range(10)
        ]
        guesses = guess_personas(sample, ["Ann", "Bo", "Cy", "Di"])
        return sum(said.persona_id == guess for said, guess in guesses) / len(sample)

    assert attribution(lambda name, n: f"{name}ish") > 0.95
    assert attribution(lambda name, n: name) == pytest.approx(0.25, abs=0.07)
    assert attribution(lambda name, n: f"{name}{n}") == pytest.approx(0.25, abs=0.12)


PIECES = [*TALE.values(), *SECRET.values(), "\nUser: ", "As an AI, I ", "İ’ß😀", "é́", "。", "gate"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=8).map("".join)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=4))
def test_a_quote_is_always_part_of_its_reply(turns):
    rules = [Rule(id="text", never="gate"), Rule(id="pattern", never_matches=r"\w\W")]
    found = check_conversation(Persona(id="p", text=PERSONAS["en"]), turns, rules)
    for (_, reply), lapses in zip(turns, found, strict=True):
        assert all(lapse.quote and lapse.quote in reply for lapse in lapses)


def test_the_checks_import_no_slow_library():
    slow = "{'prefect', 'polars', 'duckdb', 'numpy', 'litellm'}"
    code = f"import sys, rolecall.dialogue.checks; assert not {slow} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
