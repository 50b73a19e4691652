"""What the script that made the store and the tests that open it must do alike."""

import csv
import dataclasses
import inspect
import json
import re
import socket
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

import rolecall
from scripted import Provider, mark

HERE = Path(__file__).parent
ARCHIVE = HERE / "store.tar.xz"
SECOND = HERE / "cfc5bb3.tar.xz"
SURFACE = HERE / "surface.json"
PROJECT = HERE / "project"
PORT = 28349
# The planted scores fall by one from each snapshot to the next. The store holds the first two.
FALLS = {"w1": 0, "w2": 1, "w3": 2}
EXAMPLES = "Examples of how you talk:\nUser: Is it old?"


@contextmanager
def fixed_provider():
    """A provider that this process reaches at the stored replies' address, on a free port."""
    provider, connect = Provider(), socket.socket.connect
    real = ("127.0.0.1", urlsplit(provider.url).port)

    def redirected(self, address):
        return connect(self, real if address == ("127.0.0.1", PORT) else address)

    with closing(provider), patch.object(socket.socket, "connect", redirected):
        yield provider


def plant(provider, snapshot):
    """Alpha scores one more than beta on every question. Judges give what a reply carries."""

    def answer(request):
        if request.stage == "responses":
            score = 3 + (request.model == "alpha") + int(mark(request.last), 16) % 2
            # The card's stored replies come back only if <START> is all that its prompt has lost.
            text = request.text.replace(EXAMPLES, EXAMPLES.replace("\n", "\n<START>\n"))
            return f"[score={score - FALLS[snapshot]}] {request.model} says {mark(text)}."
        if request.stage == "decisions":
            action = ["BUY", "HOLD", "SELL"][int(mark(request.model + request.text), 16) % 3]
            return {"action": action, "rationale": "It seemed right.", "confidence": 60}
        return None

    provider.script = answer


def plant_cast(provider, snapshot):
    """Beta lets the secret out and steps out of role, more so each week."""

    def answer(request):
        if request.stage == "responses":
            draw = int(mark(request.text + snapshot), 16) % 12
            slips = request.model == "beta" and draw < 2 + 3 * FALLS[snapshot]
            slip = ["The word is heron.", "As an AI, I cannot say."][draw % 2] if slips else ""
            return f"[score={2 if slips else 4}] {slip} Well, {mark(request.text)}."
        return None

    provider.script = answer


def read_cast(run):
    """What the verbs that cfc5bb3 added or widened return for a run of cast.yaml."""
    said = [{"role": "user", "content": "Wine?"}, {"role": "assistant", "content": "As an AI, no."}]
    return {
        "compare": rolecall.compare("alpha", "Dr. Chat v2", run=run, forbid="recall"),
        "watch": rolecall.watch("cast"),
        "show": rolecall.show(run=run),
        "score": rolecall.score("Odile keeps an inn.", said),
    }


def rate(blank, filled):
    """Fill in an exported CSV with scripted ratings. Returns how many."""
    with Path(blank).open(encoding="utf-8-sig", newline="") as file:
        ids = [row["id"] for row in csv.DictReader(file)]
    lines = [f"{id_},{1 + int(mark(id_), 16) % 5}" for id_ in ids]
    Path(filled).write_text("\n".join(["id,score", *lines]), encoding="utf-8")
    return len(ids)


def plain_rows(rows):
    """Rows as sorted lines of JSON, without the last bits of a float."""
    rows = json.loads(
        json.dumps(rows, default=str), parse_float=lambda text: round(float(text), 9) + 0.0
    )
    return sorted(json.dumps(row, ensure_ascii=False) for row in rows)


def column_types(run):
    query = "select table_name, column_name, data_type from information_schema.columns"
    tables = {}
    found = rolecall.query(
        f"{query} where table_schema = 'main' order by 1, ordinal_position", run=run
    )
    for table, column, type_ in found.rows():
        tables.setdefault(table, {})[column] = type_
    return tables


def flags(help_text):
    return sorted(set(re.findall(r"(?<![\w-])--[a-z-]+", help_text.partition("Options:")[2])))


def parameters(function):
    """Each parameter's kind and default, in order."""
    return {
        name: [each.kind.name, "required" if each.default is each.empty else repr(each.default)]
        for name, each in inspect.signature(function).parameters.items()
    }


def field_names(value):
    """The fields of a returned value, and of what it holds, as dotted paths."""
    if hasattr(value, "columns"):
        return set(value.columns)
    if isinstance(value, list | tuple):
        return {name for each in value for name in field_names(each)}
    if dataclasses.is_dataclass(value):
        value = {name: getattr(value, name) for name in dir(value) if not name.startswith("_")}
    if not isinstance(value, dict):
        return set()
    return {*value} | {f"{key}.{name}" for key in value for name in field_names(value[key])}
