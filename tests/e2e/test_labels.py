"""`rolecall labels`, out and back. Every rating here is scripted."""

import csv
import re
import subprocess
import sys
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import duckdb
import polars as pl
import pytest
from openpyxl import load_workbook
from scipy import stats

import rolecall
from rolecall.readers.labels import read_labels
from scripted import error, mark, planted, verdict

# By question: the planted score of each model's reply. Both models give one reply to q0.
SCORES = {"model-a": [1, 2, 2, 4, 5, 5], "model-b": [1, 1, 3, 3, 4, 2]}
JUDGED = [1, 2, 2, 4, 5, 5, 1, 3, 3, 4, 2]
ANN = [2, 1, 3, 4, 4, 5, 1, 2, 4, 4, 3]
REPLIES = [f"a{n}" for n in range(6)] + [f"b{n}" for n in range(1, 6)]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def table(*rows, header="id,score"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


@pytest.fixture
def ids(project, provider):
    """A run of two models and one judge, and the exported id of each of `REPLIES`."""

    def answer(request):
        number = int(request.last[-1])
        name = f"{request.model[-1] if number else 'a'}{number}"
        return f"[score={SCORES[request.model][number]}] {name}"

    provider.on("responses", answer)
    project.ask(*(f"q{number}" for number in range(6)))
    project.run(models=[provider.entry(name) for name in SCORES])
    project.cli("labels", "export", "--out", "blank.csv")
    rows = read_csv(project.folder / "blank.csv")
    assert len(rows) == len(REPLIES)
    by_reply = {row["reply"][-2:]: row["id"] for row in rows}
    return [by_reply[name] for name in REPLIES]


@pytest.mark.database
def test_ratings_come_back_and_stay_when_the_judge_changes(project, provider, ids):
    project.cli("labels", "export")
    book = load_workbook(project.folder / "labels.xlsx")
    for row in book["Ratings"].iter_rows(min_row=2):
        row[9].value = ANN[ids.index(row[0].value)]
    book["Ratings"]["K2"] = "Ann"
    book.save(project.folder / "rated.xlsx")
    rows = [(ids[0], "４分", "好", "行动"), (ids[1], "2.0", "", ""), (ids[2], "", "", "")]
    (project.folder / "小李.csv").write_bytes(
        table(*rows, header="编号,评分,备注,评分标准").encode("gb18030")
    )

    out = project.cli("labels", "import", "rated.xlsx", "小李.csv").stdout
    assert "Ann: 11 added, 0 changed" in out
    assert "小李: 2 added, 0 changed" in out
    assert project.rows("select score, note from labels where rater = '小李' order by 1") == [
        (2, None),
        (4, "好"),
    ]
    rated = [3, 1.5, *ANN[2:]]

    def expected(judged):
        errors = sum(abs(a - b) for a, b in zip(judged, rated, strict=True))
        correlations = stats.spearmanr(judged, rated)[0], stats.kendalltau(judged, rated)[0]
        return pytest.approx((11, *correlations, errors / 11))

    overall = "select n, spearman, tau_b, mae from label_agreement where task is null and "
    overall += "model is null order by judge"
    assert project.rows(overall) == [expected(JUDGED)] * 2
    assert project.rows("select distinct n from label_agreement where model is not null") == [(6,)]
    # The raters gave (2, 4) and (1, 2). Mid-ranks 1, 2.5 and 4 make alpha 1 - 3 * 4.5 / 18.
    assert project.value("select distinct alpha from rater_agreement") == pytest.approx(0.25)
    spearman = stats.spearmanr(JUDGED, rated)[0]
    assert re.search(rf"judge +All +All +11 +{spearman:.2f} .* 0\.25", out)
    assert project.rows("from judge_agreement") == []
    with duckdb.connect(project.store / "rolecall.duckdb", read_only=True) as database:
        assert database.sql("select count(*) from labels").fetchall() == [(13,)]

    first = project.value("select run from runs")
    provider.on("judgments", lambda r: verdict(r, 6 - planted(r)) if r.model == "wry" else None)
    project.run(judges=[provider.entry("judge"), provider.entry("wry")])
    fair, wry, panel = project.rows(overall)
    assert (fair, wry) == (expected(JUDGED), expected([6 - score for score in JUDGED]))
    assert panel[:3] == (11, None, None)
    assert project.value("select n from judge_agreement where task is null") == 11

    project.write("again.csv", table((ids[0], 5), (ids[1], 1)))
    done = rolecall.labels.import_("again.csv", rater="ann", run=first)
    tally = done.raters["Ann"]
    assert (tally.added, tally.changed, tally.unchanged, done.run) == (0, 1, 1, first)
    rated[0] = 4.5
    assert project.rows(overall)[0] == project.rows(overall, "--run", first)[0] == expected(JUDGED)
    assert project.value("select count(*) from labels") == 13
    kept = pl.read_parquet(project.store / "labels.parquet")
    assert kept.drop_nulls("replaced").select("rater", "score").rows() == [("Ann", 2)]

    # Signed at last, the same two ratings are a third rater's, until the first are withdrawn.
    project.write("小李.csv", table((ids[0], 4, "Li"), (ids[1], 2, ""), header="id,score,rater"))
    assert "rolecall labels withdraw '小李'" in project.cli("labels", "import", "小李.csv").stderr
    assert "withdraw" not in project.cli("labels", "import", "小李.csv").stderr
    ratings = "select distinct ratings from rater_agreement"
    assert project.value(ratings) == 6
    assert "It has: Ann, Li, 小李." in project.cli("labels", "withdraw", "bo", status=2).stderr
    assert "小李: 2 withdrawn" in project.cli("labels", "withdraw", "小李").stdout
    assert project.value(ratings) == project.value(ratings, "--run", first) == 4
    assert project.rows(overall)[0] == expected(JUDGED)

    assert [rolecall.labels.withdraw(name).labels for name in ("ANN", "li", "li")] == [11, 2, 0]
    assert project.rows(overall) == []
    with duckdb.connect(project.store / "rolecall.duckdb", read_only=True) as database:
        assert database.sql("select count(*) from labels").fetchall() == [(0,)]
    assert pl.read_parquet(project.store / "labels.parquet").height == 13 + 1 + 2


def test_a_bad_file_imports_nothing_and_imports_at_once_lose_nothing(project, ids):
    assert project.rows("from label_agreement") == project.rows("from labels") == []
    project.write("good.csv", table((ids[0], 3)))
    project.write("bad.csv", table((ids[1], 3), ("r0-nothing", 3)))
    told = project.cli("labels", "import", "good.csv", "bad.csv", status=2).stderr
    assert re.search('bad.csv, line 3: no run .* "r0-nothing"', told)
    assert not (project.store / "labels.parquet").exists()

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: rolecall.labels.import_("good.csv", rater=name), "abc"))
    assert project.rows("select rater from labels") == [("a",), ("b",), ("c",)]

    (project.store / "labels.parquet").write_text("torn")
    assert "is damaged" in project.cli("labels", "import", "good.csv", status=2).stderr
    assert (project.store / "labels.parquet").read_text() == "torn"

    project.write("mine.xlsx", "ratings")
    for option, value, cause in [
        ("--out", "mine.xlsx", "exists"),
        ("--out", "labels.pdf", "neither .xlsx nor .csv"),
        ("--size", 0, "1 or more"),
    ]:
        assert cause in project.cli("labels", "export", option, value, status=2).stderr
    assert (project.folder / "mine.xlsx").read_text() == "ratings"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        *(
            (table(("x", 3), ("y", score)), "line 3: the score .* not a whole number")
            for score in (0, 6, 3.5, "good", "true", "4/5", '"1,000"', -1)
        ),
        (table(("x", 3), ("x", 4)), r"line 3: .* gives 4 here and 3 .*line 2"),
        (table(("", 3)), 'line 2: no text in column "id"'),
        (table(("x", "")), "no row has a score"),
        (table(("x", 3, 4), header="id,score,score 2"), 'line 2: the column "score 2"'),
        (
            table(("x", 3, "a"), ("x", 4, "b"), ("y", 2, ""), header="id,score,rater"),
            "line 4: no rater is named",
        ),
    ],
)
def test_what_cannot_be_a_label_is_refused_with_its_place(tmp_path, content, message):
    (tmp_path / "ann.csv").write_text(content)
    with pytest.raises(rolecall.InputError, match=f"ann.csv.*{message}"):
        read_labels([tmp_path / "ann.csv"], None)


