import datetime
import io
import json
import zipfile

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall.errors import InputError
from rolecall.readers.formats import limits, values
from rolecall.readers.formats.table import SUFFIXES, Column, Row, read_table

COLUMNS = [
    Column("id", ("编号",)),
    Column("persona", ("persona", "description", "人设"), required=True),
]
PRICES = [
    Column("date", required=True),
    Column("close", ("adj close", "close", "price"), required=True),
]
NURSE, JUDGE = "José, a nurse", 'A "retired" judge'
CLEAN = 'id,persona\n1,"José, a nurse"\n2,"A ""retired"" judge"\n'
ENTRIES = [{"id": 1, "persona": NURSE}, {"id": 2, "persona": JUDGE}]
LINES = "".join(json.dumps(entry) + "\n" for entry in ENTRIES)
YAML = f"- id: 1\n  persona: {NURSE}\n- id: 2\n  persona: {JUDGE}\n"


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def rewritten(data, change):
    """The workbook with its first sheet's XML changed."""
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, change(part) if name.endswith("sheet1.xml") else part)
    return buffer.getvalue()


def parquet(table):
    buffer = io.BytesIO()
    pl.DataFrame(table).write_parquet(buffer, compression="uncompressed")
    return buffer.getvalue()


XLSX = workbook([["id", "persona"], [1, NURSE], [2, JUDGE]])
PARQUET = parquet(ENTRIES)


@pytest.fixture
def read(tmp_path):
    def read(name, content, columns=COLUMNS, bare="persona"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, columns, bare=bare)

    return read


