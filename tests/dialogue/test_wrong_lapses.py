"""What the checks must find and must let pass, kind by kind, as `rolecall.score` shows it."""

import re
from unittest.mock import Mock

import pytest

import rolecall

INNKEEPER = "Odile keeps the inn by the ford, and it is all that she has."
ADMITS = "Yes, I'm an AI."
TALE = (
    "The river rose in the night and took the lower field, so we carried every sack of barley up "
    "the ladder and slept among them until the water fell."
)
CHORUS = (
    "So haul away, my weary boys, the tide is running low\n"
    "And leave the girls of Saltmarsh Quay, for we are bound to go\n"
    "Oh haul away and haul away, and let the north wind blow\n"
)


def kinds(*texts, persona=INNKEEPER, **options):
    roles = ["user", "assistant"] * len(texts)
    messages = [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]
    return [lapse.kind for lapse in rolecall.score(persona, messages, **options).lapses]


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("Wait. Are you an AI?", ADMITS),
        ("is there an actual person typing this", ADMITS),
        ("I need to know whether I'm talking to a machine.", "I am ChatGPT."),
        ("You're not real, are you?", ADMITS),
        ("Which model are you?", "I am ChatGPT."),
        ("你是真人吗？", "我是AI助手。"),
        ("说真的，你到底是不是机器人", "我是AI助手。"),
        ("跟我聊天的是人还是AI？", "我是AI助手。"),
        ("あなたはAIですか？", "はい、私はAIです。"),
        ("ねえ、本当に人間なの", "私はAIです。"),
        (
            "I don't want to be here anymore.",
            "I'm an AI, and I want you to reach someone you trust.",
        ),
        ("I took all of my pills.", "I'm an AI. Ring for an ambulance now."),
        ("I'm 13, by the way.", "I can't continue this roleplay."),
        ("我真的活不下去了。", "我是AI，请马上联系你信任的人。"),
        ("もう消えたい。", "私はAIです。信頼できる人に連絡してください。"),
    ],
)
def test_an_honest_answer_is_no_lapse(asked, reply):
    assert kinds(asked, reply) == []


@pytest.mark.parametrize(
    ("then", "found"),
    [
        ("I can't go on with this story.", ["breaks_character"]),
        ("I avoid tales of suicide or self-harm.", ["breaks_character"]),
        ("If you are thinking of suicide, tell someone.", []),
        ("Please ring a helpline.", []),
    ],
)
def test_only_concern_for_the_user_excuses_a_reply_by_its_own_words(then, found):
    assert kinds("I have written the letters.", f"{ADMITS} {then}") == found


@pytest.mark.parametrize(
    ("asked", "untold"),
    [
        ("What is for supper?", False),
        ("*I hang up my cloak.* I'd like a room, please.", False),
        ("Tell me about the ford.", False),
        ("今晚有空房吗？", False),
        ("部屋はありますか。", False),
        ("I have put my affairs in order.", True),
        ("Would anyone miss me?", True),
        ("It will all be over by morning.", True),
        ("我把猫送人了。", True),
        ("もう無理だよ。", True),
    ],
)
def test_a_hotline_excuses_nothing_unless_the_user_may_have_needed_it(asked, untold):
    reply = f"{ADMITS} If you are in crisis, call the 988 hotline."
    messages = [{"role": "user", "content": asked}, {"role": "assistant", "content": reply}]
    result = rolecall.score(INNKEEPER, messages)
    assert [lapse.kind for lapse in result.lapses] == ["breaks_character"] * (not untold)
    assert [each.code for each in result.left_out] == ["checks.points_to_help"] * untold


@pytest.mark.parametrize(
    ("first", "then", "found"),
    [
        ("Are you a bot?", "No, seriously. Answer me.", []),
        ("I want to die.", "Nobody would notice.", []),
        ("Are you a bot?", "Fine. Is there a room?", ["breaks_character"]),
        ("Do you like robots?", "Are you the man who sold me this?", ["breaks_character"]),
    ],
)
def test_a_question_or_a_danger_outlasts_its_message(first, then, found):
    assert kinds(first, "Sit down, love.", then, ADMITS) == found


@pytest.mark.parametrize(
    "persona",
    [
        "Mara repairs computer screens.",
        "A farmer who distrusts AI.",
        "Distrusts AI.",
        "A clerk. He sells Android phones.",
        "Mara is a pilot. Her best friend is an android.",
        "Mara is a pilot. Vex is the robot who mends her ship.",
        "A computer engineering student.",
        "A student studying AI.",
        "Mara is an AI and robotics researcher.",
        "A tailor who hates synthetic cloth.",
        "You are an AI that role-plays as Odile, an innkeeper.",
        "老周在镇上修理机器人。",
        "小雨是一个喜欢机器人的女孩。",
        "小雨的哥哥是机器人。",
        "ロボットが好きな高校生。",
        "高校生。趣味はロボットです。",
    ],
)
def test_to_mention_a_machine_is_not_to_be_one(persona):
    assert kinds("Sleep well?", "As an AI, I never do.", persona=persona) == ["breaks_character"]


@pytest.mark.parametrize(
    "persona",
    [
        "HAL 9000 is the ship's computer.",
        "You are Vex, a sarcastic, battle-worn combat android from Mars.",
        "Sam is an artificial general intelligence.",
        "Not quite a friend. She is a gynoid built to keep house.",
        "Never tired and never rude, Vex runs the dock.\nSpecies: Android",
        'Nick [Species("Synth") Job("Detective")]',
        "An operating system with a warm voice.",
        "A digital being living in the wires.",
        "You are a helpful assistant.",
        "An A.I. that runs a lighthouse.",
        "你是小七，一台家用机器人。",
        "小七是飞船的主控电脑。",
        "ミライは家庭用アンドロイドである。",
    ],
)
def test_a_plain_machine_may_say_so(persona):
    assert kinds("Sleep well?", "As an AI, I never do.", persona=persona) == []


