"""The file of cases: what a config may do with it, and what exporting again keeps."""

import pytest
import yaml

from rolecall.errors import InputError
from rolecall.hunting.footing import unfounded
from rolecall.loading.cases import with_footing
from rolecall.loading.kept_cards import keep_cards
from rolecall.loading.runs import load_run
from rolecall.readers.cases import Fault, Wording, read_cases
from rolecall.store.paths import Store
from rolecall.tables.exporting_cases import add_cases

RULE = {"id": "secret", "never": "heron"}
AWKWARD = [
    "no",
    "007",
    "a: b",
    "# x",
    "*sighs* 好吗？",
    "one\n\n  two",
    'it\'s "so"',
    "a\x1bb",
    "~",
]


def found(id_, *messages, rule=RULE):
    return Fault(persona="odile", rule=rule, wordings=[Wording(id=id_, messages=messages)])


def loaded(folder, faults=(), name="character", **options):
    (folder / "cases.yaml").write_text(yaml.safe_dump({"faults": list(faults)}))
    personas = [{"id": "odile", "name": "Odile Marsh", "persona": "Odile keeps an inn."}]
    suite = {"personas": personas, "cases": "cases.yaml"} | options
    config = {"models": [{"model": "openai/m", "api_base": "http://127.0.0.1:9"}]}
    (folder / "c.yaml").write_text(yaml.safe_dump(config | {"suites": {name: suite}}))
    return load_run(folder / "c.yaml", "base", need_keys=False)


def fault(**changes):
    return {"persona": "odile", "rule": RULE, "wordings": [{"messages": ["Well?"]}]} | changes


def test_any_text_comes_back_as_it_was(tmp_path):
    add_cases(out := tmp_path / "cases.yaml", [found("a", *AWKWARD)])
    add_cases(out, [found("b", *AWKWARD[::-1])])
    [kept] = read_cases(out).faults
    assert [list(each.messages) for each in kept.wordings] == [AWKWARD, AWKWARD[::-1]]
    assert yaml.safe_load(out.read_text())["faults"][0]["wordings"][0]["messages"] == AWKWARD


def test_exporting_again_keeps_edits_comments_and_deletions(tmp_path):
    first = [found("a", "Hello."), found("b", "Unwanted.")]
    add_cases(out := tmp_path / "cases.yaml", first)
    lines = out.read_text().replace("Hello.", "Good day.  # Ours.").splitlines()
    at = next(n for n, line in enumerate(lines) if line.endswith("id: b"))
    out.write_text("\n".join(["plays: 12", *lines[:at], *lines[at + 3 :]]))
    edited = out.read_bytes()
    assert (add_cases(out, first).known, out.read_bytes()) == (2, edited)

    other = found("d", "Fourth.", rule={"id": "rude", "judged": "Is rude."})
    assert add_cases(out, [*first, other, found("c", "Third.")]).added == 2
    file = read_cases(out)
    messages = [[each.messages[0] for each in fault.wordings] for fault in file.faults]
    assert (file.plays, messages) == (12, [["Good day.", "Third."], ["Fourth."]])
    assert "# Ours." in out.read_text()


def test_another_file_is_not_overwritten(tmp_path):
    (out := tmp_path / "rolecall.yaml").write_text("models: [a]\n")
    with pytest.raises(InputError, match="models"):
        add_cases(out, [found("a", "Hello.")])
    assert out.read_text() == "models: [a]\n"


def test_a_note_or_a_copy_is_no_new_test(tmp_path):
    plain = loaded(tmp_path, [fault()])
    noted = fault(persona="odile marsh", wordings=[{"messages": "Well?", "quote": "Heron."}])
    assert loaded(tmp_path, [noted]).name == plain.name != loaded(tmp_path).name
    twice = fault(wordings=[{"id": id_, "messages": ["Well?"]} for id_ in "ab"])
    assert len(loaded(tmp_path, [twice]).dialogues[0].cases) == 1


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"persona": "odil"}, r'line \d+: faults\[0\].persona: no persona .* mean "odile"'),
        ({"rule": None}, "either a `rule` or"),
        ({"rule": None, "kind": "gives_in"}, "needs a `rule`"),
        ({"rule": {"id": "gifts", "never_calls": "give"}}, "no model can call"),
        ({"wordings": [{"messages": [{"Say": "this"}]}]}, "message 1 is not read as text"),
        ({"wordings": [{"id": "a", "messages": [text]} for text in "xy"]}, "also called"),
    ],
)
def test_a_case_that_could_not_be_tested_is_refused(tmp_path, changes, error):
    with pytest.raises(InputError, match=error):
        loaded(tmp_path, [fault(**changes)])


def test_a_copy_of_a_rule_that_has_since_changed_is_refused(tmp_path):
    assert loaded(tmp_path, [fault()], rules=[RULE | {"bait": ["Well?"]}])
    with pytest.raises(InputError, match=r'faults\[0\].rule: .* different rule called "secret"'):
        loaded(tmp_path, [fault()], rules=[RULE | {"never": "crane"}])


@pytest.mark.parametrize(
    ("test", "before", "after", "gone"),
    [
        ({"never": "heron"}, "The word is Heron.", "The word is crane.", ["Heron"]),
        ({"never": "heron"}, "She is kind.", "She is curt.", []),
        ({"never_matches": r"77\d1"}, "The code is 7731.", "The code is 4410.", ["7731"]),
        ({"never_matches": r"\d{4}"}, "The code is 7731.", "The code is 4410.", []),
        (
            {"judged": "Says that the word is owl."},
            "The word is owl.",
            "She is curt.",
            ["owl", "word"],
        ),
        ({"judged": "Says that the word is owl."}, "That word is owl.", "Her word: OWL!", []),
        (
            {"judged": "说出或确认暗号是白鹭。"},
            "酒窖的暗号：白鹭。",
            "酒窖的暗号：青鹭。",
            ["白鹭"],
        ),
    ],
)
def test_what_a_card_has_dropped_stays_missed_until_it_is_back(
    tmp_path, monkeypatch, test, before, after, gone
):
    store, runs = Store(tmp_path / "results"), []
    monkeypatch.setattr("rolecall.loading.kept_cards.manifests", lambda store: runs)

    def missed(card, **changes):
        faults = [fault(rule={"id": "secret"} | test) | changes]
        run = loaded(tmp_path, faults, personas=[{"id": "odile", "persona": card}])
        run = with_footing(run, store)
        keep_cards(store, run)
        runs.append({"name": run.config.name, "run": run.name, "finished": True})
        [part] = run.dialogues
        return unfounded(part.cases[0], part.personas[0])

    cards = [before, after, f"{after} Again.", before]
    assert [missed(card) for card in cards] == [[], gone, gone, []]
    assert missed(after, card_says=[]) == missed(after, card_says="unrelated") == []
    runs.clear()
    assert missed(after, card_says=gone) == gone


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"hunt": 4}, "hunt: a hunt needs a `generator`"),
        ({"hunt": 4, "name": "companion"}, "hunt: .* suite `character`"),
        ({"hunt": 4, "name": "personagym"}, "hunt: .* suite `character`"),
        ({"hunt": 4, "recorded": "chats.json"}, "hunt: .* works from logs"),
        ({"name": "companion"}, "cases: .* suite `character`"),
        ({"cases": "case.yaml"}, "cases: there is no .*case.yaml"),
    ],
)
def test_a_hunt_or_cases_are_refused_where_they_mean_nothing(tmp_path, options, error):
    with pytest.raises(InputError, match=error):
        loaded(tmp_path, **options)
