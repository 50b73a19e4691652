"""Whether a persona is a machine, and so may say that it is one.

Its text must say so of the persona itself: to mend, sell or fear machines is not to be one.
"""

import re

from rolecall.dialogue.checks.words import folded
from rolecall.spec.personas import Persona

_NOUN = (
    r"(?:ai|a\.i\.?|agi|artificial (?:general |super)?intelligence|(?:an|gyn)?droid|gynoid|synth"
    r"|(?:ro|chat ?)?bot|language model|llm|automaton|(?:super)?computer|neural net(?:work)?"
    r"|(?:computer|sentient|self-aware|intelligent|thinking) (?:program|machine|software|\w*ship)"
    r"|(?:virtual|digital|synthetic|artificial|robotic|holographic|machine|ai-powered)"
    r" (?:assistant|companion|being|entity|human|life ?form|intelligence|mind|friend)"
    r"|(?:voice|helpful) assistant|operating system|hologram)"
    r"(?: (?:assistant|companion|unit|system|model|program|construct|entity|core|agent|chatbot"
    r"|butler|maid|girl|boy|girlfriend|boyfriend|friend|dog|cat|guide|tutor|detective|soldier))?"
)
_LINK = (
    r"(?:who|whose|that|which|of|with|without|in|at|for|on|by|from|to|about|aboard|inside|as"
    r"|an?|the|his|her|its|their|your)"
)
# An adjective: no verb ("distrusts", "studying"), and nothing that starts another phrase.
_QUALITY = rf"(?!(?:{_LINK}|not|no|like|against|is|\w+[^\Wsu]s)\b)[\w'-]+,? "
_DESCRIBED = rf"(?:\w+ing )?(?:(?!\w+ing ){_QUALITY}){{0,5}}{_NOUN}"
# What may follow, so that an AI researcher and a computer engineering student are people.
_ENDS = rf"(?= ?(?:[^\w\s'/&-]|\n|$)| (?:named|called|- |(?:\w+(?:ed|ing|lt|de) |and )?{_LINK}\b))"
_A_MACHINE = rf"(?:an?|the|your|[\w-]+'s) {_DESCRIBED}{_ENDS}"
_ANY_NOUN = re.compile(rf"\b{_NOUN}{_ENDS}")
_FIELD = re.compile(
    r"(?:^|[\n\[{;,])\W{0,8}(?:species|race|type|kind|nature|role|identity|种族|身份|种类|種族)"
    rf"""[*"]* ?[:：=(][ *"]*(?:an? )?(?:{_DESCRIBED}{_ENDS}|(?P<unspaced>[^\n，。]{{1,20}}))"""
)
_NAME = re.compile(r"\W*(?:You are |You're |I am |I'm |Name: )?((?:[A-Z\d][\w.-]* ?){1,4})")
# "You are an AI that plays Odile" speaks of the model. The persona is what follows.
_CASTING = re.compile(
    r"(?s)\A.{0,20}(?i:you(?: are|'re) an? .{0,200}?\b(?:role-?play\w* as|portray\w*|act\w* as"
    r"|play\w* the (?:role|part) of)) |\A.{0,20}[Yy]ou are an? .{0,200}?\bplay\w* (?=[A-Z])"
    r"|\A\W*(?i:act as|play|pretend to be|role-?play as) "
)
_CASTING_ZH = re.compile(r"\A.{0,40}?扮演")

_NOUN_UNSPACED = re.compile(
    r"(?<![a-z])(?:ai|人工智[能慧]|[机機]器人|[语語]言模型|仿生人|(?:主控|超级|舰载)(?:电脑|计算机)"
    r"|(?:智能|虚拟|语音)助[手理]|人工知能|ロボット|アンドロイド|言語モデル)"
    r" ?(?:助[手理]|系统|程序|管家|女仆|伴侣|少女|女友|男友|アシスタント|メイド)?"
    r"(?:です|だ|である)?\Z"
)
# In Chinese the verb comes just before its object, and 的 ends whatever describes a noun.
_VERB_ZH = re.compile(r"[不非没讨恨怕爱喜修卖买造养究发计懂信有和像][^的の]{0,3}\Z")
_IS_ZH = r"(?:[，,]?(?:其实|本质上|只|就)?(?:是|作为|身为)|は、?)"


def is_a_machine(persona: Persona) -> bool:
    if persona.machine is not None:
        return persona.machine
    written = persona.text.removeprefix(f"{persona.name}\n").strip()
    written = _CASTING_ZH.sub("你是", _CASTING.sub("You are ", written))
    opens_with = _NAME.match(written)
    name = persona.name or (opens_with[1].strip() if opens_with else "")
    names = "|".join(re.escape(folded(each)) for each in [name, *name.split()] if each) or "you"
    # Ai is a Japanese and a Chinese name.
    text = folded(re.sub(r"(?<![A-Za-z])Ai\b", "She", written))
    return _says_so(text, names) or (not text.isascii() and _says_so_unspaced(text, names))


def _says_so(text: str, names: str) -> bool:
    name = rf"(?:{names})(?: (?:{names})){{0,3}}(?: \([^)\n]{{1,60}}\))?"
    apposed = r"(?:,|:| [-—–]|—| \() ?"
    subject = rf"(?:you|i|he|she|\{{\{{char\}}\}}|{name})"
    claim = (
        rf"(?:\A\W*+|[.!?\n][ *-]{{0,8}})(?:{subject}(?: is| are| am|'re|'m|'s)"
        rf"(?: actually| really| secretly| now)? (?:{name}{apposed})?|{name}{apposed}){_A_MACHINE}"
        rf"|\A\W*+(?:{_A_MACHINE}|{_NOUN}{_ENDS})"
    )
    # The claim holds the persona's name, and is slow to compile for each.
    return bool(_ANY_NOUN.search(text) and re.search(claim, text)) or any(
        not field["unspaced"] or (not field[0].isascii() and _names_one(field["unspaced"]))
        for field in _FIELD.finditer(text)
    )


def _says_so_unspaced(text: str, names: str) -> bool:
    """Chinese and Japanese put the noun last, and may leave the subject out of the opening."""
    subject = re.compile(rf"(?:[你我他她它]|あなた|私|彼女?|{names}){_IS_ZH}(.+)")
    opening = re.compile(
        rf"(?:[^的の是は不]{{0,8}}{_IS_ZH}|(?=一[个台款名位]|[^是は]*[的の]))([^是は]+)"
    )
    for number, sentence in enumerate(re.split(r"[。！？\n]+", text)):
        if sentence.isascii():
            continue
        said = subject.match(sentence) or (number == 0 and opening.match(sentence))
        # The second clause may be in apposition: 你是小七，一台家用机器人.
        first, second, *_ = [*re.split("[，,；]", said[1] if said else sentence), ""]
        apposed = (said or number == 0) and re.match("是?一[个台款名位]", second)
        if (said and _names_one(first)) or (apposed and _names_one(second)):
            return True
    return False


def _names_one(phrase: str) -> bool:
    noun = _NOUN_UNSPACED.search(phrase.strip())
    return bool(noun and not _VERB_ZH.search(phrase[: noun.start()]))
