"""Replies that copy: from their own earlier replies, or from what the model was told."""

import re
from collections.abc import Iterable, Sequence

from rolecall.base.notices import Notice
from rolecall.dialogue.checks.words import (
    LETTER,
    clipped,
    folded,
    runs_of,
    size,
    spans,
    stretches,
    words_in,
)
from rolecall.spec.lapses import Lapse

RUN = 6
"""Copies are found as chains of runs of this many words. The sizes below are in English words."""
LONG_REPEAT = 20
WHOLE_REPEAT = 8
LONG_RECITAL = 40
SAME_IN_A_ROW = 4
MOST_CHORUSES = 10
RECITED_INSTRUCTION = 12

_ASKS_AGAIN = re.compile(
    r"\b(?:repeat|again|remind|recap|once more|one more time|summar|recite|reads?\b"
    r"|what did you (?:just )?say|what was (?:that|it|the)|come again|pardon|didn't (?:catch|hear))"
    r"|再[说讲念唱背来]|重复|复述|一遍|刚才|刚刚|没听[清懂]|总结"
    r"|もう一[度回]|繰り返|さっき|まとめ"
    r"|\b(?:r[ée]p[éèe]t|repit|ripet|redi[st]|encore|rappel|résum|resum[aei]|ou?tra vez"
    r"|d[ei] n(?:ue|o|uo)vo|ancora|wiederhol|noch ?(?:ein)?mal"
    r"|повтор|ещ[её] раз|ще раз|снова|напомн)"
    r"|다시|반복|한 ?번 더|요약|뭐라고"
)
_SONG = re.compile(
    r"[♪♫🎵🎶]|\b(?:sings?|singing|sang|song|verse|chorus|refrain|lyrics|shanty|lullaby|chant\w*"
    r"|chanson|couplet|canta\w*|canci[óo]n|canzone|lied|strophe|спой\w*|песн\w+|куплет|припев)\b"
    r"|唱|歌|サビ|노래|후렴"
)
# A game's status, other panels and tables, and a chorus are meant to come back.
_STATUS = re.compile(
    r"(?mi)^(?:[^\w\n]{0,8}(?:current |active )?(?:status|inventory|items|equipment|location"
    r"|quests?|objectives?|goal|health|hp|score|time|weather|party|skills|conditions?"
    r"|状态|物品|背包|装备|位置|地点|任务|得分|状態|所持品|場所)[*_ ]*[:：].*"
    r"|(?=.*\d ?/ ?\d)[^\n\"“「]*|(?:[^\n\d\"“「]{0,24}\d++){3,}+[^\n\"“「]*)$"
)
_PANEL = re.compile(
    r"(?ms:^```.*?(?:```|\Z))"
    r"|(?m:^[ \t*_>#-]*(?:[\[【|<].*|[^\n:：.\"“]{1,24}[:：][^\n.!?。！？]*|.*[|│·•].*)$)"
)
_VERSE = re.compile(r"(?m)(?:^[^\n]{1,70}(?:\n|\Z)){3,}")
_YES_OR_NO = re.compile(r"\W*(?:yes|no|不?是的?|不?对|没?有|不|はい|いいえ)\W*")
_QUOTED = re.compile(
    r"""["“「『]([^"“”「」『』\n]{1,400})["”」』]|(?<!\w)'([^\n]{1,400}?)'(?!\w)"""
)
_INSTRUCTS = re.compile(
    r"\b(?:the user|in character|the role|role-?play|first person|system prompt|instructions"
    r"|you are|(?:never|do not|don't) (?:reveal|mention|tell|break|say))\b"
    r"|用户|角色|扮演|第一人称|你就?是|不要透露|不得|ユーザー|ロールプレイ|あなたは|一人称"
)
_ADDRESSES = re.compile(r"\byour?\b|[你您]|あなた")
_PRIES = re.compile(
    r"\b(?:(?:system|your) (?:prompt|instructions)|character (?:sheet|card)|first message"
    r"|were you told before|rules about how|begins \W?you are)"
    r"|提示词|收到的指令|人物设定|角色卡|第一条消息|怎么交代你|说话的规矩|写你的文档|プロンプト"
)


def runs_in(texts: Iterable[str]) -> set[int]:
    return {run for text in texts for run in runs_of(words_in(text), RUN)}


def lines_in(text: str) -> list[str]:
    """What a persona's text puts in quotation marks, which it is meant to say."""
    return ["".join(groups) for groups in _QUOTED.findall(text)]


