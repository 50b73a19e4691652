"""The report's catalogue of messages: whole in both languages, and filled in safely."""

import re

import pytest
from markupsafe import Markup

from rolecall import InputError
from rolecall.base.resources import PACKAGE, SQL
from rolecall.reporting import catalogue
from rolecall.reporting.catalogue import ENGLISH, PLACEHOLDER, Messages
from rolecall.spec.lapses import KINDS
from rolecall.spec.logs import Omission

CHINESE = Messages("zh")


def message(key):
    name, _, rest = key.partition(".")
    return catalogue.section(name)[rest]


def test_every_message_has_both_languages_with_the_same_placeholders():
    for key in catalogue.all_keys():
        assert list(message(key)) == ["en", "zh"], key
        english, chinese = (
            {name for name, one, many in PLACEHOLDER.findall(text) if not (one or many)}
            for text in message(key).values()
        )
        assert english == chinese, key


def test_every_message_is_used_and_every_one_that_is_used_exists():
    files = [path for path in PACKAGE.glob("*/**/*") if path.suffix in (".py", ".html", ".js")]
    code = "\n".join(path.read_text("utf-8") for path in files)
    own = {key for key in catalogue.all_keys() if not key.startswith(("stored.", "gate."))}
    assert own - set(catalogue.keys_named_in(code)) == set()
    asked = set(re.findall(r"""\bt\(\s*["'](\w+\.\w+)["'][,)]""", code))
    assert asked - own == set()


def test_what_the_tables_say_in_english_has_its_chinese():
    folders = ("dialogue", "judges", "labels", "trading", "report")
    queries = [path.read_text("utf-8") for name in folders for path in (SQL / name).glob("*.sql")]
    code = re.sub(r"--.*", "", "\n".join(queries))
    texts = [text.replace("''", "'") for text in re.findall(r"'((?:[^']|'')*)'", code)]
    sentences = [text for text in texts if re.fullmatch(r"[A-Z][^{]* [^{]*\.", text)]
    assert len(sentences) > 25
    words = [*KINDS, *(word for omission in Omission for word in omission.value)]
    for text in (*sentences, *words):
        assert not re.search("[a-z]+ [a-z]+ [a-z]+", CHINESE.stored(text)), text
        assert CHINESE.stored(text) != text


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (
            ENGLISH("provenance.dialogue_form", language="en", rounds=1, judges=1200),
            "en, 1 round, 1,200 judges",
        ),
        (ENGLISH("page.range", low="{high}", high="<b>"), "{high} to <b>"),
        (ENGLISH("page.range", low=Markup("<i>1</i>"), high="<b>"), "<i>1</i> to &lt;b&gt;"),
        (CHINESE.joined([Markup("<i>好。</i>"), "", "<b>"]), "<i>好。</i>&lt;b&gt;"),
        (CHINESE.stored("Language style"), "语言风格"),
        (ENGLISH.stored("场景应用"), "Application"),
        (CHINESE.stored("The life of a spy"), "The life of a spy"),
        (
            CHINESE.stored(
                'Coverage of "m" in s is under min_coverage (95%): a 1 of 8, r 2 of 9 by j, '
                "b 3 of 8 and 2 more."
            ),
            (
                "m 在 s 中的覆盖率低于 min_coverage（95%）："
                "a 1 / 8，r 2 / 9（评审 j），b 3 / 8，另有 2 项。"
            ),
        ),
        (CHINESE.stored("A user's own. Title"), "A user's own. Title"),
        (
            CHINESE.stored("It needs 10 rated replies, and has 3. Add items."),
            "需要 10 条经人工评分的回复，目前只有 3 条。请增加题目。",
        ),
    ],
)
def test_values_go_into_messages_as_text(shown, expected):
    assert shown == expected


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="no report in 'fr'"):
        Messages("fr")
