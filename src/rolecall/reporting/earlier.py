"""How each character's lapses changed since the version before, by the tests of `compare`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import duckdb

from rolecall.comparison.edits import Versions
from rolecall.comparison.lining_up import Options
from rolecall.comparison.pairings import pairings
from rolecall.comparison.power import DEFAULT_MARGIN
from rolecall.comparison.sides import Side, find_side
from rolecall.comparison.suites import compare_suite
from rolecall.errors import InputError
from rolecall.reporting.sections.changes import Change, Changes
from rolecall.reporting.sections.characters import is_run_to_find_faults
from rolecall.reporting.sections.parts import Results, Suite, grouped
from rolecall.reporting.versions.choice import on_one_yardstick
from rolecall.store.catalog import manifests
from rolecall.store.paths import Store
from rolecall.tables.engine import add_statistics
from rolecall.tables.memory import kept_small, with_enough_memory
from rolecall.tables.reading import reading, rows_of

# A pair with more replies a side than this counts as that many times more.
MOST_PAIRS = 12
PAIR_REPLIES = 2500

# No judge's word counts on an item whose card differs between the sides.
_COMPARED = """
    select pairs.persona_id, bool_and(same_card) as same_card
    from pairs join shared_items using (item_id)
    where answered group by all
"""
# Marks are set aside where they would favour a side.
_MARKS_ASIDE = "select persona_id from weighed_marks where side = 'candidate' and wrong and uneven"


def changes_since(store: Store, run: Results) -> Changes:
    """A character that could not be compared has no change."""
    name = run.manifest.run
    own = [m for m in manifests(store) if m["name"] == run.manifest.name and m["finished"]]
    found = Changes(later_run=own[-1]["run"] if own and own[-1]["run"] != name else None)
    suites = [suite for suite in run.dialogues if is_run_to_find_faults(suite)]
    left = float(MOST_PAIRS)
    pairs = list(_pairs(store, name, suites)) if suites else []
    options = Options(suites=len(pairs))
    for suite, before, after in pairs:
        model = run.rows.name(after.model)
        since = before.run if before.run != name else run.rows.name(before.model)
        found.baselines.setdefault(suite.name, {})[model] = since
        if left <= 0:
            continue
        replies = sum(row["replies"] for row in suite("characters", model=model))
        left -= max(1, replies / PAIR_REPLIES)
        # Another yardstick, or a damaged file in an old run, must not cost this run its report.
        with suppress(InputError, duckdb.Error):
            held = on_one_yardstick(store, suite.name, before, after)
            compared = _compared(store, name, held, options, judged=bool(suite.row["judges"]))
            for persona, change in compared.items():
                changes = found.by_character.setdefault((suite.name, persona), [])
                changes.append(replace(change, model=model))
    return found


def _pairs(store: Store, run: str, suites: list[Suite]) -> Iterator[tuple[Suite, Side, Side]]:
    """A model's newest version against the one listed before it, or else against the run before."""
    earlier = {}
    with suppress(InputError):
        found = pairings(store, run, None, None, against=None, suite=None)
        earlier = {(suite, after.model): (before, after) for suite, before, after in found.pairs}
    for suite in suites:
        listed = {}
        for entry in suite.run.manifest.config["models"]:
            listed[suite.run.rows.name(entry["name"])] = entry["name"]
        for model in suite.ranked:
            *older, newest = suite.run.versions_of(model)
            if model != newest or model in suite.silent:
                continue
            if older:
                with suppress(InputError):
                    one, other = (find_side(store, run, listed[m]) for m in (older[-1], model))
                    yield suite, one, other
            elif pair := earlier.get((suite.name, listed.get(model, model))):
                yield suite, *pair


def _compared(
    store: Store, run: str, held: Versions, options: Options, *, judged: bool
) -> dict[str, Change]:
    sides = held.sides
    runs = list(dict.fromkeys([sides.baseline.run, sides.candidate.run]))
    with reading(store, runs) as db, kept_small(db):
        add_statistics(db)
        result = with_enough_memory(db, partial(compare_suite, db, sides, options))
        compared = {row["persona_id"]: row["same_card"] for row in rows_of(db, _COMPARED)}
        aside = grouped(rows_of(db, _MARKS_ASIDE), "persona_id")
    lapses = grouped(result.lapses, "persona_id")
    fallen = {row["persona_id"] for row in result.personas if _fell(row["ci_high"])}
    played = (row for row in result.cases if row["baseline_trials"] and row["candidate_trials"])
    cases = grouped(played, "persona_id")
    stood_in = [card["persona_id"] for card in held.cards if sides.candidate.run != run]
    return {
        id_: Change(
            lapses.get(id_, []),
            cases.get(id_, []),
            score_fell=id_ in fallen,
            checks_only=judged and not same,
            marks_aside=id_ in aside,
            stand_in=sides.candidate.run if id_ in stood_in else None,
        )
        for id_, same in compared.items()
    }


def _fell(highest: float | None) -> bool:
    return highest is not None and highest < -DEFAULT_MARGIN