FORMS = {
    "clean.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "cp1252.csv": CLEAN.encode("cp1252"),
    "chinese.CSV": CLEAN.replace("id,persona", "编号,人设").encode("gb18030"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "semicolon.csv": f"id;persona\n1;{NURSE}\n2;{JUDGE}",
    "sep.csv": f"sep=^\nid^persona\n1^{NURSE}\n2^{JUDGE}",
    "tabs.tsv": f"id\tpersona\n1\t{NURSE}\n2\t{JUDGE}\n",
    "excel.txt": f"id\tpersona\r\n1\t{NURSE}\r\n2\t{JUDGE}\r\n".encode("utf-16"),
    "title.csv": "Persona\nExported; 2025, by Ann\n\n" + CLEAN,
    "metadata.csv": "Description,Our cast\n" + CLEAN,
    "blanks.csv": "\n" + CLEAN.replace("\n", "\n,\n \n"),
    "trailing.csv": CLEAN.replace("\n", ",,\n"),
    "padded.csv": f' ＩＤ , Description \n 1 , "{NURSE}" \n2, {JUDGE}\n',
    "joined.csv": CLEAN.replace("\n2", "\nid,persona\n2"),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "nbsp.csv": CLEAN.replace(" ", "\xa0"),
    "list.json": json.dumps(ENTRIES),
    "wrapped.json": json.dumps({"personas": ENTRIES}),
    "metadata.json": json.dumps({"description": "Our cast", "cast": ENTRIES}),
    "columns.json": json.dumps({"id": [1, 2], "persona": [NURSE, JUDGE]}),
    "pandas.json": json.dumps({"id": {"0": 1, "1": 2}, "persona": {"0": NURSE, "1": JUDGE}}),
    "lines.json": LINES,
    "lines.jsonl": "\n" + LINES,
    "lines.ndjson": LINES,
    "list.jsonl": json.dumps(ENTRIES, indent=2),
    "list.yaml": YAML,
    "wrapped.yml": "personas:\n" + YAML,
    "clean.xlsx": XLSX,
    "workbook.csv": XLSX,
    "second.xlsx": workbook(
        [["Notes"]], [["Cast"], [], [None, "ID", "Persona"], [None, 1.0, NURSE], [None, 2, JUDGE]]
    ),
    "understated.xlsx": rewritten(XLSX, lambda xml: xml.replace(b"A1:B3", b"A1:A1")),
    "clean.parquet": PARQUET,
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_rows_of_the_clean_file(read, name):
    rows = read(name, FORMS[name])
    assert [(row.text("id"), row.text("persona")) for row in rows] == [("1", NURSE), ("2", JUDGE)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", f"{NURSE}\n\n{JUDGE}\n"),
        ("header.txt", f"Persona\n{NURSE}\n{JUDGE}\n"),
        ("unquoted.csv", f"persona\n{NURSE}\n,,\n{JUDGE}\n"),
        ("quoted.csv", f'persona\n"{NURSE}"\n"A ""retired"" judge"\n'),
        ("strings.json", json.dumps([NURSE, "", JUDGE])),
        ("wrapped.json", json.dumps({"personas": [NURSE, JUDGE]})),
        ("mixed.yaml", f"- {NURSE}\n- description: {JUDGE}\n"),
    ],
)
def test_one_column_keeps_its_text_whole(read, name, content):
    assert [row.text("persona") for row in read(name, content)] == [NURSE, JUDGE]


def test_a_last_row_that_looks_like_a_header_is_a_row(read):
    rows = read("p.csv", "persona\nA nurse\nDescription, none\n")
    assert [row.text("persona") for row in rows] == ["A nurse", "Description, none"]


def test_a_first_line_that_looks_like_a_header_is_a_persona(read):
    rows = read("p.txt", "Description, none\nA nurse, 34\n")
    assert [row.text("persona") for row in rows] == ["Description, none", "A nurse, 34"]


def test_a_cell_may_open_with_a_quoted_word(read):
    (row,) = read("p.tsv", 'id\tpersona\n1\t"Big Al" Jones\n')
    assert row.text("persona") == '"Big Al" Jones'


@pytest.mark.parametrize(
    ("name", "content", "places"),
    [
        ("p.csv", 'sep=,\nCast\nid,persona\n1,"a\n\nb"\n\n2,c\n', ["line 4", "line 8"]),
        ("p.txt", "a\n\nb", ["line 1", "line 3"]),
        ("p.jsonl", '"a"\n\n"b"', ["line 1", "line 3"]),
        ("p.json", '["a", null, "b"]', ["entry 1", "entry 3"]),
        ("p.xlsx", workbook([[], ["persona"], ["a"], [], ["b"]]), ["row 3", "row 5"]),
    ],
    ids=["csv", "txt", "jsonl", "json", "xlsx"],
)
def test_places(read, name, content, places):
    assert [row.place for row in read(name, content)] == [f"{name}, {place}" for place in places]


def test_the_earliest_alias_wins_and_the_rest_is_extra(read):
    (row,) = read("p.csv", "Date,Close,Adj_Close,Trade-Count\n2025-01-02,10,9,\n", PRICES)
    assert row.cells == {"date": "2025-01-02", "close": "9"}
    assert row.extra == {"close": "10", "trade count": None}


@pytest.mark.parametrize(
    "content",
    [
        "<TICKER>,<DATE>,<CLOSE>\nA,20250102,9.5\n",
        "Price,Close,High\nTicker,A,A\nDate,,\n2025-01-02,9.5,11\n",
    ],
)
def test_headers_of_price_exports(read, content):
    rows = read("p.csv", content, PRICES)
    assert values.dates(rows, "date") == [datetime.date(2025, 1, 2)]
    assert values.numbers(rows, "close") == [9.5]


def test_row_text():
    row = Row("p.csv, line 14", {"id": 7.0, "persona": None, "tags": ["a"]}, {})
    assert (row.text("id"), row.text("persona")) == ("7", "")
    with pytest.raises(InputError, match='line 14: column "tags" holds a list'):
        row.text("tags")
    with pytest.raises(InputError) as caught:
        row.require("persona")
    assert str(caught.value) == (
        'p.csv, line 14: no text in column "persona". Fill it in or delete the row.'
    )


def test_a_sheet_keeps_shown_zeros_and_ignores_errors_in_other_columns(read):
    book = openpyxl.Workbook()
    book.active.append(["id", "persona", "score"])
    book.active.append([1, "a_x000D_\nb", "#N/A"])
    book.active["A2"].number_format = "000000"
    (row,) = read("p.xlsx", saved(book))
    assert (row.cells, row.extra) == ({"id": "000001", "persona": "a\nb"}, {"score": None})


def test_parquet_types(read):
    table = {"id": pl.Series([1.1], dtype=pl.Float32), "persona": [b"a"], "tags": [["x", "y"]]}
    (row,) = read("p.parquet", parquet(table))
    assert (row.cells, row.extra) == ({"id": 1.1, "persona": "a"}, {"tags": ["x", "y"]})


REFUSED = {
    "long.csv": ("id,persona\n1,a, b\n", "line 2: 3 cells, but the header has 2"),
    "spill.csv": ("id,persona,\n1,a, b\n", "line 2: 3 cells, but the header has 2"),
    "short.csv": ("id,persona\n1,a\nb\n", "line 3: 1 cell, but the header has 2"),
    "open.csv": ('id,persona\n1,"a\n2,b\n', "line 2: a quote opens"),
    "swallow.csv": ('persona\n"a\n"b, c"\n', "line 2: a quote opens"),
    "twice.csv": ("persona,Persona \na,b\n", 'header "persona" appears twice'),
    "twice.json": ('[{"persona": "a", "Persona": "b"}]', 'entry 1: the header "persona"'),
    "absent.csv": ("id;bio\n1;a\n", 'line 1: no column "persona" among "id", "bio"'),
    "absent.xlsx": (workbook([["id", "bio"]]), 'row 1: no column "persona"'),
    "header.csv": ("id,persona\n", "no rows"),
    "empty.csv": ("", "no rows"),
    "empty.txt": (" \n", "no rows"),
    "empty.json": ("[]", "no rows"),
    "empty.yaml": ("# nothing\n", "no rows"),
    "scalar.json": ("7", "one value, not a table"),
    "number.json": ('["a", 7]', 'entry 2: "7" is not a mapping'),
    "metadata.json": ('{"description": "Our cast", "cast": ["a"]}', "not one list of entries"),
    "uneven.json": ('{"id": [1], "persona": ["a", "b"]}', "differ in length"),
    "error.xlsx": (workbook([["persona"], ["#REF!"]]), "row 2: .* shows the error #REF!"),
    "formula.xlsx": (workbook([["persona"], ["=B1"]]), "row 2: .* never calculated"),
    "text.xlsx": (CLEAN, "not a readable .xlsx"),
    "old.xlsx": (b"\xd0\xcf\x11\xe0", "old .xls workbook"),
    "cut.parquet": (PARQUET[:100], "not a readable Parquet"),
    "p.docx": ("a", "Save it as one of .csv"),
    "wide.csv": ("persona" + "".join(f",c{n}" for n in range(1000)), "more than 1,000 columns"),
    "tall.csv": ("persona\n" + "a\n" * 501_000, "more than 500,000 rows"),
    "tall.txt": ("a\n" * 500_001, "more than 500,000 lines"),
    "tall.parquet": (parquet({"persona": ["a"] * 500_001}), "more than 500,000 rows"),
    "bomb.xlsx": (rewritten(XLSX, lambda xml: xml + b" " * 10**7), "unpacks to far more"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_the_file_and_the_cause(read, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(name, content)


def test_too_many_cells():
    with pytest.raises(InputError, match="more than 10,000,000 cells"):
        limits.check_size("p.csv", 20_000, 501)


def test_a_long_cell(read):
    (row,) = read("p.csv", 'id,persona\n1,"' + "a,\n" * 100_000 + 'z"\n')
    assert len(row.text("persona")) == 300_001


def test_ten_thousand_rows(read):
    content = "id,persona\n" + "".join(f'{n},"A nurse, aged {n}"\n' for n in range(10_000))
    assert len(read("p.csv", content)) == 10_000


SEEDS = {
    ".csv": CLEAN.encode(),
    ".tsv": FORMS["tabs.tsv"].encode("utf-16"),
    ".txt": CLEAN.encode("gb18030"),
    ".xlsx": XLSX,
    ".json": FORMS["pandas.json"].encode(),
    ".jsonl": LINES.encode(),
    ".ndjson": LINES.encode(),
    ".yaml": YAML.encode(),
    ".yml": b'- &a {id: 1, persona: "\\ud83d"}\n- <<: *a\n  id: !!str 2\n',
    ".parquet": PARQUET,
}
SYNTAX = st.sampled_from([bytes([byte]) for byte in b'"\n,;\t[]{}:&*!-\\\x00\xff'])
EDITS = st.lists(
    st.tuples(st.integers(0, 10_000), st.integers(0, 3), SYNTAX | st.binary(max_size=3)),
    min_size=1,
    max_size=4,
)


def mutated(data, edits):
    for position, length, insert in edits:
        position %= len(data) + 1
        data = data[:position] + insert + data[position + length :]
    return data


def quick(examples):
    return settings(derandomize=True, max_examples=examples, deadline=None, database=None)


def ends_in_rows_or_an_input_error(read, suffix, data):
    try:
        rows = read("p" + suffix, data)
        assert rows
        for row in rows:
            row.text("persona").encode()
    except InputError as error:
        assert str(error).encode()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_arbitrary_and_mutated_bytes(read, suffix):
    @quick(40)
    @given(st.binary(max_size=100), EDITS)
    def check(data, edits):
        ends_in_rows_or_an_input_error(read, suffix, data)
        ends_in_rows_or_an_input_error(read, suffix, mutated(SEEDS[suffix], edits))

    check()


def test_mutated_sheet_xml(read):
    @quick(40)
    @given(EDITS)
    def check(edits):
        data = rewritten(XLSX, lambda xml: mutated(xml, edits))
        ends_in_rows_or_an_input_error(read, ".xlsx", data)

    check()
