"""What the file holds of one suite's changes: the top of each list, and texts while there is room.

Every list is ranked over all conversations before anything is left out.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from shlex import quote
from typing import Any

from rolecall.base.notices import Language, Notice
from rolecall.comparison.changes import largest_changes
from rolecall.comparison.sides import Side
from rolecall.reporting.figures import Figures, Row, report_query
from rolecall.reporting.script_data import in_language, script_bytes
from rolecall.reporting.sections.scores import criterion_title, task_title
from rolecall.reporting.shortening import shortened
from rolecall.reporting.versions.choice import usual_pairs
from rolecall.reporting.wording import title
from rolecall.tables.memory import with_enough_memory
from rolecall.tables.reading import Rows

LONGEST_TEXT = 4000
# A usual pair's lists are filled this many times as deep as another pair's.
USUAL_DEPTH = 5
# The lists' figures may take this share of the bytes. An entry's are about this many, and its id.
LISTS_SHARE = 0.25
ENTRY_BYTES = 60
_FIGURES = ("before", "after", "added", "dropped", "lost_before", "lost_after")
_LEFT_OUT_JUDGES = "select id as judge from left_out_judges order by id"

# A side's number and an item's id.
Talk = tuple[int, str]


@dataclass(frozen=True)
class Room:
    entries: int
    """For each list."""
    bytes: int


def suite_contents(
    figures: Figures,
    language: Language,
    suite: str,
    sides: Sequence[Side],
    room: Room,
    personas: Sequence[str] = (),
) -> Row:
    """What assets/versions.js reads."""
    rank = partial(largest_changes, figures.connection, suite, sides, personas, room.entries)
    changes = with_enough_memory(figures.connection, rank)
    usual = usual_pairs(sides)
    lists: dict[str, Row] = {
        _list_key(row): {"total": row["total"], "entries": []} for row in changes
    }
    changes.sort(key=lambda row: row["place"] * (1 if _pair(row) in usual else USUAL_DEPTH))
    listed = list(_while_room(changes, room.bytes * LISTS_SHARE))
    sizes = _fetch(figures, "version_sizes", _talks(listed), longest=LONGEST_TEXT)
    places = {row["item_id"]: [row["persona_id"], row["task"]] for row in sizes}
    names = figures.fetch(
        "select persona_id, left(name, 60) as name from personas where run = $run "
        "and suite = $suite and name <> '' and persona_id in (select unnest($ids::text[])) "
        "order by persona_id",
        run=sides[-1].run,
        suite=suite,
        ids=[persona for persona, _ in places.values()],
    )
    items = {item: number for number, item in enumerate(sorted(places))}
    for row in listed:
        shown = [row[name] and round(row[name], 2) for name in _FIGURES]
        lists[_list_key(row)]["entries"].append([items[row["item_id"]], *shown])
    contents: Row = {
        "suite": suite,
        "versions": in_language([_version(figures, side, sides) for side in sides], language),
        "logs": bool(figures.fetch("from others_logs limit 1")),
        "quoted": quote(suite),
        "first": usual[0],
        "without": [row["judge"] for row in figures.fetch(_LEFT_OUT_JUDGES)],
        "lists": lists,
        "names": [[row["persona_id"], row["name"]] for row in names],
        "items": [[item, *places[item], quote(item)] for item in items],
    } | in_language(_titles(figures, suite, sides[-1].run), language)
    texts = _persona_texts(figures, language, suite, sides[-1].run)
    talks = _held_talks(
        figures, language, listed, sizes, texts, room.bytes - script_bytes(contents)
    )
    cast = {places[item][0] for _, item in talks}
    return contents | {
        "talks": {f"{side} {items[item]}": rounds for (side, item), rounds in talks.items()},
        "personas": [[persona, text] for persona, text in texts.items() if persona in cast],
    }


def _held_talks(
    figures: Figures,
    language: Language,
    listed: Rows,
    sizes: Rows,
    personas: dict[str, str],
    room: int,
) -> dict[Talk, Rows]:
    """Those that might fit are read, and then measured. A side that lacks one has it empty."""
    known = {(row["side"], row["item_id"]): row for row in sizes}
    least = {talk: row["size"] for talk, row in known.items()}
    read = _conversations(figures, language, _that_fit(listed, least, room))
    # A persona's text is stored once, but each conversation pays for it.
    exact = {
        talk: script_bytes([read[talk], personas.get(row["persona_id"])])
        if talk in read
        else math.inf
        for talk, row in known.items()
    }
    return {talk: read.get(talk, []) for talk in _that_fit(listed, exact, room)}


def _pair(row: Row) -> tuple[int, int]:
    return row["one"], row["other"]


def _list_key(row: Row) -> str:
    return "{one} {other} {list}".format_map(row)


def _talks(entries: Rows) -> list[Talk]:
    return sorted({(side, row["item_id"]) for row in entries for side in _pair(row)})


def _while_room(entries: Rows, room: float) -> Iterator[Row]:
    seen = set()
    for row in entries:
        room -= ENTRY_BYTES + (0 if row["item_id"] in seen else 3 * script_bytes(row["item_id"]))
        seen.add(row["item_id"])
        if room < 0:
            return
        yield row


def _that_fit(entries: Rows, sizes: Mapping[Talk, float], room: float) -> list[Talk]:
    """An entry gets both of its conversations or neither. One that is too long is passed over."""
    held: set[Talk] = set()
    for row in entries:
        new = {*_talks([row])} - held
        if (size := sum(sizes.get(talk, 0) for talk in new)) <= room:
            held |= new
            room -= size
    return sorted(held)


def _fetch(figures: Figures, query: str, wanted: Sequence[Talk], **parameters: Any) -> Rows:
    figures.connection.execute(
        "create or replace table wanted as "
        "select unnest(?::text[]) as side, unnest(?::text[]) as item_id",
        [[str(side) for side, _ in wanted], [item for _, item in wanted]],
    )
    return figures.fetch(report_query(query), **parameters)


def _conversations(
    figures: Figures, language: Language, wanted: Sequence[Talk]
) -> dict[Talk, Rows]:
    rounds = _fetch(figures, "version_rounds", wanted)
    for nested in ("lapses", "marks"):
        figures.adopt([each for row in rounds for each in row[nested] or ()], "reason")
    return {
        talk: [_for_page(row, language, ("side", "item_id")) for row in rows]
        for talk, rows in groupby(rounds, itemgetter("side", "item_id"))
    }


def _for_page(row: Row, language: Language, without: Iterable[str] = ()) -> Row:
    """Its texts cut, and without what is empty or goes without saying."""
    quotes = [lapse["quote"] for lapse in row.get("lapses") or ()]
    shown: Row = {}
    for name, value in row.items():
        if name in without or not value or (name, value) == ("status", "ok"):
            continue
        if isinstance(value, str):
            value = shortened(value, LONGEST_TEXT, language, keep=quotes if name == "text" else ())
        shown[name] = (
            [_for_page(each, language) for each in value] if isinstance(value, list) else value
        )
    return shown


def label(figures: Figures, side: Side, sides: Sequence[Side]) -> str:
    """No more than tells the sides apart. Of one snapshot there are at most two runs."""
    snapshots = {each.run: each.manifest["snapshot"] for each in sides}
    name, own = figures.name(side.model), snapshots[side.run]
    if len({*snapshots.values()}) > 1:
        name += f" · {own}"
    if not (twins := [run for run, snapshot in snapshots.items() if snapshot == own])[1:]:
        return name
    return Notice("versions.before" if side.run == twins[0] else "versions.after", name=name)


def _version(figures: Figures, side: Side, sides: Sequence[Side]) -> Row:
    """`id` is what `rolecall compare` takes."""
    model = figures.name(side.model)
    return {
        "id": f"{side.run}:{model}",
        "label": label(figures, side, sides),
        "model": model,
        "quoted": quote(f"{side.run}:{model}"),
        "flags": f"--run {quote(side.run)} --model {quote(model)}",
    }


def _titles(figures: Figures, suite: str, run: str) -> Row:
    own = {"run": run, "suite": suite}
    [row] = figures("suites", **own)
    return {
        "title": title(row["title"], suite),
        "language": row["language"],
        "judged": bool(row["judges"]),
        "tasks": [[task["task"], task_title(task)] for task in figures("tasks", **own)],
        "criteria": [
            [f"{each['task']} {each['criterion']}", criterion_title(each)]
            for each in figures("rubrics", score=5, **own)
        ],
    }


def _persona_texts(figures: Figures, language: Language, suite: str, run: str) -> dict[str, str]:
    rows = figures.fetch(
        "select persona_id, persona from personas where run = $run and suite = $suite "
        "and persona_id in (select persona_id from replies semi join wanted using (item_id)) "
        "order by persona_id",
        run=run,
        suite=suite,
    )
    return {row["persona_id"]: shortened(row["persona"], LONGEST_TEXT, language) for row in rows}
