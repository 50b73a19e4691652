"""Great Expectations' own process."""

import polars as pl
import pytest

from rolecall.errors import RunError
from rolecall.orchestration.checker import check_table, start_checker

pytestmark = pytest.mark.slow


def test_after_a_failure_a_new_process_checks_the_next_table(tmp_path):
    path = tmp_path / "rows [1].parquet"
    failing = start_checker()
    with pytest.raises(RunError, match=r"The data checks could not be made .*rows"):
        check_table(path, ["suite", "id"], ["text"])
    assert failing.poll() is not None

    rows = {"suite": "s", "id": [1, 1, 2], "status": "ok", "text": [4, 4, None]}
    pl.DataFrame(rows).write_parquet(path)
    outcomes = check_table(path, ["suite", "id"], ["text"])
    assert {each["expectation"]: each["unexpected"] for each in outcomes if not each["passed"]} == {
        "keys are unique": 2,
        "text is filled where the status is ok": 1,
    }
