"""One item, with every model's replies to it and every judge's verdict on them."""

from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.errors import InputError
from rolecall.spec.conversations import calls_from_json
from rolecall.store.catalog import choose_run
from rolecall.store.paths import Store
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import Rows, reading, rows_of

MOST_NAMED = 8
_WRONG = "found_lapses semi join (from marked_lapses where mark = 'wrong') using (suite, lapse_id)"
_LAPSES_OF_ITEM = """
    select count(*) from lapses
    where (suite, model, item_id) = (reply_scores.suite, reply_scores.model, reply_scores.item_id)
"""


@dataclass(frozen=True)
class Transcript:
    """Rows of the tables `items`, `responses` (with each `score`), and the rest by name."""

    items: Rows
    responses: Rows
    judgments: Rows
    lapses: Rows = field(default_factory=list)
    tool_calls: Rows = field(default_factory=list)
    marked_wrong: Rows = field(default_factory=list)
    """The rows of `found_lapses` that readers took out of `lapses`."""
    scale: int = 5
    """The top of the suite's own scale. The scores here are out of 5."""


def transcript(store: Store, run: str | None, item: str | None, model: str | None) -> Transcript:
    with reading(store, [choose_run(store, run)]) as connection:
        models = [
            row["model"] for row in rows_of(connection, "select distinct model from coverage")
        ]
        if not models:
            raise InputError(
                "This run has no items to show. A replay's days are in a table: "
                'rolecall query "select persona, seed, date, action, rationale from decisions"'
            )
        if model is not None and model not in models:
            raise InputError(f'--model: this run has no "{model}". It has: {", ".join(models)}.')
        is_item = rows_of(connection, "select 1 from items where item_id = ? limit 1", item)
        if item and not is_item and (played := _played(connection, item, model)):
            return played
        key = _find(connection, item, model)
        of_item = "suite = $1 and item_id = $2"
        of_model = f"{of_item} and model = coalesce($3, model) order by model, round"
        scored = "responses left join reply_scores using (suite, model, item_id, round)"
        lapses = rows_of(connection, f"from lapses where {of_model}, kind, source", *key, model)
        return Transcript(
            rows_of(connection, f"from items where {of_item} order by round", *key),
            rows_of(
                connection,
                f"select responses.*, score from {scored} where {of_model}",
                *key,
                model,
            ),
            rows_of(connection, f"from judgments where {of_model}, judge, criterion", *key, model),
            lapses,
            rows_of(connection, f"from tool_calls where {of_model}, position", *key, model),
            rows_of(connection, f"from {_WRONG} where {of_model}, kind, source", *key, model),
            rows_of(connection, "select scale from suites where suite = ?", key[0])[0]["scale"],
        )


def _find(connection: DuckDBPyConnection, item: str | None, model: str | None) -> tuple[str, str]:
    if item is None:
        query = f"""
            select suite, item_id from reply_scores where model = coalesce($1, model)
            order by score nulls last, ({_LAPSES_OF_ITEM}) desc, suite, item_id limit 1
        """
    else:
        query = """
            select distinct suite, item_id from items where contains(suite || ':' || item_id, $1)
            qualify rank() over (order by $1 in (item_id, suite || ':' || item_id) desc) = 1
            order by all
        """
    found = connection.execute(query, [model if item is None else item]).fetchall()
    if len(found) == 1:
        return found[0][0], found[0][1]
    if not found:
        raise InputError(
            f'No item of this run has "{item or ""}" in its id. '
            'List them with: rolecall query "select item_id, question from items"'
        )
    named = "\n".join(f"  {suite}:{item_id}" for suite, item_id in found[:MOST_NAMED])
    raise InputError(f'{len(found)} items have "{item}" in their id. Name one, such as:\n{named}')


def _played(db: DuckDBPyConnection, id_: str, model: str | None) -> Transcript | None:
    """A hunted conversation, or a play of a kept case. `id_` is a play's or a case's whole id."""
    query = f"""
        select plays.*, persona from ({queries_in("show")["plays"]}) as plays
        join personas using (suite, persona_id)
        where id = $1 and model = coalesce($2, model) order by suite, model
    """
    if not (plays := rows_of(db, query, id_, model)):
        return None
    item = {"suite": plays[0]["suite"], "item_id": id_, "persona": plays[0]["persona"], "round": 1}
    item |= {"task": "kept case" if plays[0]["play"] else "hunt", "scene": None, "reference": None}
    whole = Transcript([item], [], [])
    for play in plays:
        _add_play(whole, play)
    return whole


def _add_play(whole: Transcript, play: dict[str, Any]) -> None:
    whose = {"model": play["model"]}
    # Nothing was sent after a message that got no reply.
    asked = play["messages"][: len(play["replies"]) + 1]
    said = zip_longest(asked, play["replies"], play["calls"] or ())
    for number, (question, text, calls) in enumerate(said, 1):
        place = whose | {"round": number}
        response = dict.fromkeys(["score", "raw", "logged", "cut_off", "detail"]) | {"status": "ok"}
        if text is None:
            response |= {"status": play["status"], "detail": play["detail"]}
        whole.responses.append(place | response | {"question": question, "text": text})
        whole.tool_calls.extend(
            place | {"name": each.name, "arguments": each.arguments, "result": each.result}
            for each in calls_from_json(calls)
        )
    found = {"source": "the case's test" if play["play"] else "the hunt", "omission": False}
    whole.lapses.extend(whose | found | each for each in play["breaks"])
