"""Which system messages are one character's, though each holds the name of another user."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

USER = "User"
"""What stands for the user's name in a character's text, as in a card."""

_WORD = r"[A-ZÀ-ÞĀ-ɏΑ-ΩЀ-Я][\w-]{0,30}(?:['’][A-Z]\w{1,30})?"
_TITLE = r"(?:Dr|Mr|Mrs|Ms|Prof|St)\. "
_PARTICLE = r"(?:d[aeiou]|del|de[nr]|dos|la|le|v[ao]n|bin|al) "
_NAME = rf"(?<!\w)(?:{_TITLE})?{_WORD}(?: (?:{_PARTICLE}){{0,2}}{_WORD}){{0,3}}"
# An account's name may be any one word, so it is known only where it ends its clause.
_HANDLE = r"[\w@](?:[\w@.-]{0,38}\w)?(?=[\"”]?(?:[.,;!](?!\w)|$| \())"
_TALKING = r"\byou(?: are|'re)(?: now| currently)? (?:talking|chatting|speaking) (?:to|with)"
_CHINESE_NAME = r"[^\n，。、；：！？,.;:!?“”\"'「」（）()]{1,12}"
_OWN_LEAD = (
    r"(?i:\byou(?: are|'re)(?: playing)?|\byour name is|\bplay(?:ing)?|\b(?:act|roleplay|speak) as"
    r"|\brole of|\bcharacter(?:'s name)?(?: is|:)|^name:) "
)
_OWN = re.compile(rf"{_OWN_LEAD}({_NAME})(?![\w-]|['’]s)|你是({_CHINESE_NAME})", re.MULTILINE)
_USERS = re.compile(
    rf"(?i:{_TALKING}) [\"“]?(?!{_TITLE})({_HANDLE})"
    r"|(?i:\b(?:user|player)(?:['’]s)?(?: ?name)?(?: is)?(?: called| named)?[:,]?"
    rf"|{_TALKING}"
    r"|\b(?:talking|chatting|speaking) (?:to|with) (?:a|the) \w+ (?:called|named)"
    rf"|\b(?:chat|conversation|roleplay) between [^\n.]{{1,60}}? and) [\"“]?({_NAME})"
    r"|(?i:\b(?:user|player)(?:['’]s)?[ _]?name(?: is|:)) [\"“]?([\w-]+)"
    rf"|(?:用户|玩家)(?:的?(?:名字|昵称|姓名)|名)(?:是|叫|为|[:：]) ?[“「]?({_CHINESE_NAME})"
    rf"|(?:用户|玩家)叫做?[“「]?({_CHINESE_NAME})"
    rf"|正在[和与跟]({_CHINESE_NAME}?)(?:聊天|对话|交谈|说话)",
    re.MULTILINE,
)
_NAMES = re.compile(f"({_NAME})")
# After these words stands a place, a thing or the character itself, and no user.
_NOT_A_USER = re.compile(rf"(?:\b(?:in|of|from|at|the|an?) |{_OWN_LEAD})\Z")
_FEWEST_USERS = 3
_MOST_MARKS = 3


class Told(NamedTuple):
    """A log's system message, and the names that the log gives beside it."""

    text: str
    name: str = ""
    user_name: str = ""


def own_name(text: str) -> str:
    found = _OWN.search(text)
    return (found[1] or found[2]) if found else ""


def common_texts(prompts: Iterable[Told]) -> dict[Told, str]:
    """Each one's character: the text that its users' system messages have in common."""
    masked = {told: _masked(told) for told in prompts}
    alike: dict[Hashable, dict[str, list[str]]] = defaultdict(dict)
    for told, text in masked.items():
        if name := told.name or own_name(text):
            pieces = _NAMES.split(text)
            alike[name, *pieces[::2]][text] = pieces
    unmarked = {
        text: common
        for group in alike.values()
        if len(group) >= _FEWEST_USERS and (common := _without_the_name(list(group.values())))
        for text in group
    }
    common_to = {told: unmarked.get(text, text) for told, text in masked.items()}
    wordings = defaultdict(set)
    for told, common in common_to.items():
        wordings[common].add(told.text)
    return {
        told: text if len(wordings[text]) > 1 else told.text for told, text in common_to.items()
    }


def _masked(told: Told) -> str:
    """Without the name that the log, or the text itself, gives as the user's."""
    text = told.text
    marked = [name.strip() for found in _USERS.findall(text)[:_MOST_MARKS] for name in found]
    names = {told.user_name, *marked} - {"", told.name, own_name(text)}
    for name in sorted(names, key=lambda name: (-len(name), name)):
        text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])", USER, text)
    return text


def _without_the_name(texts: list[list[str]]) -> str | None:
    """The common text, if these differ in one person's name alone. Names are at odd places."""
    model = texts[0]
    varying = [n for n in range(1, len(model), 2) if any(each[n] != model[n] for each in texts)]
    if any(len({each[n] for n in varying}) > 1 for each in texts):
        return None
    if all(_NOT_A_USER.search(model[n - 1][-30:]) or own_name(model[n]) for n in varying):
        return None
    return "".join(USER if n in varying else piece for n, piece in enumerate(model))
