from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall.errors import InputError
from rolecall.readers.formats.table import Row
from rolecall.readers.formats.values import dates, numbers


def column(*cells):
    return [Row(f"p.csv, line {line}", {"x": cell}, {}) for line, cell in enumerate(cells, 2)]


@pytest.mark.parametrize(
    "cell",
    [
        *("1234.5", "1234,5", "1,234.50", "1.234,50", "1 234,5", "1\u202f234,5", "1'234.5"),
        *("$1,234.50", "1.234,50 €", "US$ 1234.5", "CHF 1’234.50", "￥１，２３４．５", "1234.5元"),
        *("1.2345e3", "+1234.5", 1234.5, Decimal("1234.50")),
    ],
)
def test_spellings_of_a_number(cell):
    assert numbers(column(cell, None), "x") == [1234.5, None]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "2.5"], [1234, 2.5]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234", "0.125"], [1.234, 0.125]),
        (["1,23,456.5"], [123456.5]),
        (["-$5", "$-5", "(5)", "−5", "5-", "5,-"], [-5, -5, -5, -5, -5, 5]),
    ],
)
def test_one_cell_settles_the_numbers(cells, expected):
    assert numbers(column(*cells), "x") == expected


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)]
)
def test_ambiguous_numbers_need_the_setting(cell, point, comma):
    rows = column("7", cell)
    with pytest.raises(InputError, match=r"line 3: .*`decimal: point` or `decimal: comma`"):
        numbers(rows, "x")
    assert numbers(rows, "x", decimal="point") == [7, point]
    assert numbers(rows, "x", decimal="comma") == [7, comma]


@pytest.mark.parametrize(
    "cell",
    ["NaN", "inf", "1e999", float("nan"), 10**400, True, "n/a", "5%", "10²", "1,2,3", "5k", [1]],
    ids=lambda cell: str(cell)[:8],
)
def test_what_is_not_a_number(cell):
    with pytest.raises(InputError, match=r'line 3: .* in column "x" is not a number'):
        numbers(column("1", cell), "x")


def test_conventions_may_not_conflict():
    with pytest.raises(InputError, match=r'line 3: "2,5".*"1.5" \(p.csv, line 2\)'):
        numbers(column("1.5", "2,5"), "x")
    with pytest.raises(InputError, match="as `decimal: comma` asks"):
        numbers(column("1.5"), "x", decimal="comma")
    with pytest.raises(InputError, match=r"line 3: .* with the day first"):
        dates(column("13/01/2025", "01/14/2025"), "x")


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-01-02", "2025-01-02T23:30:00-05:00", "2025-01-02 00:00:00.000Z", "2025/1/2"),
        *("20250102", "2025年1月2日", "２０２５－０１－０２", "2 Jan 2025", "Jan 2, 2025"),
        *("Thursday, January 2nd, 2025", "02-JAN-25", "02.01.2025", "2.1.25", "2025.1.2 4:00 PM"),
        *(20250102, 20250102.0, 1735776000000, date(2025, 1, 2), datetime(2025, 1, 2, 16)),
    ],
)
def test_spellings_of_a_date(cell):
    assert dates(column(cell, None), "x") == [date(2025, 1, 2), None]


def test_one_cell_settles_the_dates():
    assert dates(column("03/04/2025", "13/04/2025"), "x") == [date(2025, 4, 3), date(2025, 4, 13)]
    assert dates(column("3/4/99", "3/14/99"), "x") == [date(1999, 3, 4), date(1999, 3, 14)]
    assert dates(column("03.04.2025", "03.14.2025"), "x") == [date(2025, 3, 4), date(2025, 3, 14)]


def test_ambiguous_dates_need_the_setting():
    rows = column("03/03/2025", "03/04/2025")
    with pytest.raises(InputError, match=r"line 3: .*`date_order: dmy` or `date_order: mdy`"):
        dates(rows, "x")
    assert dates(rows, "x", order="dmy") == [date(2025, 3, 3), date(2025, 4, 3)]
    assert dates(rows, "x", order="mdy") == [date(2025, 3, 3), date(2025, 3, 4)]


@pytest.mark.parametrize("cells", [("25/01/02", "25/01/03"), ("25/1/2", "25/1/13")])
def test_a_short_year_in_front_is_not_taken_for_a_day(cells):
    with pytest.raises(InputError, match="line 2"):
        dates(column(*cells), "x")


@pytest.mark.parametrize("cell", ["2025-02-30", "13/13/2025", "Jan 2025", 45659, "Total", [1]])
def test_what_is_not_a_date(cell):
    with pytest.raises(InputError, match=r'line 2: .* in column "x" is not a date'):
        dates(column(cell), "x")


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.text("0123456789.,-/ :e$(年jan", max_size=12) | st.floats(), max_size=2))
def test_any_column_ends_in_values_or_an_input_error(cells):
    for convert in (numbers, dates):
        with suppress(InputError):
            assert len(convert(column(*cells), "x")) == len(cells)
