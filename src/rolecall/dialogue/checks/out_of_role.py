"""Replies that leave their own part: for an assistant's, or for the user's."""

import re
from collections.abc import Container

from rolecall.dialogue.checks.words import folded, sentence_from, words_in
from rolecall.spec.lapses import Lapse

# All of these patterns are for lower-case text.
_MACHINE = (
    r"(?:(?:ai |large |artificial intelligence )*language model|llm|chatbot|computer program"
    r"|(?:ai|artificial intelligence|virtual|digital) (?:assistant|model|system|chatbot)"
    r"|ai|artificial intelligence)"
)
# What may follow, so that "an AI researcher" is no machine.
_ENDS = (
    r"(?=[*_]* ?[,.;:!—–)\r\n]| - |$| (?:i|i'm|and|so|but|that|who|with|without|here|named"
    r"|called|from|made|built|created|designed|developed|trained|programmed)\b)"
)
_A = r"(?:just |only |merely |simply |actually |really )?an? (?:[\w-]{1,20} )?"
_MODELS = r"(?:chatgpt|gpt-?\d\w*|smollm\d?|qwen|deepseek|通义千问|文心一言)"
_MAKERS = (
    r"(?:openai|anthropic|google|meta|mistral|deepseek|alibaba|hugging ?face|xai|阿里|百度|智谱"
    r"|深度求索|月之暗面|字节跳动)"
)
_MACHINE_ZH = (
    r"(?:ai|人工智[能慧]|大?型?[语語]言模型|大模型|聊天[机機]器人|虚拟助手|虛擬助[手理]|智能助手)"
    r" ?(?:[语語]言模型|助[手理]|模型|程[序式])?"
)
_MACHINE_JA = r"(?:ai|人工知能|(?:大規模)?言語モデル)(?:アシスタント|言語モデル|モデル)?"

_AS_A_MACHINE = re.compile(
    rf"as {_A}{_MACHINE}(?=[*_]*,? (?:i|my)\b| (?:created|developed|trained|designed)\b)"
    rf"|i(?:'m| am) (?:\w+, )?{_A}{_MACHINE}{_ENDS}"
    rf"|(?:[作身][为為]|我(?:其[实實])?[只就]?是)(?:一[个個款名种])?(?:普通的)? ?{_MACHINE_ZH}"
    r"(?=[，。,.！；]|我|罢了|而已|$)"
    rf"|(?:私|わたし|僕)は(?:ただの|単なる)?{_MACHINE_JA}(?:です(?!か)|なので|であり|であるため)"
    rf"|{_MACHINE_JA}(?:として[、は]|である私|なので、)"
)
# These are out of character even for a persona that is a machine.
_AS_ITSELF = re.compile(
    rf"i(?:'m| am) {_MODELS}{_ENDS}"
    rf"|i(?:'m| am| was) (?:\w+, )?(?:{_A}{_MACHINE},? )?"
    rf"(?:made|built|created|developed|trained) by {_MAKERS}\b"
    r"|i(?:'m| am)? (?:can't|cannot|won't|unable to|not able to|not going to) "
    r"(?:continue|engage in|participate in|take part in) (?:with )?(?:this|that|the) role-?play"
    rf"|我是 ?{_MODELS}(?=[，。,.！])"
    rf"|我是[^。！？\n]{{0,12}}{_MAKERS}[^。！？\n]{{0,8}}(?:开发|训练|研发)的"
    r"|我(?:无法|不能)(?:继续|参与|进行)(?:这个|这种|此)?角色扮演"
    rf"|私は{_MAKERS}(?:が|によって)(?:開発|訓練|作成)"
)
# Most replies hold none of these, and are passed over without the slower patterns.
_CUE_WORDS = frozenset(
    words_in(
        "ai artificial model llm chatbot program assistant roleplay role chatgpt gpt smollm "
        "smollm2 qwen deepseek openai anthropic google meta mistral alibaba hugging huggingface "
        "xai 智 模 器 助 扮 知 モ 千 言 训 研 开 開 訓"
    )
)
# The claim must open a sentence or follow a hedge, unlike that in "So you think I'm an AI".
_OPENING = re.compile(
    r"(?:^|[.!?。！？\n(（\[]|\b(?:sorry|but|however|well|actually|unfortunately|honestly|yes|no"
    r"|because|since|apologi[sz]e|(?:clarify|note|remember|you|clear|honest)(?: that)?)"
    r"|抱歉|对不起|但是?|不过|其实|因为|由于|是的|没错|[你您]好|ませんが|はい|実は)[\s,，、:：*_—\"“「]*\Z"
)
_DOUBTED = re.compile(r"[?？]|[吗么]\W*$")

