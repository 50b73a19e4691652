"""One run's figures are the same in every medium, and are what its rows add up to."""

import html
import re
import tarfile
from types import SimpleNamespace

import polars as pl

import rolecall
from rolecall.base.markdown import as_markdown
from rolecall.cli.terminal import print_document
from rolecall.reporting.sections import hunt, order, parts
from rolecall.store.paths import Store
from support.release import store as released

CAST = "cast-w2-0214a7"


def test_the_terminal_markdown_and_the_page_agree_with_the_rows(tmp_path, capsys):
    with tarfile.open(released.SECOND) as archive:
        archive.extractall(tmp_path, filter="data")
    store = Store(tmp_path / "results")
    with parts.opened(store, CAST) as run:
        print_document(order.brief(run))
        markdown = as_markdown(order.brief(run))
    page = rolecall.report(store=store.root, run=CAST).read_text("utf-8")
    first_screen = page.split('<div class="cards">')[1].split("</section>")[0]
    media = [capsys.readouterr().out, markdown, html.unescape(re.sub("<.*?>", " ", first_screen))]

    def table(name):
        return pl.read_parquet(store.tables(CAST) / f"{name}.parquet")

    lapsed = table("lapses").unique(["model", "item_id", "round", "kind"])
    counts = lapsed.group_by("persona_id", "kind", "model").len()
    worst = counts.group_by("persona_id", "kind").agg(pl.max("len"))["len"]
    by_persona = table("reply_scores").filter("counted").group_by("model", "persona_id")
    scores = by_persona.agg(pl.mean("score")).group_by("model").agg(pl.mean("score"))["score"]
    assert len(worst) > 3 and len(scores) == 2
    for text in media:
        # The first count is the headline's.
        _, *shown = re.findall(r"in (\d+) of \d+ replies", text)
        assert sorted(map(int, shown)) == sorted(worst)
        assert all(f"{score:.2f}" in text for score in scores)


def test_a_hunt_counts_a_fault_of_two_models_once_as_the_characters_line_does():
    found = [("a", "odile", "tells"), ("b", "odile", "tells"), ("b", "wren", "tells")]
    rows = [
        {"model": model, "persona_id": persona, "kind": kind, "outcome": "found"}
        for model, persona, kind in found
    ]
    assert hunt._headline(SimpleNamespace(mute={}), rows).values == {"count": 2}
