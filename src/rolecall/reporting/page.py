"""Puts a run's report together as one file that asks nothing of the network."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import duckdb
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from rolecall.base import costs
from rolecall.comparison.gate import Comparison
from rolecall.errors import InputError
from rolecall.reporting import palette, script_data, wording
from rolecall.reporting.catalogue import ENGLISH, Messages
from rolecall.reporting.figures import Figures, Row
from rolecall.reporting.findings import finding
from rolecall.reporting.held_transcripts import held_transcripts
from rolecall.reporting.lapse_grids import kind_name, lapse_grids
from rolecall.reporting.plots import Plots, flipped
from rolecall.reporting.privacy import Privacy, public_params, roles, without_folders
from rolecall.reporting.scores_only import cover_tables, covered_manifest, log_sources
from rolecall.reporting.table_cells import labelled
from rolecall.reporting.vega import vega_script
from rolecall.reporting.versions.view import View, comparison_view, report_view
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store, write_text
from rolecall.tables.memory import kept_small
from rolecall.tables.reading import reading

HERE = Path(__file__).parent
NO_TRANSCRIPTS: Row = {"conversations": [], "personas": []}
SCRIPTS = (
    *("messages.js", "charts.js", "views.js", "marks.js", "lapses.js"),
    *("transcript_filters.js", "transcript_cards.js", "transcripts.js", "versions.js"),
)
COMPARISON_SCRIPTS = ("messages.js", "views.js", "marks.js", "lapses.js", "versions.js")
STYLES = ("report.css", "marks.css", "lapses.css", "transcripts.css", "versions.css")


def write_report(store: Store, run: str, out: Path, t: Messages, *, scores_only: bool) -> None:
    if out.is_dir() or out.suffix.lower() not in (".html", ".htm"):
        cause = "is a folder" if out.is_dir() else "does not end in .html"
        raise InputError(f"--out: {out} {cause}. Name a file such as report.html.")
    page = render(store, run, t, scores_only=scores_only)
    try:
        write_text(out, page)
    except OSError as error:
        raise InputError(
            f"{out}: cannot write there ({error.strerror}). Give --out another file."
        ) from None


def render(store: Store, run: str, t: Messages = ENGLISH, *, scores_only: bool = False) -> str:
    manifest = Manifest.load(store, run)
    with reading(store, [run]) as connection, kept_small(connection):
        try:
            figures = Figures(connection, Privacy(manifest.config, store.root))
            if scores_only:
                cover_tables(connection, manifest.config, t)
            versions = View() if scores_only else report_view(store, run, figures, t)
            return _render(figures, manifest, versions, t, scores_only)
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            raise InputError(
                f"{run} lacks a table or a column ({str(error).splitlines()[0]}). "
                "Run its config again, which pays for nothing that is stored."
            ) from None


def render_comparison(
    store: Store, result: Comparison, personas: Sequence[str], t: Messages
) -> str:
    """The view of two versions alone. `personas` are those that `result` was kept to."""
    script = "\n".join(map(_asset, COMPARISON_SCRIPTS))
    return (
        _templates(t)
        .get_template("comparison.html")
        .render(
            t=t,
            result=result,
            personas=personas,
            versions=comparison_view(store, result, personas, t),
            style=Markup("".join(map(_asset, STYLES))),
            script=Markup(script),
            script_messages=t.for_script(script),
            script_hashes=_policy_hash(script),
        )
    )


def _render(
    figures: Figures, manifest: Manifest, versions: View, t: Messages, scores_only: bool
) -> str:
    entries = [_entry(role, entry, figures.privacy) for role, entry in roles(manifest.config)]
    measured = {row["model"] for row in (*figures("leaderboard"), *figures("decision_coverage"))}
    # The config's order keeps a model's colour from run to run, whatever its rank.
    models = [entry["name"] for entry in entries if entry["role"] == "model"] + sorted(measured)
    looks = palette.looks([*models, *(row["model"] for row in figures("snapshots"))])
    traders = palette.looks(row["persona"] for row in figures("replay_personas"))
    script = "\n".join(_asset(name) for name in SCRIPTS)
    vega = vega_script()
    return (
        _templates(t)
        .get_template("page.html")
        .render(
            t=t,
            scores_only=scores_only,
            script_messages=t.for_script(script),
            rows=figures,
            one=figures.one,
            manifest=covered_manifest(manifest) if scores_only else manifest,
            has_logs=bool(log_sources(manifest.config)),
            entries=entries,
            measured=measured,
            looks=looks,
            traders=traders | {"baseline": {"colour": "#8b95a3", "shape": "circle"}},
            plots=Plots(looks, t),
            grids=lapse_grids(figures, manifest),
            transcripts=NO_TRANSCRIPTS if scores_only else held_transcripts(figures, t),
            versions=versions,
            cells=script_data.cells(figures),
            public_name=figures.privacy.name,
            style=Markup("".join(map(_asset, STYLES))),
            scripts=[Markup(vega), Markup(script)],
            script_hashes=" ".join(map(_policy_hash, (vega, script))),
        )
    )


def _entry(role: str, entry: Row, privacy: Privacy) -> Row:
    return {
        "role": role,
        "name": privacy.name(entry["name"]),
        "model": without_folders(entry["model"]),
        "params": public_params(entry),
        "own": [name for name in ("system_prompt", "personas") if entry[name]],
    }


def _asset(name: str) -> str:
    return (HERE / "assets" / name).read_text("utf-8")


def _policy_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


@cache
def _templates(t: Messages) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "Scale": partial(wording.Scale, t=t),
        "palette": palette,
        "finding": partial(finding, t=t),
    }
    environment.filters |= {
        "stored": t.stored,
        "labelled": labelled,
        "flipped": flipped,
        "number": wording.number,
        "percent": wording.percent,
        "spent": partial(wording.spent, t=t),
        "titled": partial(wording.titled, t=t),
        "left_out_of_cost": lambda rows: t.stored(costs.left_out(rows)),
        "broke_range": partial(wording.broke_range, t=t),
        "lost_rounds": wording.lost_rounds,
        "kind_name": partial(kind_name, t=t),
        "rank_range": wording.rank_range,
        "commas": lambda count: t("page.unknown") if count is None else f"{count:,}",
        "script_json": lambda value: Markup(script_data.script_json(value)),
    }
    return environment