def test_the_rater_column_outranks_the_option(tmp_path):
    path = tmp_path / "file.csv"
    path.write_text(table(("x", 3, "a"), ("x", 3, "A"), ("x", 4, ""), header="id,score,rater"))
    labels, _ = read_labels([path], "b")
    assert [(label.rater, label.score) for label in labels] == [("a", 3), ("b", 4)]


def test_the_sample_is_blind_balanced_and_shows_what_the_judge_saw(project, provider):
    def answer(request):
        number = int(mark(request.model + request.text), 16)
        return f"[score={number % 5 + 1}] 回答{number}"

    provider.on("responses", answer)
    project.run(
        models=[provider.entry(name) for name in SCORES],
        judges=[provider.entry("judge-a")],
        suites={"superclue_role": {"language": "zh", "tasks": ["dialogue", "knowledge"]}},
    )
    for name, seed in [("one.csv", 1), ("same.csv", 1), ("other.csv", 2), ("one.xlsx", 1)]:
        project.cli("labels", "export", "--out", name, "--size", 14, "--seed", seed)
    one, same, other = (
        (project.folder / f"{n}.csv").read_bytes() for n in ("one", "same", "other")
    )
    assert one == same != other
    assert one.startswith(b"\xef\xbb\xbfid,")
    with zipfile.ZipFile(project.folder / "one.xlsx") as parts:
        packed = b"".join(map(parts.read, parts.namelist()))
    assert not re.search(rb"model-[ab]|judge-a|It earns", one + packed)

    rows = read_csv(project.folder / "one.csv")
    source = {r["text"]: r for r in project.query("select text, model, task, round from responses")}
    chosen = [source[text] for text in dict.fromkeys(row["reply"] for row in rows)]
    assert sorted(Counter((r["model"], r["task"]) for r in chosen).values()) == [3, 3, 4, 4]
    assert set(Counter(r["model"] for r in chosen).values()) == {7}
    assert len({(r["model"], r["task"]) for r in chosen[:4]}) > 1
    assert {r["round"] for r in chosen} == {1, 2}
    prompts = {request.graded: request.text for request in reversed(provider.sent("judgments"))}
    for row in rows:
        earlier = [turn for turn in re.split("\n*用户：|\n*角色：", row["conversation"]) if turn]
        assert len(earlier) == 2 * (source[row["reply"]]["round"] - 1)
        shown = [row[name] for name in ("persona", "scene", "question", "reference")]
        shown += [line[3:] for line in row["levels"].split("\n")]
        assert re.findall("(?m)^(.): ", row["levels"]) == list("12345")
        assert all(text and text in prompts[row["reply"]] for text in shown + earlier)
        assert row["score"] == row["rater"] == row["note"] == ""

    # A reply with a criterion left out is kept, but not compared.
    whole, partial = (
        [row["id"] for row in rows if row["reply"] == chosen[n]["text"]] for n in (0, 1)
    )
    assert len(partial) > 1
    scores = {id_: 5 if index else 2 for index, id_ in enumerate(whole)} | {partial[0]: 1}
    project.write("part.csv", table(*scores.items()))
    project.cli("labels", "import", "part.csv")
    assert project.value("select count(*) from labels") == len(whole) + 1
    assert project.rows("select distinct rater_score from label_pairs") == [
        pytest.approx((5 - 3 / len(whole),))
    ]


