"""Each table is built after those that it reads."""

from rolecall.tables.queries import tables_read


def test_a_table_that_is_handed_to_a_macro_counts_as_read():
    query = "from holm('tests') join suites using (suite) where kind = 'lapses'"
    assert tables_read(query) == {"tests", "suites"}
