"""Notices, their catalogues, and documents drawn as Markdown."""

import copy
import html
import pickle

import pytest

from rolecall.base.documents import Diff, Folded, Heading, Quote, Table
from rolecall.base.markdown import as_markdown
from rolecall.base.notices import (
    PLACEHOLDER,
    Notice,
    as_json,
    catalogue,
    from_json,
    sentences,
    worded,
)
from rolecall.base.resources import MESSAGES


def subjects(language):
    return sorted(path.stem for path in (MESSAGES / language).glob("*.toml"))


def values_in(message):
    return {name for name, _, one, many in PLACEHOLDER.findall(message) if not (one or many)}


@pytest.mark.parametrize("subject", subjects("zh"))
def test_a_translated_subject_has_every_code_with_the_same_values(subject):
    english, chinese = catalogue("en", subject), catalogue("zh", subject)
    assert {k: values_in(v) for k, v in chinese.items()} == {
        k: values_in(v) for k, v in english.items()
    }


@pytest.mark.parametrize("name", ["Dr. Chat v2", "Ivan, the Terrible", "recall", "{high}"])
def test_a_name_is_only_ever_a_value(name):
    notice = sentences(Notice("common.range", low=name, high=1200), None, "Own words.")
    assert notice == f"{name} to 1,200 Own words."
    assert worded(notice, "zh") == f"{name} 至 1,200Own words."


def test_lists_gaps_and_markup_are_worded():
    notice = Notice("common.range", low=["<a>", 0.25], high=None)
    assert worded(notice, "en", html.escape) == "&lt;a&gt;, 0.25 to -"
    assert worded(notice, "zh") == "<a>、0.25 至 -"


@pytest.mark.parametrize(
    "again",
    [lambda n: from_json(as_json(n)), lambda n: pickle.loads(pickle.dumps(n)), copy.deepcopy],
)
def test_a_notice_keeps_its_code_when_stored_or_copied(again):
    notice = again(sentences(Notice("common.range", low=1, high="b")))
    [inner] = notice.values["sentences"]
    assert (inner.code, inner.values) == ("common.range", {"low": 1, "high": "b"})


def test_text_stays_text_in_markdown():
    document = [
        Heading("# <b>", 1),
        Table(["a|b"], [[1200]]),
        Table(["empty"], []),
        Folded("More", [Quote("*x*\ny", "Odile"), Diff(["+```"])]),
    ]
    assert as_markdown(document) == (
        "## \\# &lt;b&gt;\n\n| a\\|b |\n|---|\n| 1,200 |\n\n<details><summary>More</summary>\n\n"
        "> Odile: \\*x\\* y\n\n``````diff\n+```\n``````\n\n</details>\n"
    )
