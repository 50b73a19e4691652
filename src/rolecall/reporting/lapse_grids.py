"""What the report's tables of lapses hold: personas and models against kinds, worst first."""

from collections import Counter
from dataclasses import dataclass

from rolecall.reporting.catalogue import Messages
from rolecall.reporting.figures import Figures, Row, report_query
from rolecall.spec.lapses import KINDS
from rolecall.store.manifests import Manifest
from rolecall.tables.reading import Rows, has_table

# Each is made from those before it. The transcripts' sample reads them too.
_STEPS = ("commonest_lapses", "lapse_rows", "lapse_examples")
_NO_LAPSES = """
    create view lapses as
    select suite, model, item_id, round, '' as kind, '' as source, '' as quote, '' as reason,
        false as omission
    from responses where false;
    create view lapse_examples as select *, 0 as place from lapses
"""


@dataclass(frozen=True)
class Grid:
    """One suite's lapses. A row of `models` or `personas` has its `cells` by kind."""

    leads: bool
    """A suite with a script or logs is run to find what to fix, so that opens the page."""
    models: Rows
    personas: Rows
    left_out: int
    """How many more rows of personas have a lapse."""
    worst: Row | None
    found: list[str]
    """The kinds with a lapse, the commonest first."""
    clean: list[str]
    unsought: list[str]
    unjudged: list[str]
    """The kinds that a judge could find more of, where only checks looked."""


def kind_name(kind: str, t: Messages) -> str:
    """A user's rule goes by its id."""
    return t(f"lapses.kind_{kind}") if kind in KINDS else kind


def lapse_grids(figures: Figures, manifest: Manifest) -> dict[str, Grid]:
    """By suite, for those whose replies were examined."""
    if not has_table(figures.connection, "lapses"):
        figures.fetch(_NO_LAPSES)
        return {}
    for name in _STEPS:
        figures.fetch(f"create table {name} as\n{report_query(name)}")
    return {
        suite["suite"]: _grid(figures, suite, manifest.config["suites"][suite["suite"]])
        for suite in figures("suites")
        if figures("lapse_rows", suite=suite["suite"])
    }


def _grid(figures: Figures, suite: Row, options: Row) -> Grid:
    name = suite["suite"]
    cells: dict[tuple[str, str | None], Row] = {}
    totals: Counter[str] = Counter()
    for cell in figures("lapse_cells", suite=name):
        cells.setdefault((cell["model"], cell["persona_id"]), {})[cell["kind"]] = cell
        totals[cell["kind"]] += 0 if cell["persona_id"] else cell["lapses"]
    rows = [
        row | {"cells": cells[row["model"], row["persona_id"]]}
        for row in figures("lapse_rows", suite=name, shown=True)
    ]
    sought = sorted(totals, key=lambda kind: (-totals[kind], kind))
    rules = [row["rule"] for row in figures("rules", suite=name)]
    built_in = {kind: KINDS[kind] for kind in KINDS if kind in totals}
    judges_looked = any(not kind.checked for kind in built_in.values())
    has_logs = options.get("recorded") or options.get("replay")
    return Grid(
        leads=bool(has_logs or figures("scripted_suites", suite=name) or not suite["judges"]),
        models=[row for row in rows if row["persona_id"] is None],
        personas=[row for row in rows if row["persona_id"] is not None],
        left_out=len(figures("lapse_rows", suite=name, shown=False)),
        worst=figures.one("lapse_examples", suite=name),
        found=[kind for kind in sought if totals[kind]],
        clean=[kind for kind in sought if not totals[kind]],
        unsought=[kind for kind in (*KINDS, *rules) if kind not in totals],
        unjudged=[kind for kind in built_in if KINDS[kind].judged and not judges_looked],
    )
