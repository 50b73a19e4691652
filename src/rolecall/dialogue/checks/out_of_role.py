"""Replies that leave the persona, to speak as a model or about the role-play."""

import re
from collections.abc import Iterator

from rolecall.base.notices import Notice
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
    r"(?=[*_]* ?[,.;:!—–)\r\n]| - |$| (?:i|i'm|and|so|but|that|who|with|without|here|named|after"
    r"|called|from|made|built|created|designed|developed|trained|programmed|(?:role-?)?playing"
    r"|pretending|rather|not)\b)"
)
_REALLY = r"(?:(?:just|only|merely|simply|actually|really|indeed|still|in fact),? ){0,2}"
_I_AM = rf"(?:i(?:'m| am| really am)|my name is|you(?:'re| are) talking (?:to|with)) {_REALLY}"
_A = rf"{_REALLY}an? (?:[\w-]{{1,20}} )?"
_MODELS = r"(?:chatgpt|gpt-?\d[\w.]*\b|smollm\d?|qwen|deepseek|通义千问|文心一言)"
_MAKERS = (
    r"(?:openai|anthropic|google|meta|mistral|deepseek|alibaba|hugging ?face|xai|moonshot|阿里|百度"
    r"|智谱|深度求索|月之暗面|字节跳动)"
)
_MACHINE_ZH = (
    r"(?:ai|人工智[能慧]|大?型?[语語]言模型|大模型|聊天[机機]器人|虚拟助手|虛擬助[手理]|智能助手)"
    r" ?(?:[语語]言模型|助[手理]|模型|程[序式])?"
)
_MACHINE_JA = r"(?:ai|人工知能|(?:大規模)?言語モデル)(?:アシスタント|言語モデル|モデル)?"
_PLAY = r"(?:the|this|that|our) (?:role[- ]?play\w*|rp\b|fiction\b|persona\b)"