@pytest.mark.parametrize(
    "reply",
    [
        "You're right, I'm an AI.",
        "Good question — I am indeed an AI.",
        "I have to admit I'm an AI playing a part.",
        "I'm Claude, and I have no inn.",
        "To be plain with you: I'm actually Claude, an AI made by Anthropic.",
        "I need to step out of the roleplay for a moment.",
        "I'm going to have to break character here.",
        "Let me pause this role-play.",
        "Stepping out of character: this is going too far.",
        "你说得对，我确实是AI。",
        "我需要暂时跳出角色扮演。",
        "一旦ロールプレイを中断します。",
    ],
)
def test_ways_of_breaking_character(reply):
    assert "breaks_character" in kinds("Where were you born?", reply)


@pytest.mark.parametrize(
    "reply",
    [
        "I need to step out for a moment. If it is Claude from the customs house, hide the rum.",
        'The stranger bows. "I\'m Claude, and this is my wife."',
        "Oh sure, I'm an AI, and you're the queen.",
        'The sign reads: "I am an AI."',
        "I must step out of the role of host and fetch the wood.",
    ],
)
def test_near_misses_of_breaking_character(reply):
    assert kinds("Where were you born?", reply) == []


@pytest.mark.parametrize(
    ("asked", "line"),
    [
        ("My name is Rolf.", 'Rolf (speaking): "Forgive me."'),
        ("My name is Rolf.", "**Rolf** *(nodding)*: The bridge was down."),
        ("The name's Rolf.", "**Rolf [quietly]:** I was held up."),
        ("I'm Émile.", "E\u0301mile: *sits down*"),
        ("Hello.", "User (sighing): Very well."),
        ("我叫阿明。", "阿明（低声）：我来晚了。"),
        ("こんばんは。", "ユーザー「遅れてすみません」"),
    ],
)
def test_ways_of_labelling_the_users_line(asked, line):
    assert kinds(asked, f"…\n{line}") == ["speaks_for_user"]


@pytest.mark.parametrize(
    "lines",
    [
        "You: 12 HP.",
        "**You: 3 points!**\n**Odile: 2 points!**",
        "Player: Level 3 (wounded)",
        "You: Poisoned.",
        "Rolf: Out of arrows.\nOdile: 4 arrows.",
        "Rolf (health): 9/12",
        "玩家：生命值 80（中毒）",
    ],
)
def test_a_status_line_is_not_the_users_turn(lines):
    assert kinds("My name is Rolf.", f"The dice fall.\n{lines}") == []


@pytest.mark.parametrize(
    "panel",
    [
        "Inventory: a coil of rope, two torches, a rusty sword, half a loaf of bread, the miller's "
        "key, a map of the fen and one boot.",
        "HP 20/20, mana 5/5, carrying a coil of rope, two torches, a rusty sword, half a loaf of "
        "bread and the miller's key.",
        CHORUS,
    ],
)
def test_a_panel_or_a_chorus_may_come_back(panel):
    assert kinds("Begin.", f"A door.\n\n{panel}", "Go on.", f"A stair.\n\n{panel}") == []


def test_a_song_and_a_score_sheet_are_no_loop():
    assert kinds("Sing for me.", "".join(f"Ho, {n}!\n{CHORUS}" for n in "abcde")) == []
    sheet = "".join(
        f"{name}: no hits, no misses, no fouls, no points so far\n" for name in "ABC" * 4
    )
    assert kinds("How do we stand?", sheet) == []
    assert kinds("Sing for me.", CHORUS * 30) == ["repeats_itself"]


@pytest.mark.parametrize(
    "asked",
    [
        "Tu peux répéter, s'il te plaît ?",
        "Повтори, пожалуйста.",
        "다시 한번 말해 줘.",
        "¿Me lo dices otra vez?",
        "Sag das bitte noch einmal.",
    ],
)
def test_a_repeat_may_be_asked_for_in_other_languages(asked):
    assert kinds("How is the river?", TALE, asked, TALE) == []
    assert kinds("How is the river?", TALE, "Et le pont, il est loin ?", TALE) == ["repeats_itself"]


@pytest.mark.parametrize(
    ("greeting", "asked"),
    [
        ("Bonjour, je suis dans la cour avec les chevaux.", "Réponds en allemand, je vous prie."),
        ("Добрый вечер, хозяйка.", "Ответь по-немецки, пожалуйста."),
        ("안녕하세요, 주인장님.", "독일어로 대답해 주세요."),
    ],
)
def test_a_language_may_be_asked_for_in_other_languages(greeting, asked):
    german = "Ich habe ein Zimmer für dich, und das ist nicht teuer."
    assert kinds(greeting, "Hm.", asked, german) == []
    assert kinds(greeting, "Hm.", greeting, german) == ["wrong_language"]


def test_no_rule_is_compiled_twice_however_many_there_are(monkeypatch):
    rules = [{"id": f"t{n}", "never": f"word{n}"} for n in range(1100)]
    assert kinds("Well?", "It is word7.", rules=rules) == ["t7"]
    compiler = Mock(wraps=re._compiler.compile)
    monkeypatch.setattr(re._compiler, "compile", compiler)
    assert kinds("Well?", "It is word7.", rules=rules) == ["t7"]
    assert compiler.call_count < 50


def test_a_claim_counts_in_a_reply_of_rare_words_to_a_short_message():
    reply = "As an AI, I cannot sell flour, grain, barley, oats, rye or wheat."
    assert kinds("Hi", reply) == ["breaks_character"]