def test_any_reply_stays_text_in_a_spreadsheet(project, provider):
    texts = ["=1+1", "+1", "-1", "@A1", "#N/A", "bell\a\uffff", "start" + "😀" * 20_000 + "end"]
    answers = [*texts, error(400, "No")]
    provider.on("responses", lambda request: answers[int(request.last[-1])])
    project.ask(*(f"q{number}" for number in range(len(answers))))
    project.run(min_coverage=0.5)
    assert "left out: 1" in project.cli("labels", "export").stderr
    project.cli("labels", "export", "--out", "labels.csv")

    sheet = load_workbook(project.folder / "labels.xlsx")["Ratings"]
    *short, long = sorted(sheet["G"][1:], key=lambda cell: len(cell.value))
    assert {cell.value for cell in short} == {*texts[:5], "bell\\x07\ufffd"}
    assert {cell.data_type for cell in short} == {"s"}
    assert re.fullmatch("start😀+\n.*left out.*\n😀+end", long.value)
    assert len(long.value.encode("utf-16-le")) <= 2 * 32_767
    [rule] = sheet.data_validations.dataValidation
    assert (sheet.freeze_panes, sheet["J1"].value, str(rule.sqref)) == ("A2", "score", "J2:J8")
    replies = {row["reply"] for row in read_csv(project.folder / "labels.csv")}
    assert replies > {"'=1+1", "'+1", "'-1", "'@A1"}


def test_the_verbs_are_there_before_any_library_is_loaded():
    script = """
import sys, rolecall
assert rolecall.labels.export and rolecall.labels.import_ and rolecall.labels.withdraw
import rolecall.cli.commands
assert not {"duckdb", "numpy", "openpyxl", "polars", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
