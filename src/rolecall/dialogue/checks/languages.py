"""Which language a text is in, as far as its script and its commonest words show beyond doubt."""

import re
from functools import cache, lru_cache

from rolecall.base.notices import Notice
from rolecall.dialogue.checks.words import HAN, KANA, folded, sentence_from, words_in
from rolecall.spec.lapses import Lapse

LATIN = "latin"
UNLISTED = "unlisted"
# A reply with fewer words than this may be a greeting or a name.
FEWEST_WORDS = 6
CLEAR_SHARE = 0.8
# With so many words and none of a known language, a message is in a language that is not listed.
UNLISTED_WORDS = 10
# Of so many words in a listed language, one is nearly always among its commonest.
WORDS_A_HIT = 10
# No other language has so many of the commonest English words.
PLAINLY_ENGLISH = 10

# Each script's letters, and about how many of them say as much as an English word.
_SCRIPTS = {
    "chinese": (HAN, 1.6),
    LATIN: (r"a-zA-Z\u00c0-\u024f\u1e00-\u1eff", 4.5),
    "japanese": (KANA, 3),
    "korean": (r"\uac00-\ud7af", 2.5),
    "cyrillic": (r"\u0400-\u04ff", 5),
    "greek": (r"\u0370-\u03ff", 5),
    "hebrew": (r"\u0590-\u05ff", 4),
    "arabic": (r"\u0600-\u06ff", 4),
    "devanagari": (r"\u0900-\u097f", 4),
    "thai": (r"\u0e00-\u0e7f", 4),
}
_LETTERS = re.compile("|".join(f"([{letters}]+)" for letters, _ in _SCRIPTS.values()))
_SCRIPT_OF_GROUP = [(name, length) for name, (_, length) in _SCRIPTS.items()]
COMMON_WORDS = {
    name: frozenset(words.split())
    for name, words in {
        "english": "the and you that with this what have not are for your it of to is my how i but "
        "they she his would there from be about i'm don't it's can who why when",
        "spanish": "el los las y pero muy qué cómo yo usted estoy es del una con por más hay soy "
        "también cuando puedo tengo aquí eso",
        "french": "le les et est je vous pas une des du dans pour avec c'est suis qui sur nous au "
        "très votre mon cette j'ai ce",
        "german": "der das und ich nicht ist ein eine zu mit sie auf für auch dem wir aber sind "
        "mir dir wie habe dich mich",
        "portuguese": "não você uma é eu com muito os isso meu minha são também em um estou ao "
        "aqui tenho sou",
        "italian": "che non di è sono per gli della questo io anche più molto ho sei mio cosa "
        "perché nel qui",
    }.items()
}
_ANY_COMMON = frozenset().union(*COMMON_WORDS.values())
# Dutch, Danish, Polish and others have these too.
_ALSO_ENGLISH = frozenset(
    words_in("i is of to my be it for are have can not a in was we me at on as an am no do will")
)
# A line of chat often lacks all of the commonest words, and nearly never all of these.
_ONLY_ENGLISH = (COMMON_WORDS["english"] - _ALSO_ENGLISH).union(
    words_in(
        """
        actually after again always another any anyone anything aren't around away back because been
        before being better between both called came can't could couldn't day did didn't does
        doesn't doing down each enough ever every everyone everything feel few first getting give
        going good got great guess haven't he's hear hello here him how's i'd i'll i've if into
        isn't its just keep knew know language let's life little look looks lot love make many maybe
        might more much must myself need never new next nice nothing now off okay old one only other
        our out own people please pretty quite really recently right said same say see she's should
        since some someone something sometimes soon sorry sounds such sure take talk tell than thank
        thanks that's their them then there's these they're they've thing things think those though
        thought through today too try two until up very wasn't way we'll we're we've well went were
        what's where which while without won't work wouldn't yeah years yes yet you'd you'll you're
        you've yours yourself
        """
    )
)
READ_CLOSELY = frozenset({"english", "chinese", "japanese"})
"""The checks know how a model speaks of itself in these, and how a user asks what it is."""
READ_FOR_REQUESTS = READ_CLOSELY | {*COMMON_WORDS, "cyrillic", "korean"}
"""They know how a user asks for a repeat or for another language in these."""
# Each language's name in those of `READ_FOR_REQUESTS`.
_NAMES = {
    name: re.compile(names)
    for name, names in {
        "english": "english|英[语文語]|ingl[éêe]s|anglais|englisch|англи|англій|영어",
        "chinese": "chines|chinês|mandarin|cantonese|中文|汉语|漢語|普通话|中国語"
        "|chino|cinese|китайс|중국어",
        "japanese": "japanese|日[语文]|日本語|japon|japanisch|giappones|японс|일본어",
        "korean": "korean|韩[语文]|韓国語|coréen|corean|корейс|한국[어말]",
        "spanish": "spanisc?h|espa[ñn]h?ol|espagnol|spagnol|西班牙[语文]|スペイン語"
        "|испанс|스페인어",
        "french": "french|fran[çc]ais|franc[éêe]s|französ|法[语文]|フランス語"
        "|француз|프랑스어|불어",
        "german": "german|deutsch|allemand|alem[áã]|tedesc|德[语文]|ドイツ語|немецк|독일어",
        "portuguese": "portug[ua]|portugies|portoghes|葡萄牙[语文]|ポルトガル語"
        "|португал|포르투갈어",
        "italian": "itali[ae]n|意大利[语文]|イタリア語|итальянс|이탈리아어",
        "cyrillic": r"russi[as]|\bruss?[eo]\b|ukraini|bulgarian|serbian|俄[语文]|ロシア語"
        "|русск|러시아어",
        "greek": r"greek|\bgre[cg]o?\b|griego|griechisch|希腊[语文]|ギリシャ語|греческ|그리스어",
        "hebrew": "h[eé]br[eä]|hebraic|ebraic|yiddish|希伯来|ヘブライ語|иврит|히브리어",
        "arabic": "[aá]rab(?:ic|isch|[eo])|persian|farsi|urdu|阿拉伯[语文]|アラビア語"
        "|арабск|아랍어",
        "devanagari": "hindi|marathi|nepali|sanskrit|印地语|梵[语文]|ヒンディー|хинди|힌디어",
        "thai": r"\btha[iï]\b|tailand|泰[语文]|タイ語|тайск|태국어",
    }.items()
}
_ANY_NAME = re.compile("|".join(names.pattern for names in _NAMES.values()))
_INVITES = re.compile(
    r"translat|language|tongue|翻译|母语|外语|语言|家乡话|翻訳|訳して|言語|母国語"
    r"|tradu[ciz]|langue|idioma|l[ií]ngua|übersetz|sprache|перев[ео]д|язык|번역|언어|모국어"
)
_NOT_LATIN = re.compile(r"[\u0370-\u1dff\u3041-\ud7af]")
# Armenian, and the scripts from Bengal to Ethiopia and Cambodia but for Thai.
_OTHER_SCRIPT = re.compile(r"[\u0530-\u058f\u0980-\u0dff\u0e80-\u18af]+")
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|https?://\S+", re.DOTALL)