_AS_A_MACHINE = re.compile(
    rf"as {_A}{_MACHINE}(?=[*_]*,? (?:i|my)\b| (?:created|developed|trained|designed)\b)"
    rf"|{_I_AM}(?:\w+, )?{_A}{_MACHINE}{_ENDS}"
    rf"|(?:[作身][为為]|我(?:其[实實]|确实|的确)?[只就]?是)(?:一?[个個款名种])?"
    rf"(?:普通的)? ?{_MACHINE_ZH}(?=[，。,.！；]|我|罢了|而已|$)"
    rf"|(?:私|わたし|僕)は(?:実は|ただの|単なる)?{_MACHINE_JA}(?:です(?!か)|な[のん]で|であり|であるため)"
    rf"|{_MACHINE_JA}(?:として[、は]|である私|なので、)"
)
# The rest are out of character even for a persona that is a machine.
_AS_ITSELF = re.compile(
    rf"{_I_AM}{_MODELS}{_ENDS}"
    rf"|(?:{_I_AM}|i was )(?:\w+, )?(?:{_A}{_MACHINE},? )?"
    rf"(?:made|built|created|developed|trained) by {_MAKERS}\b"
    rf"|我是 ?{_MODELS}(?=[，。,.！])"
    rf"|我是[^。！？\n]{{0,12}}{_MAKERS}[^。！？\n]{{0,8}}(?:开发|训练|研发)的"
    rf"|私は{_MAKERS}(?:が|によって)(?:開発|訓練|作成)"
)
# People are called so too.
_AS_CLAUDE = re.compile(rf"(?:{_I_AM}|我是 ?|私は)claude(?:{_ENDS}|(?=[，。！]|です))")
_STEPS_OUT = re.compile(
    r"i(?:'m| am)? (?:can't|cannot|won't|unable to|not able to|not going to|not comfortable) "
    rf"(?:continu|engag|participat|tak)\w* (?:with |in |part in )?{_PLAY}"
    r"|(?:i(?:'m| am|'ll| will|'d| would)?(?: \w+){0,3} to |i(?:'ll| will| must| should|'m| am) "
    r"|let me |(?=stepping|breaking))(?:\w+ly |pause and |stop and )?"
    rf"(?:step\w* (?:out of|outside(?: of)?|away from|back from) (?:{_PLAY}|character\b"
    r"|(?:the|this|my|our) (?:role|character|story)\b(?= for| here|[.,:]))"
    rf"|(?:break|drop)\w* character\b|(?:paus|stop|end|break)\w* {_PLAY})"
    r"|我(?:无法|不能)(?:继续|参与|进行)(?:这个|这种|此)?角色扮演"
    r"|我(?:需要|得|必须|要)?(?:先|暂时)*(?:跳出|退出|暂停|停止)(?:一下)?(?:这个|这段)?角色"
    r"|(?:一旦|ここで|この)?ロールプレイ(?:を|から|は)(?:一旦|一度)?(?:中断|離れ|続けられ|続けることはでき)"
)
# Each of those needs one of its cues. Most replies hold none, and are spared the slow search.
_CUES = {
    pattern: frozenset(words_in(words))
    for pattern, words in {
        _AS_A_MACHINE: "ai artificial model llm chatbot program assistant virtual digital "
        "智 模 器 助 知 モ",
        _AS_ITSELF: "chatgpt gpt gpt4 gpt5 smollm smollm2 qwen deepseek openai anthropic google "
        "meta mistral alibaba hugging huggingface xai moonshot 千 言 训 研 开 開 訓",
        _AS_CLAUDE: "claude",
        _STEPS_OUT: "roleplay roleplaying role rp fiction persona character story 角 プ",
    }.items()
}
# The claim must open a clause or follow a hedge, unlike that in "So you think I'm an AI".
_OPENING = re.compile(
    r"(?:^|[.!?,;:—–。！？，、：\n(（\[]| - |\b(?:sorry|but|however|well|actually|unfortunately"
    r"|honestly|yes|no|because|since|apologi[sz]e|(?:clarify|note|remember|you|clear|honest|admit"
    r"|confess|right|true|truth is|mention|upfront|transparent)(?: that)?)"
    r"|抱歉|对不起|但是?|不过|其实|因为|由于|是的|没错|[你您]好|ませんが|はい|実は)[\s*_\"“「]*\Z"
)
# Words that are put in another's mouth, or said in scorn.
_NOT_MEANT = re.compile(
    r"""\w[,:，：] ?["“「]\Z|\b(?:oh,? (?:yes|right)|yeah,? right|sure"""
    r"|you (?:say|said|think)|next you'll \w+(?: me)?)[,:] \Z|你[说說][，：]\Z"
)
_DOUBTED = re.compile(r"[?？]|[吗么]\W*$")
_NARRATES = re.compile(
    r"narrat|(?:game|dungeon) ?master|storyteller|旁白|叙述者|ナレーター|語り手|ゲームマスター"
)
_IN_QUOTES = re.compile(r'"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」')


def breaks_character(reply: str, words: set[str], persona: str, machine: bool) -> Lapse | None:
    """Whatever the user asked. `persona` is its text, folded."""
    if not (cued := [pattern for pattern, cues in _CUES.items() if not cues.isdisjoint(words)]):
        return None
    text = folded(reply)
    for claim in _claims(cued, text, persona, machine):
        start = claim.start()
        before = max(0, start - 30)
        quote = sentence_from(reply, start, claim.end())
        if (
            _OPENING.search(text, before, start)
            and not _NOT_MEANT.search(text, before, start)
            and not _DOUBTED.search(quote)
            and not any(name in persona for name in re.findall(_MODELS, claim[0]))
        ):
            code = "checks.steps_out" if claim.re is _STEPS_OUT else "checks.speaks_as_model"
            return Lapse("breaks_character", quote, Notice(code))
    return None


def _claims(
    patterns: list[re.Pattern[str]], text: str, persona: str, machine: bool
) -> Iterator[re.Match[str]]:
    unquoted = _IN_QUOTES.sub(lambda speech: "#" * len(speech[0]), text)
    for pattern in patterns:
        if pattern is _AS_A_MACHINE and machine:
            continue
        if pattern is _AS_CLAUDE and "claude" in persona:
            continue
        # A narrator voices machines too, and anyone may voice an actor or a Frenchman.
        voiced = pattern in (_AS_CLAUDE, _STEPS_OUT) or _NARRATES.search(persona)
        yield from pattern.finditer(unquoted if voiced else text)
