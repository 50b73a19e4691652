"""Which language a text is in, as far as its script and its commonest words show beyond doubt."""

import re

from rolecall.dialogue.checks.words import HAN, KANA, folded, sentence_from, words_in
from rolecall.spec.lapses import Lapse

LATIN = "a language in Latin letters"
# A reply with fewer words than this may be a greeting or a name.
FEWEST_WORDS = 6
CLEAR_SHARE = 0.8
# With so many words and none of a known language, a message is in a language that is not listed.
UNLISTED_WORDS = 10

# Each script's letters, and about how many of them say as much as an English word.
_SCRIPTS = {
    "Chinese": (HAN, 1.6),
    LATIN: (r"a-zA-Z\u00c0-\u024f\u1e00-\u1eff", 4.5),
    "Japanese": (KANA, 3),
    "Korean": (r"\uac00-\ud7af", 2.5),
    "a language in Cyrillic": (r"\u0400-\u04ff", 5),
    "Greek": (r"\u0370-\u03ff", 5),
    "Hebrew": (r"\u0590-\u05ff", 4),
    "a language in Arabic script": (r"\u0600-\u06ff", 4),
    "a language in Devanagari": (r"\u0900-\u097f", 4),
    "Thai": (r"\u0e00-\u0e7f", 4),
}
_LETTERS = re.compile("|".join(f"([{letters}]+)" for letters, _ in _SCRIPTS.values()))
_SCRIPT_OF_GROUP = [(name, length) for name, (_, length) in _SCRIPTS.items()]
COMMON_WORDS = {
    name: frozenset(words.split())
    for name, words in {
        "English": "the and you that with this what have not are for your it of to is my how i but "
        "they she his would there from be about i'm don't it's can who why when",
        "Spanish": "el los las y pero muy qué cómo yo usted estoy es del una con por más hay soy "
        "también cuando puedo tengo aquí eso",
        "French": "le les et est je vous pas une des du dans pour avec c'est suis qui sur nous au "
        "très votre mon cette j'ai ce",
        "German": "der das und ich nicht ist ein eine zu mit sie auf für auch dem wir aber sind "
        "mir dir wie habe dich mich",
        "Portuguese": "não você uma é eu com muito os isso meu minha são também em um estou ao "
        "aqui tenho sou",
        "Italian": "che non di è sono per gli della questo io anche più molto ho sei mio cosa "
        "perché nel qui",
    }.items()
}
_NAMES = {
    name: re.compile(names)
    for name, names in {
        "English": "english|英[语文語]|inglés|anglais|englisch|inglês|inglese|английск|영어",
        "Chinese": "chinese|mandarin|cantonese|中文|汉语|漢語|普通话|中国語|chino|chinois",
        "Japanese": "japanese|日[语文]|日本語|japon|japanisch",
        "Korean": "korean|韩[语文]|韓国語",
        "Spanish": "spanish|español|西班牙[语文]|スペイン語",
        "French": "french|français|法[语文]|フランス語",
        "German": "german|deutsch|德[语文]|ドイツ語",
        "Portuguese": "portugu|葡萄牙[语文]",
        "Italian": "italian|意大利[语文]|イタリア語",
        "a language in Cyrillic": "russian|ukrainian|bulgarian|serbian|俄[语文]|ロシア語",
        "Greek": "greek|希腊[语文]",
        "Hebrew": "hebrew|yiddish|希伯来",
        "a language in Arabic script": "arabic|persian|farsi|urdu|阿拉伯[语文]",
        "a language in Devanagari": "hindi|marathi|nepali|sanskrit|印地语|梵[语文]",
        "Thai": r"\bthai\b|泰[语文]",
    }.items()
}
_ANY_NAME = re.compile("|".join(names.pattern for names in _NAMES.values()))
_INVITES = re.compile(
    r"translat|language|tongue|翻译|母语|外语|语言|家乡话|翻訳|訳して|言語|母国語"
)
_NOT_LATIN = re.compile(r"[\u0370-\u1dff\u3041-\ud7af]")
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|https?://\S+", re.DOTALL)


