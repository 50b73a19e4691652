"""What lost calls may have cost, and that it shows without running again."""

import json

from pytest import approx

from rolecall.store.paths import Store
from rolecall.tables import remaking
from rolecall.tables.declarations import INPUTS, tables_in
from rolecall.tables.reading import reading
from rolecall.tables.sources import declared_frame


def test_a_batch_that_is_given_up_is_bounded_by_its_limits(tmp_path, monkeypatch):
    store = Store(tmp_path)
    store.inputs("r").mkdir(parents=True)
    store.table_list("r").write_text("{}")
    rows = {"settings": [("r", 0.95, "a")], "prices": [("r", "m", 2.0, 10.0, 1.0, 2.5, 0.5, 0)]}
    for name, table in tables_in(INPUTS).items():
        frame = declared_frame(table, rows.get(name, []))
        frame.write_parquet(store.inputs("r") / f"{name}.parquet")
    lost = {"event": "lost", "stage": "s", "batch": True, "most_input": 4000, "most_output": 1000}
    lines = [json.dumps(lost | {"model": model}) for model in ("m", "unpriced")]
    store.ledger("r").write_text("\n".join(lines))
    monkeypatch.setattr(remaking, "rebuild_database", lambda store: None)

    remaking.renew_usage(store, "r")
    with reading(store, ["r"], "usage usage_totals") as tables:
        found = dict(tables.sql("select model, lost_cost_usd from usage").fetchall())
        assert tables.sql("select lost_cost_usd from usage_totals").fetchall() == [(None,)]
    assert found == {"m": approx((4000 * 2.5 + 1000 * 10) / 2e6), "unpriced": None}
