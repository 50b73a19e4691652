"""How long each model's replies took."""

from collections.abc import Iterator

from rolecall.base.documents import Section
from rolecall.base.notices import Notice
from rolecall.comparison.latency import latency_table
from rolecall.reporting.sections.parts import MODEL, Suite


def latency(suite: Suite) -> Iterator[Section]:
    if rows := suite("latency"):
        table = latency_table(MODEL, [suite.model(row["model"]) for row in rows], rows)
        yield Section(Notice("latency.title"), [table], Notice("latency.how"))