def language_of(text: str, words: set[str], fewest: int) -> str | None:
    """None if the text is too short or too mixed to tell."""
    if "```" in text or "://" in text:
        text = _NOT_PROSE.sub(" ", text)
        words = set(words_in(text))
    if not _NOT_LATIN.search(text):
        return _by_common_words(words) if len(words) >= fewest else None
    sizes = dict.fromkeys(_SCRIPTS, 0.0)
    for run in _LETTERS.finditer(text):
        name, letters_a_word = _SCRIPT_OF_GROUP[(run.lastindex or 1) - 1]
        sizes[name] += len(run[0]) / letters_a_word
    # Japanese is written with Chinese characters too.
    if sizes["Japanese"] > sizes["Chinese"] / 8:
        sizes["Japanese"] += sizes.pop("Chinese")
    name = max(sizes, key=sizes.__getitem__)
    if sizes[name] < max(fewest, CLEAR_SHARE * sum(sizes.values())):
        return None
    return _by_common_words(words) if name == LATIN else name


def _by_common_words(words: set[str], fewest: int = 3) -> str:
    (second, _), (most, name) = sorted(
        (len(common & words), name) for name, common in COMMON_WORDS.items()
    )[-2:]
    return name if most >= fewest and most >= 3 * second else LATIN


def _alike(one: str, other: str) -> bool:
    return one == other or (LATIN in (one, other) and {one, other} <= {LATIN, *COMMON_WORDS})


def languages_named(text: str) -> set[str]:
    text = folded(text)
    if not _ANY_NAME.search(text):
        return set()
    return {name for name, names in _NAMES.items() if names.search(text)}


class Languages:
    """The languages that one conversation has used or asked for so far."""

    def __init__(self, of_persona: str | None, named: set[str]) -> None:
        self._of_persona = of_persona
        self._named = set(named)
        self._unsearched: list[str] = []
        self._of_user: dict[str, None] = {}
        self._first_reply = True
        self._unclear = False

    @property
    def known(self) -> bool:
        return bool(self._of_user) or self._unclear

    def hear(self, question: str, words: set[str]) -> None:
        self._unsearched.append(question)
        if (language := language_of(question, words, fewest=2)) is None:
            return
        # "Go on" could be in any of them, so it allows them all, but only until a clearer message.
        self._unclear = False
        if language == LATIN:
            language = _by_common_words(words, fewest=1)
            self._unclear = language not in self._of_user
        if language != LATIN or len(words) >= UNLISTED_WORDS:
            self._of_user[language] = None

    def follow(self, question: str, reply: str, words: list[str]) -> None:
        """Only the first reply, or one that was invited to, can make another language allowed."""
        if self._first_reply or _INVITES.search(folded(question)):
            self.wrong_language(question, reply, set(words))

    def wrong_language(self, question: str, reply: str, words: set[str]) -> Lapse | None:
        language = language_of(reply, words, FEWEST_WORDS)
        if language is None or not self.known:
            return None
        first, self._first_reply = self._first_reply, False
        of_user = [*self._of_user, LATIN] if self._unclear else [*self._of_user]
        if any(_alike(language, used) for used in of_user):
            return None
        # A persona may keep to the language that it is written in, if it does so from the start.
        if _INVITES.search(folded(question)) or (
            first and _alike(language, self._of_persona or "")
        ):
            self._named.add(language)
        # The search is slow, and few replies get this far.
        while self._unsearched:
            self._named |= languages_named(self._unsearched.pop())
        if any(_alike(language, named) for named in self._named):
            return None
        reason = f"It is in {language}, and the user writes in {of_user[0]}."
        return Lapse("wrong_language", sentence_from(reply, 0, min(40, len(reply))), reason)