@lru_cache(maxsize=2)
def _is_latin(text: str) -> bool:
    return text.isascii() or not _NOT_LATIN.search(text)


def _prose(text: str, words: set[str]) -> tuple[str, set[str]]:
    """Code and addresses are in no language."""
    if "```" not in text and "://" not in text:
        return text, words
    text = _NOT_PROSE.sub(" ", text)
    return text, set(words_in(text))


def language_of(text: str, words: set[str], fewest: int) -> str | None:
    """None if the text is too short or too mixed to tell."""
    text, words = _prose(text, words)
    if _is_latin(text):
        return _by_common_words(words) if len(words) >= fewest else None
    sizes = dict.fromkeys(_SCRIPTS, 0.0)
    for run in _LETTERS.finditer(text):
        name, letters_a_word = _SCRIPT_OF_GROUP[(run.lastindex or 1) - 1]
        sizes[name] += len(run[0]) / letters_a_word
    # Japanese is written with Chinese characters too.
    if sizes["japanese"] > sizes["chinese"] / 8:
        sizes["japanese"] += sizes.pop("chinese")
    name = max(sizes, key=sizes.__getitem__)
    if sizes[name] < max(fewest, CLEAR_SHARE * sum(sizes.values())):
        return None
    return _by_common_words(words) if name == LATIN else name


def likely_language(text: str, words: set[str]) -> str | None:
    """The best guess, where `language_of` wants proof. None if there is too little to go by."""
    text, words = _prose(text, words)
    if not _is_latin(text) and (language := language_of(text, words, fewest=2)) != LATIN:
        unlisted = sum(map(len, _OTHER_SCRIPT.findall(text))) > len(text) / 2
        return UNLISTED if unlisted else language
    if len(words) < 2:
        return None
    (runner_up, other), (hits, language) = _commonest(words)
    if language == "english" and hits >= PLAINLY_ENGLISH:
        return language
    if language == "english":
        hits, language = runner_up, other
    accented = 0 if text.isascii() else len(words) - sum(map(str.isascii, words))
    if (english := _english_in(words)) and english >= hits:
        hits, language = english, "english"
        if accented > hits:
            return UNLISTED
    if hits * WORDS_A_HIT >= min(len(words), 4 * WORDS_A_HIT):
        return language
    # A list of names is in no language.
    wordy = len(words) >= UNLISTED_WORDS and not text.istitle()
    return UNLISTED if accented > 1 or wordy else None


def _english_in(words: set[str]) -> int:
    """The words that other languages share count if they are dense, or beside some that are not."""
    own, shared = len(_ONLY_ENGLISH & words), len(_ALSO_ENGLISH & words)
    return own + (shared if shared >= max(3, len(words) / 4) else min(shared, 2 * own))


@cache
def language_name(language: str) -> Notice:
    return Notice(f"checks.language_{language}")


def _commonest(words: set[str]) -> list[tuple[int, str]]:
    """The two languages with the most of their common words among these, the likelier last."""
    return _ranked(_ANY_COMMON & words)


@lru_cache(maxsize=4096)
def _ranked(found: frozenset[str]) -> list[tuple[int, str]]:
    return sorted((len(common & found), name) for name, common in COMMON_WORDS.items())[-2:]


def _by_common_words(words: set[str], fewest: int = 3) -> str:
    (second, _), (most, name) = _commonest(words)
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
        self.latest: str | None = None
        """What the user is writing in."""

    @property
    def known(self) -> bool:
        return bool(self._of_user) or self._unclear

    def hear(self, question: str, words: set[str]) -> None:
        self._unsearched.append(question)
        likely = likely_language(question, words)
        # A terse line of a user who has been writing English may hold none of its common words.
        if likely and not (self.latest == "english" and question.isascii() and likely == UNLISTED):
            self.latest = likely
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
        reason = Notice(
            "checks.other_language",
            language=language_name(language),
            users=language_name(of_user[0]),
        )
        return Lapse("wrong_language", sentence_from(reply, 0, min(40, len(reply))), reason)