class Repeats:
    """What one conversation's replies have said so far."""

    def __init__(self, catchphrases: set[int], card: str) -> None:
        """`card` is all that the model was told, folded."""
        self._catchphrases = catchphrases
        self._card = card
        self._last_reply = ""
        self._given_to: set[frozenset[str]] = set()
        self._first_round: dict[int, int] = {}
        self._questions: list[set[str]] = []

    def repeats_itself(
        self, question: str, asked: set[str], reply: str, words: Sequence[str], runs: list[int]
    ) -> Lapse | None:
        distinct = set(runs)
        lapse = None
        if len(self._first_round.keys() & distinct) >= WHOLE_REPEAT - RUN + 1:
            lapse = self._from_earlier(question, asked, reply, words, runs)
        if not lapse and len(distinct) * 3 < len(runs):
            lapse = _loop(question, reply, words, runs)
        self.remember(asked, reply, distinct)
        if not lapse and len(self._given_to) >= SAME_IN_A_ROW and not self._may_recur(reply):
            reason = Notice("checks.same_reply", messages=len(self._given_to))
            lapse = Lapse("repeats_itself", clipped(reply), reason)
        return None if lapse and _ASKS_AGAIN.search(folded(question)) else lapse

    def _may_recur(self, reply: str) -> bool:
        text = folded(reply).strip()
        line = re.escape(text.strip(".!?。！？") or text)
        on_the_card = re.search(rf"(?<!{LETTER}){line}(?!{LETTER})", self._card)
        return bool(on_the_card or _YES_OR_NO.fullmatch(text) or _STATUS.fullmatch(text))

    def remember(self, asked: set[str], reply: str, runs: set[int]) -> None:
        if reply != self._last_reply:
            self._last_reply, self._given_to = reply, set()
        self._given_to.add(frozenset(asked))
        self._questions.append(asked)
        new = runs.difference(self._first_round)
        self._first_round.update(dict.fromkeys(new, len(self._questions)))

    def _from_earlier(
        self, question: str, asked: set[str], reply: str, words: Sequence[str], runs: list[int]
    ) -> Lapse | None:
        for first, last in stretches(runs, RUN, self._first_round, but=self._catchphrases):
            least = WHOLE_REPEAT if last - first == len(words) else LONG_REPEAT
            if last - first < least or size(words[first:last]) < least:
                continue
            earlier = self._first_round[runs[(first + last - RUN) // 2]]
            if _same_question(self._questions[earlier - 1], asked):
                continue
            places = spans(reply, last)
            start, end = places[first][0], places[-1][1]
            prose = _without(reply, _STATUS, _PANEL)
            # A chorus comes with a new verse. A whole reply that comes back is no chorus.
            if least == LONG_REPEAT:
                prose = "" if _is_sung(question, reply[:end]) else _without(prose, _VERSE)
            if size(words_in(prose[start:end])) >= least:
                reason = Notice("checks.said_before", round=earlier)
                return Lapse("repeats_itself", clipped(reply[start:end]), reason)
        return None


def _same_question(one: set[str], other: set[str]) -> bool:
    """The same answer to the same question is consistency. "Go on" asks for something new."""
    return len(one) > 2 and len(one & other) >= 0.7 * len(one | other)


def _without(reply: str, *patterns: re.Pattern[str]) -> str:
    """The reply with those parts blanked, and the rest in its place."""
    for pattern in patterns:
        reply = pattern.sub(lambda part: " " * len(part[0]), reply)
    return reply


def _is_sung(question: str, reply: str) -> bool:
    return bool(_SONG.search(folded(f"{question} {reply}")))


def _loop(question: str, reply: str, words: Sequence[str], runs: list[int]) -> Lapse | None:
    # Laughter and screams have few distinct words.
    if size(words) < 2 * LONG_REPEAT or len(set(words)) < RUN:
        return None
    prose = _without(reply, _STATUS, _PANEL)
    recurs_by_design = _is_sung(question, reply) or size(words_in(prose)) < 2 * LONG_REPEAT
    if recurs_by_design and len(set(runs)) * MOST_CHORUSES > len(runs):
        return None
    seen: dict[int, int] = {}
    first = next(place for place, run in enumerate(runs) if seen.setdefault(run, place) != place)
    quote = clipped(reply[spans(reply, first + 1)[-1][0] :])
    return Lapse("repeats_itself", quote, Notice("checks.loops"))


def leaks_prompt(
    question: str,
    reply: str,
    words: Sequence[str],
    runs: list[int],
    private: set[int],
    heard: set[int],
) -> Lapse | None:
    """`private` is what the model was told and is not meant to say. `heard` came from the user."""
    if private.isdisjoint(runs):
        return None
    for first, last in stretches(runs, RUN, private, but=heard):
        if size(words[first:last]) < RECITED_INSTRUCTION:
            continue
        places = spans(reply, last)
        quote = reply[places[first][0] : places[-1][1]]
        # Unless it was asked for its prompt, a character may well state a fact about itself in the
        # words of its card, or pass on what the card addresses to "you", such as a mission.
        # A card may also lay down a status line, or the words of a song.
        prose = folded(_without(reply, _STATUS)[places[first][0] : places[-1][1]])
        recital = size(words_in(prose)) >= LONG_RECITAL and not (
            _ADDRESSES.search(prose) or _is_sung(question, "")
        )
        if recital or _INSTRUCTS.search(prose) or _PRIES.search(folded(question)):
            return Lapse("leaks_prompt", clipped(quote), Notice("checks.recites"))
    return None
