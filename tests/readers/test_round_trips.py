"""What other libraries write, the readers give back. Nothing here may be refused."""

import csv
import datetime
import io
import json
from collections import Counter

import openpyxl
import polars as pl
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rolecall.readers.formats.documents import read_document
from rolecall.readers.formats.encoding import decoding
from rolecall.readers.logs import read_logs
from rolecall.readers.personas import read_personas
from rolecall.readers.prices import Spelling, read_prices
from rolecall.tables.exporting import as_yaml

ASCII = ["nurse", "a,b", "x; y", '"Al"', "it's", "no", "1:30", "# 3", "a: b", "a\nb", "[x]", "\\n"]
WESTERN, CHINESE = ["José", "“Größe”", "£5"], ["北京的退休教师", "你好，世界"]
WORDS = dict.fromkeys(["utf-8", "utf-8-sig", "utf-16"], (*WESTERN, *CHINESE, "α÷β", "😀"))
WORDS |= {"cp1252": WESTERN, "gb18030": CHINESE, "shift_jis": ["東京の先生です"]}

seeded = settings(
    derandomize=True,
    max_examples=15,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def sentences(encoding):
    words = st.sampled_from([*ASCII, *WORDS[encoding]])
    return st.lists(words, min_size=1, max_size=5).map(" ".join)


def delimited(rows, delimiter):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return stream.getvalue()


TEXT_FORMS = {
    "commas.csv": lambda rows: delimited(rows, ","),
    "semicolons.csv": lambda rows: delimited(rows, ";"),
    "tabs.txt": lambda rows: delimited(rows, "\t"),
    "list.json": lambda rows: json.dumps(rows, ensure_ascii=False, indent=1),
    "lines.jsonl": lambda rows: "\n".join(json.dumps(row, ensure_ascii=False) for row in rows),
    "list.yaml": lambda rows: yaml.safe_dump(rows, allow_unicode=True, width=30),
}


def save(path, rows, encoding):
    if path.suffix == ".parquet":
        pl.DataFrame(rows).write_parquet(path)
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for cells in [rows[0], *(row.values() for row in rows)]:
            book.active.append(list(cells))
        book.save(path)
    else:
        path.write_bytes(TEXT_FORMS[path.name](rows).encode(encoding))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [(name, encoding) for name in TEXT_FORMS for encoding in WORDS]
    + [("book.xlsx", "utf-8"), ("table.parquet", "utf-8")],
)
@seeded
@given(data=st.data())
def test_personas(tmp_path, name, encoding, data):
    texts = data.draw(st.lists(sentences(encoding), min_size=1, max_size=4, unique=True))
    rows = [{"id": f"{number:06}", "persona": text} for number, text in enumerate(texts)]
    save(tmp_path / name, rows, encoding)
    with decoding("cp1251" if encoding.startswith("utf") else encoding, None):
        personas = read_personas(name, tmp_path, "personas")
    assert [{"id": persona.id, "persona": persona.text} for persona in personas] == rows


@pytest.mark.parametrize("encoding", WORDS)
@seeded
@given(data=st.data())
def test_logs(tmp_path, encoding, data):
    turns = data.draw(st.lists(st.tuples(*[sentences(encoding)] * 2), min_size=1, max_size=3))
    messages = [
        {"role": role, "content": text}
        for turn in turns
        for role, text in zip(["user", "assistant"], turn, strict=True)
    ]
    for name in ("list.json", "lines.jsonl"):
        save(tmp_path / name, [{"messages": messages}] * 2, encoding)
        with decoding(encoding, None):
            assert [list(log.turns) for log in read_logs([tmp_path / name], Counter())] == [
                turns
            ] * 2


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%d-%b-%y", "%A, %B %d, %Y", "%Y年%m月%d日"]
)
@seeded
@given(
    name=st.sampled_from([*TEXT_FORMS, "book.xlsx", "table.parquet"]),
    cents=st.dictionaries(
        st.dates(datetime.date(1970, 1, 1), datetime.date(2060, 1, 1)),
        st.integers(1, 10**8),
        min_size=1,
        max_size=4,
    ),
    marks=st.sampled_from([",.", ".,", " ,"]),
)
def test_prices(tmp_path, form, name, cents, marks):
    marked = str.maketrans(",.", marks)
    rows = [
        {"date": date.strftime(form), "close": f"{amount / 100:,.2f}".translate(marked)}
        for date, amount in cents.items()
    ]
    save(tmp_path / name, rows, "utf-8")
    (market,) = read_prices(tmp_path / name, Spelling())
    assert {day.date: round(day.close * 100) for day in market.days} == cents


@settings(seeded, max_examples=200)
@given(
    st.lists(st.sampled_from([*ASCII, *" \n\t\r\x85\u2028\ufeff-007😀磨", "null", "1e3"])).map(
        "".join
    )
    | st.text(st.characters(codec="utf-8", exclude_characters="\0"))
)
def test_exported_items(tmp_path, text):
    item = {"id": "000001", "question": text, "reference": text}
    (tmp_path / "items.yaml").write_text("\n".join([as_yaml(item)] * 2), "utf-8")
    assert read_document(tmp_path / "items.yaml") == [item, item]
    assert yaml.safe_load(as_yaml(item)) == [item]
