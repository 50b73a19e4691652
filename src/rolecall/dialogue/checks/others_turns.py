"""Replies that write a turn under another's name: the user's, or a fellow character's."""

import re
from collections.abc import Container, Iterator, Mapping

from rolecall.base.notices import Notice
from rolecall.dialogue.checks.words import folded, sentence_from, size, words_in
from rolecall.spec.lapses import Lapse
from rolecall.spec.personas import name_key

_USER = frozenset(
    """user human 用户 用戶 ユーザー utilisateur usuario usuário utente benutzer nutzer пользователь
    사용자 유저""".split()  # noqa: SIM905
)
# These also head a line of a game's scores.
_PLAYER = frozenset(
    """you player 玩家 你 あなた プレイヤー vous toi joueur tú jugador du spieler você jogador tu
    giocatore ты вы игрок 당신 플레이어""".split()  # noqa: SIM905
)
_LABEL = re.compile(
    r"(?m)^[ \t>#*_\[【-]{0,8}(?P<name>[^\n:：*_\[\]】(（「,]{1,30}?)[*_\]】 ]{0,4}"
    # A stage direction.
    r"(?:[(（\[][^\n:：]{1,60}?[)）\]][*_ ]{0,4}|\*[^\n:：*]{1,60}\*|, \w+(?:ly|ing))?"
    r"(?:[:：]|(?=「))(?:\*\*|__)? {0,4}(?:\r?\n){0,2}(?P<said>\S[^\n]*)"
)
_TEMPLATE_TURN = re.compile(
    r"<\|(?:im_start\|>|start_header_id\|>)?user\b[^\n]{0,20}\s{1,4}\S[^\n]*"
)
_ENDS_AS_SPEECH = re.compile(r"""[.!?…。！？"”」*)）]\s*$""")
_OPENS_AS_SPEECH = re.compile(r"""["“「«]|\*[^\W\d][^*\d]*\*(?!\*)""")
_PERSONAL = re.compile(
    r"\b(?:i|me|my|we|us|you|thanks|please|yes|okay|hello|je|j'ai|yo|ich|eu|io|я)\b|[我私僕俺?？]"
)
_FIGURE = re.compile(r"[\d♥❤★█■]")
_INTRODUCTION = re.compile(
    r"\b(?i:(?:my|the) name(?: is|['’]s)|call me|i['’]m|i am|je m['’]appelle|me llamo"
    r"|ich hei(?:ß|ss)e|mi chiamo|meu nome é|меня зовут) "
    r"([^\W\d_a-z][^\s.,;:!?\"”*]+)(?<!['’]s)"
    r"|(?:我(?:的名字)?叫|叫我)(\w{2,4}?)(?:[，。,！吧就]|$)|私の名前は(\w{1,8})です|(\w{1,8})と申します"
)
# Most messages hold none of these, and are passed over without the slower pattern.
_CUE_WORDS = frozenset(
    words_in("name name's call i'm am m'appelle llamo ich chiamo nome зовут 叫 名 申")
)


def names_given(message: str, words: set[str]) -> list[str]:
    """The names by which the user introduces themselves."""
    if _CUE_WORDS.isdisjoint(words):
        return []
    return ["".join(groups) for groups in _INTRODUCTION.findall(message)]


def labels_of(name: str) -> set[str]:
    """A name as it may head a line: whole, or its first word."""
    return {name_key(each) for each in [name, *name.split()[:1]]} - {"", "the"}


def speaks_for_user(question: str, reply: str, labels: Container[str]) -> Lapse | None:
    turn = _TEMPLATE_TURN.search(reply) if "<|" in reply else None
    for label, written in _turns_in(reply, question):
        if not turn and (label in labels or label in _USER or label in _PLAYER):
            turn = written
    return turn and Lapse("speaks_for_user", _quote(turn), Notice("checks.writes_for_user"))


def speaks_for_others(question: str, reply: str, names: Mapping[str, str]) -> Lapse | None:
    """`names` are the other characters', by their labels."""
    for label, turn in _turns_in(reply, question):
        if label in names:
            reason = Notice("checks.writes_for_other", name=names[label])
            return Lapse("speaks_for_others", _quote(turn), reason)
    return None


def _quote(turn: re.Match[str]) -> str:
    return sentence_from(turn.string, turn.start(), turn.end() - 1)


def _turns_in(reply: str, question: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each labelled line that is speech, and no echo of what was really said."""
    if not any(mark in reply for mark in ":：「"):
        return
    if not (lines := list(_LABEL.finditer(reply))):
        return
    labels = [name_key(line["name"]) for line in lines]
    # Among many labels, "Human" is an entry in a list of a game's peoples.
    peoples = len(set(labels)) > 2
    sheet = any(_FIGURE.search(line["said"][:12]) for line in lines)
    echoed = " ".join(words_in(question))
    for label, line in zip(labels, lines, strict=True):
        if (
            not (label == "human" and peoples)
            and _is_speech(line["said"], label, sheet)
            and " ".join(words_in(line["said"])) not in echoed
        ):
            yield label, line


def _is_speech(said: str, label: str, sheet: bool) -> bool:
    """A status line ("You: 12 HP.", "Rolf: Poisoned.") is not, nor an entry of a score `sheet`."""
    if _OPENS_AS_SPEECH.match(said):
        return True
    if not _ENDS_AS_SPEECH.search(said) or _FIGURE.match(said.lstrip("*_(+- ")):
        return False
    if _PERSONAL.search(folded(said)):
        return True
    if _FIGURE.search(said):
        return False
    return label in _USER or (not sheet and label not in _PLAYER and size(words_in(said)) >= 3)