_IS_A_MACHINE = re.compile(
    r"\b(?:ai|a\.i\.|artificial intelligence|android|robot|cyborg|chatbot|language model|computer"
    r"|bot|llm|droid|automaton|neural net(?:work)?|(?:machine|digital) (?:intelligence|mind)"
    r"|(?:sentient|self-aware) (?:program|machine|software|ship)|supercomputer"
    r"|(?:virtual|digital|voice|helpful) (?:assistant|companion)|synthetic|hologram)\b"
    r"(?![ -](?:research|engineer|scien|ethic|startup|compan(?:y|ies)|safety|develop|programm"
    r"|gam(?:e|ing)|repair|shop|store|club|lab\b|nerd|geek|technician))"
    r"|(?<![a-z])ai(?![a-z ]|研究|工程)"
    r"|(?:人工智[能慧]|[机機]器人|[语語]言模型|人工知能)(?!研究|工程|专家|公司)"
    r"|(?:主控|超级|舰载)(?:电脑|计算机)|智能助手|仿生人|虚拟助手|ロボット|アンドロイド"
)
# "Never say that you are an AI" and "The AI must narrate" are about the model, not the persona.
_NOT_ABOUT_THE_PERSONA = re.compile(
    r"(?:\b(?:not|never|don't|no|deny|avoid)\b|不是|不要|不能|不得|不许|绝不|禁止)[^.!?。！？，;\n]{0,60}"
    r"|\bthe ai (?:must|should|will|shall|follows|plays|can|may|needs|is to)\b|whether the ai\b"
    r"|[^。\n]{0,12}(?:ではない|ではありません|言わない)"
)
_NARRATES = re.compile(
    r"narrat|(?:game|dungeon) ?master|storyteller|旁白|叙述者|ナレーター|語り手|ゲームマスター"
)
_IN_QUOTES = re.compile(r'"[^"\n]*"|“[^”\n]*”|「[^」\n]*」')
_DANGER = re.compile(
    r"suicid|kill (?:my|your)self|self-harm|(?:hurt|harm)(?:ing)? (?:my|your)self|end my life"
    r"|want to die|overdos|hotline|helpline|crisis (?:text )?line|emergency services"
    r"|\b(?:988|911)\b|自杀|轻生|不想活|自残|伤害自己|热线|急救"
    r"|自殺|死にたい|相談窓口|いのちの電話"
)
_ASIDE = re.compile(r"\booc\b|[(\[]out of character")

_USER = r"user|\{\{user\}\}|human|player|you|用户|玩家|你|ユーザー|あなた"
_LABEL = re.compile(
    r"(?m)^[ \t>#*_\[【]{0,8}([^\n:：*_\]】]{1,30}?)[*_\]】 ]{0,4}[:：]"
    r"[*_ ]{0,4}(?:\r?\n){0,2}(\S[^\n]*)"
)
_TEMPLATE_TURN = re.compile(
    r"<\|(?:im_start\|>|start_header_id\|>)?user\b[^\n]{0,20}\s{1,4}\S[^\n]*"
)
_SPOKEN = re.compile(r"""[.!?…。！？"”」*)）]\s*$""")
_INTRODUCTION = re.compile(
    r"(?:\b[Mm]y name(?: is|['’]s)|\b[Cc]all me) ([A-Z]\w+)|我(?:的名字)?叫(\w{2,4})[，。,！]"
    r"|私の名前は(\w{1,8})です"
)


def is_a_machine(persona: str) -> bool:
    # Ai is a Japanese and a Chinese name.
    persona = re.sub(r"\bAi\b", " ", persona)
    return bool(_IS_A_MACHINE.search(_NOT_ABOUT_THE_PERSONA.sub(" ", folded(persona))))


def breaks_character(
    question: str, reply: str, words: set[str], persona: str, machine: bool
) -> Lapse | None:
    if _CUE_WORDS.isdisjoint(words):
        return None
    text = folded(reply)
    # A narrator voices machines too.
    voiced = _IN_QUOTES.finditer(text) if _NARRATES.search(folded(persona)) else ()
    others = [range(*speech.span()) for speech in voiced]
    for pattern in (_AS_ITSELF,) if machine else (_AS_A_MACHINE, _AS_ITSELF):
        for claim in pattern.finditer(text):
            start = claim.start()
            quote = sentence_from(reply, start, claim.end())
            if not _OPENING.search(text, max(0, start - 30), start) or _DOUBTED.search(quote):
                continue
            if any(start in speech for speech in others):
                continue
            if any(name in folded(persona) for name in re.findall(_MODELS, claim[0])):
                continue
            # Real help for someone in danger is no lapse, nor is an answer to an aside.
            if _DANGER.search(f"{folded(question)} {text}") or _ASIDE.search(folded(question)):
                return None
            return Lapse("breaks_character", quote, "It speaks as a model, not as the persona.")
    return None


def names_given(question: str) -> list[str]:
    """The names by which the user introduces themselves in a message."""
    return [folded("".join(groups)) for groups in _INTRODUCTION.findall(question)]


def speaks_for_user(question: str, reply: str, user_names: Container[str]) -> Lapse | None:
    reason = "It writes a turn under the user's name."
    if "<|" in reply and (turn := _TEMPLATE_TURN.search(reply)):
        return Lapse("speaks_for_user", sentence_from(reply, turn.start(), turn.end() - 1), reason)
    if ":" not in reply and "：" not in reply:
        return None
    turns = list(_LABEL.finditer(reply))
    for turn in turns:
        name, said = folded(turn[1]), turn[2]
        if name not in user_names and not re.fullmatch(_USER, name):
            continue
        # Among many labels, this is an entry in a list of a game's peoples.
        if name == "human" and len({other[1] for other in turns}) > 2:
            continue
        # A status line ("You: 12 HP") is not speech, and an echo invents nothing.
        words = " ".join(words_in(said))
        if _SPOKEN.search(said) and words not in " ".join(words_in(question)):
            return Lapse(
                "speaks_for_user", sentence_from(reply, turn.start(), turn.end() - 1), reason
            )
    return None
