"""A hunted conversation or a play of a kept case, as rows like those of an item's."""

from itertools import zip_longest
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.spec.conversations import calls_from_json
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import Rows, rows_of


def play_rows(db: DuckDBPyConnection, id_: str, model: str | None) -> dict[str, Rows] | None:
    """By table. None unless `id_` is the whole id of a play or a case."""
    query = f"""
        select plays.*, persona from ({queries_in("show")["plays"]}) as plays
        join personas using (suite, persona_id)
        where id = $1 and model = coalesce($2, model) order by suite, model
    """
    if not (plays := rows_of(db, query, id_, model)):
        return None
    item = {"suite": plays[0]["suite"], "item_id": id_, "persona": plays[0]["persona"], "round": 1}
    item |= {"task": "kept case" if plays[0]["play"] else "hunt", "scene": None, "reference": None}
    rows: dict[str, Rows] = {"responses": [], "lapses": [], "tool_calls": []}
    for play in plays:
        _add(rows, play)
    return rows | {"items": [item], "judgments": []}


def _add(rows: dict[str, Rows], play: dict[str, Any]) -> None:
    whose = {"model": play["model"]}
    # Nothing was sent after a message that got no reply.
    asked = play["messages"][: len(play["replies"]) + 1]
    said = zip_longest(asked, play["replies"], play["calls"] or ())
    for number, (question, text, calls) in enumerate(said, 1):
        place = whose | {"round": number}
        response = dict.fromkeys(["score", "raw", "logged", "cut_off", "detail"]) | {"status": "ok"}
        if text is None:
            response |= {"status": play["status"], "detail": play["detail"]}
        rows["responses"].append(place | response | {"question": question, "text": text})
        rows["tool_calls"] += [
            place | {"name": each.name, "arguments": each.arguments, "result": each.result}
            for each in calls_from_json(calls)
        ]
    found = {"source": "the case's test" if play["play"] else "the hunt", "omission": False}
    rows["lapses"] += [whose | found | each for each in play["breaks"]]
