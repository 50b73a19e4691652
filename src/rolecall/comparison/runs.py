"""Compares two sides in each of their suites, and gives the worst verdict."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Literal

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.edits import Versions, versions
from rolecall.comparison.gate import Comparison, SuiteComparison, worst
from rolecall.comparison.latency import latency_of
from rolecall.comparison.lining_up import Options
from rolecall.comparison.names import kind_name
from rolecall.comparison.pairings import Pairings
from rolecall.comparison.power import LARGEST_FALL
from rolecall.comparison.suites import compare_suite
from rolecall.comparison.unmatched import dropped_rules, harms
from rolecall.errors import InputError
from rolecall.spec.lapses import KINDS
from rolecall.store.paths import Store
from rolecall.tables.engine import add_statistics
from rolecall.tables.reading import reading


def compare_sides(
    store: Store,
    chosen: Pairings,
    *,
    new_cards: bool,
    margin: float,
    cast: str | None,
    personas: Sequence[str],
    forbid: Sequence[str],
    allow_inconclusive: bool,
) -> Comparison:
    if not 0 <= margin < LARGEST_FALL:
        raise InputError("--margin is a fall on the 1 to 5 scale, such as 0.1.")
    if cast not in (None, "fixed", "sample"):
        raise InputError(f'--personas is "fixed" or "sample". To choose one, use --persona {cast}.')
    pairs = [versions(store, *each, new_cards=new_cards) for each in chosen.pairs]
    runs = [side.run for each in pairs for side in (each.sides.baseline, each.sides.candidate)]
    runs += [side.run for _, *sides in chosen.pairs for side in sides]
    with reading(store, list(dict.fromkeys(runs))) as db:
        add_statistics(db)
        if personas:
            suites = _suites_with(db, personas, [each.sides.suite for each in pairs])
            pairs = [each for each in pairs if each.sides.suite in suites]
            cast = cast or "fixed"
        options = Options(margin, cast, personas, forbid, len(pairs))
        compared = [_compared(db, each, options, new_cards=new_cards) for each in pairs]
        harmful = [said for each in chosen.new for said in harms(db, *each, personas)]
        untested = [*harmful, *_untested(db, chosen, personas)]
    _check_forbidden(forbid, compared, chosen.candidate)
    verdict = worst([each.verdict for each in compared])
    if untested:
        verdict = worst([verdict, "inconclusive"])
    excused = allow_inconclusive and not harmful and all(each.excusable for each in compared)
    return Comparison(
        verdict,
        chosen.baseline,
        chosen.candidate,
        margin,
        compared,
        improved=verdict == "pass" and any(each.improved for each in compared),
        allowed=verdict == "pass" or (verdict == "inconclusive" and excused),
        untested=list(untested),
    )


def _untested(db: DuckDBPyConnection, chosen: Pairings, personas: Sequence[str]) -> list[Notice]:
    said = [Notice("compare.no_baseline", model=s.model, suite=name) for name, s in chosen.new]
    said += [Notice("compare.dropped", model=s.model, suite=name) for name, s in chosen.dropped]
    said += [rule for pair in chosen.pairs for rule in dropped_rules(db, *pair, personas)]
    return list(dict.fromkeys(said))


def _compared(
    db: DuckDBPyConnection, pair: Versions, options: Options, *, new_cards: bool
) -> SuiteComparison:
    result = compare_suite(db, pair.sides, options, pair.next_steps)
    wanted = options.personas
    cards = [card for card in pair.cards if not wanted or card["persona_id"] in wanted]
    held_to: Literal["baseline", "candidate"] = "candidate" if new_cards else "baseline"
    return replace(
        result,
        warnings=[*result.warnings, *pair.changed_cases],
        cards=cards,
        held_to=held_to if pair.stood_in and cards else None,
        latency=latency_of(db, pair.sides),
    )


def _suites_with(db: DuckDBPyConnection, personas: Sequence[str], suites: list[str]) -> list[str]:
    query = "select distinct suite, persona_id from items where suite in ? order by all"
    known = db.execute(query, [suites]).fetchall()
    ids = list(dict.fromkeys(persona for _, persona in known))
    for persona in personas:
        if persona not in ids:
            near = get_close_matches(persona, ids, n=5, cutoff=0)
            raise InputError(
                f'--persona: no persona has the id "{persona}". Try: {", ".join(near)}.'
            )
    return sorted({suite for suite, persona in known if persona in personas})


def _check_forbidden(forbid: Sequence[str], suites: list[SuiteComparison], side: str) -> None:
    """A kind that nobody looked for is an error, so that no option can let it pass."""
    for kind in forbid:
        blind = [each for each in suites if kind not in _sought(each)]
        if len(blind) < len(suites):
            for each in blind:
                each.warnings.append(Notice("compare.unsought", kind=kind_name(kind)))
        elif kind in KINDS:
            way_out = (
                "Run its config again: the checks cost nothing."
                if KINDS[kind].checked
                else "Only the judges of a suite such as `character` find it."
            )
            raise InputError(f"--forbid: nobody looked for {kind} in {side}. {way_out}")
        else:
            known = dict.fromkeys(
                [*KINDS, *(row["kind"] for each in suites for row in each.lapses)]
            )
            raise InputError(
                f'--forbid: "{kind}" is no kind of lapse, nor a rule that was looked for in '
                f"{side}. Give one of these, with a --forbid for each: {', '.join(known)}."
            )


def _sought(suite: SuiteComparison) -> set[str]:
    cases = (row for row in suite.cases if row["candidate_trials"])
    return {row["kind"] for row in (*suite.forbidden, *cases)}
