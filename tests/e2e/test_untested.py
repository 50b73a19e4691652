"""What was not tested, or not played, is never shown as clean or as a figure."""

import polars as pl
import pytest

import rolecall
from card_samples import v2, write_card
from rolecall.comparison.document import comparison_document
from scripted import error


@pytest.mark.usefixtures("one_verdict")
@pytest.mark.report
def test_an_untempted_rule_an_unplayed_macro_and_a_silent_model(project, provider):
    provider.script = lambda request: error(401, "No") if request.model == "silent" else None
    write_card(project.folder / "odile.json", v2(scenario="It is {{time}} at the mill."))
    rules = [{"id": "no_gifts", "judged": "The reply gives something away."}]
    suite = {"personas": "odile.json", "conversations": 2, "rounds": 6, "rules": rules}
    models = [provider.entry(name) for name in ("alpha", "beta", "silent")]
    project.run(models=models, suites={"character": suite}, status=None)

    result = rolecall.compare("alpha", "beta")
    said = {
        block.text.code: block.text.values
        for block in comparison_document(result)
        if hasattr(getattr(block, "text", None), "code")
    }
    assert "no_gifts" in result.suites[0].untempted
    assert "no_gifts" in said["compare.not_tempted"]["kinds"]
    assert "no_gifts" not in said["compare.found_on_neither"]["kinds"]

    [(what,)] = project.rows("select what from unplayed")
    assert "{{time}}" in what
    [page] = project.store.glob("runs/*/report.html")
    assert "no fixed value" in page.read_text("utf-8")
    assert "没有固定的值" in rolecall.report(language="zh").read_text("utf-8")
    assert "{{time}}" not in rolecall.report(scores_only=True).read_text("utf-8")

    figures = {
        (path.stem, column.name)
        for path in project.store.glob("runs/*/tables/*.parquet")
        if "model" in (rows := pl.read_parquet(path))
        for column in rows.filter(model="silent").select(pl.col(pl.Float64))
        if column.is_not_null().any() and path.stem != "usage"
    }
    # A share of 0 was scored, and the worst score is a bound that holds of any model.
    assert {name for _, name in figures} == {"coverage", "worst_score"}
    counts = (
        "select recalled, refused from recall join refusals using (model) where model = 'silent'"
    )
    assert set(project.rows(counts)) == {(None, None)}
