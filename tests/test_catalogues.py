"""Over all subjects, each code that is used exists, and each that exists is used."""

import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from rolecall.base.notices import catalogue, worded
from rolecall.base.resources import DATA, MESSAGES, PACKAGE, SQL
from rolecall.base.statuses import Status
from rolecall.reporting.wording import kind_name, title, word
from rolecall.spec.lapses import KINDS

ROOT = Path(__file__).parents[1]
SUBJECTS = sorted(path.stem for path in (MESSAGES / "en").glob("*.toml"))
CODES = {f"{subject}.{name}" for subject in SUBJECTS for name in catalogue("en", subject)}
SOURCE = "\n".join(
    re.sub(r"(?m)^--.*", "", path.read_text("utf-8"))
    for folder in (PACKAGE, SQL, ROOT / "flows", ROOT / "tasks")
    for path in folder.rglob("*")
    if path.suffix in (".py", ".sql", ".html", ".js")
)
# A code in quotes, or the start of one whose end is computed.
NAMED = re.findall(r"""["'`](\w+\.\w*)(?:(["'`] (?:~|\|\|)|\$?\{)|["'`])""", SOURCE)
WHOLE = {code for code, computed in NAMED if not computed}
STARTS = tuple(code for code, computed in NAMED if computed)


def test_every_code_is_used():
    """The sentences of past releases are found by their wording, and not by a code."""
    starts = (*STARTS, "released.")
    assert sorted(code for code in CODES - WHOLE if not code.startswith(starts)) == []


def test_every_code_that_is_used_exists():
    """A call names a code for certain. So does any text in quotes that starts with a subject."""
    called = re.findall(r"""\b(?:Notice|t|said)\(\s*["'](\w+\.\w+)["'][,)]""", SOURCE)
    chosen = re.findall(r"""["'](\w+\.\w+)["'] if .*? else ["'](\w+\.\w+)["']""", SOURCE)
    paired = {code for pair in chosen for code in pair if code.partition(".")[0] in SUBJECTS}
    assert len(called) > 300
    assert sorted({*called, *paired} - CODES) == []


def test_every_status_and_kind_has_its_words():
    assert all(word("status", status).code for status in Status if status != Status.OK)
    for kind in KINDS:
        assert {kind_name(kind).code, f"lapses.meaning_{kind}"} <= CODES


@pytest.mark.parametrize(
    "path", sorted((DATA / "suites").glob("*.yaml")), ids=lambda path: path.stem
)
def test_every_shipped_title_has_its_chinese(path):
    suite = YAML(typ="safe", pure=True).load(path)
    parts = {(f"dimension:{name}",): part for name, part in suite.get("dimensions", {}).items()}
    for name, task in suite.get("tasks", {}).items():
        parts[name,] = task
        parts |= {(name, key): part for key, part in task.get("criteria", {}).items()}
    for ids, part in parts.items():
        given = part.get("title", ids[-1])
        for stored in given.values() if isinstance(given, dict) else [given]:
            assert re.search("[一-鿿]", worded(title(stored, path.stem, *ids), "zh")), ids


@pytest.mark.parametrize("own", ["recall", "Character", "held", "Dr. Chat v2"])
def test_a_users_word_is_not_taken_for_ours(own):
    shown = [
        kind_name(own),
        title(own, "mine"),
        title(own, "character", "fidelity"),
        word("trader", own),
    ]
    assert [worded(each, "zh") for each in shown] == [own] * 4
