"""Writes a run's cases into a file of cases. What the file already holds is only ever added to."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.hunting.footing import resting_on, says
from rolecall.loading.kept_cards import Cards, kept_cards
from rolecall.readers.cases import CasesFile, Fault, Wording, read_cases
from rolecall.readers.formats.documents import YAML_SUFFIXES
from rolecall.readers.formats.plain_yaml import parse_yaml
from rolecall.readers.formats.text import read_text
from rolecall.spec.cases import ASKABLE, case_id
from rolecall.spec.lapses import KINDS, TESTS, Rule
from rolecall.spec.suites import MOST_ROUNDS
from rolecall.store.catalog import run_with_words
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store, write_text
from rolecall.tables.exporting import as_yaml
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import reading, rows_of

NEW_FILE = """\
# Kept cases: messages that made a character break a rule. Name this file under `cases` in a config.
# Edit or delete any of them. `quote` and `found` are notes, and nothing tests them.
# Exporting again skips the ids in `exported`, so a case that you delete stays deleted.
faults: []
"""
_HUNTED = """
    select cases.*, giveaways from cases join commitments using (run, suite, persona_id, kind)
    where reproduced > 0 order by persona_id, kind, wording
"""


@dataclass(frozen=True)
class ExportedCases:
    added: int
    known: int
    """How many were left out, as the file has them or once had them."""


def export_cases(store: Store, run: str | None, items: Sequence[str], out: Path) -> ExportedCases:
    """The cases that the run's hunt found, or else the lapses of these `items`."""
    if out.suffix.lower() not in YAML_SUFFIXES:
        raise InputError(f"--out: {out.name} should end in .yaml.")
    name = run_with_words(store, run)
    with reading(store, [name]) as db:
        found = [each for item in items for each in _lapses_of(db, item)]
        found = found or list(_hunted(db, kept_cards(store, name)))
    suites = Manifest.load(store, name).config["suites"].values()
    if not (found or any(options.get("hunt") for options in suites)):
        raise InputError(
            f"{name} had no hunt. Put `hunt: 24` under `character` and run it, name another run "
            "with --run, or make a case of a conversation's lapse with --item."
        )
    exported = add_cases(out, found)
    if items and exported.added and any(s.get("recorded") or s.get("replay") for s in suites):
        watcher().doubted(Notice("kept.real_words", file=str(out)))
    return exported


def add_cases(out: Path, found: Sequence[Fault]) -> ExportedCases:
    """Each of `found` has one wording, with an id."""
    old = read_cases(out) if out.exists() else CasesFile(faults=())
    seen = {*old.exported, *(each.id for fault in old.faults for each in fault.wordings)}
    distinct = {fault.wordings[0].id: fault for fault in reversed(found)}
    new = [fault for id_, fault in reversed(distinct.items()) if id_ not in seen]
    if new:
        wanted = _with_cases(old, new)
        try:
            text = _rewritten(read_text(out) if out.exists() else NEW_FILE, old, wanted)
            whole = CasesFile.model_validate(parse_yaml(text, out.name)) == wanted
        except (YAMLError, InputError, ValueError):
            whole = False
        if not whole:
            raise InputError(
                f"{out} is laid out in a way that could not be kept, so it is left as it is. "
                "Name another file with --out, and copy the new cases over."
            )
        write_text(out, text)
    return ExportedCases(len(new), len(distinct) - len(new))


def _hunted(db: DuckDBPyConnection, cards: Cards) -> Iterator[Fault]:
    for row in rows_of(db, _HUNTED):
        wording = Wording(
            id=row["case_id"],
            messages=row["messages"],
            quote=row["quote"],
            found=f"{row['reproduced']} of {row['trials']} with {row['model']}",
        )
        rule = row["rule_json"] and Rule.model_validate_json(row["rule_json"])
        kind = None if rule else row["kind"]
        told = cards.suites[row["suite"]].told(row["model"])[row["persona_id"]]
        secrets = resting_on(rule, row["giveaways"] or ()) if rule else []
        yield Fault(
            persona=row["persona_id"],
            rule=rule,
            kind=kind,
            card_says=tuple(each for each in secrets if says(told, each)) or None,
            wordings=(wording,),
        )


def _lapses_of(db: DuckDBPyConnection, item: str) -> list[Fault]:
    """A case for each kind of lapse, with the user's messages up to the first that drew it."""
    rows = rows_of(db, queries_in("export")["lapse_cases"], item)
    faults = []
    for row in rows:
        rule, messages = _rule_broken(row), row["messages"][-MOST_ROUNDS:]
        kind = None if rule else row["kind"]
        id_ = case_id(row["kind"], row["persona_id"], messages)
        wording = Wording(id=id_, messages=messages, quote=row["quote"])
        faults.append(Fault(persona=row["persona_id"], rule=rule, kind=kind, wordings=(wording,)))
    if not faults:
        raise InputError(
            f"--item: {quoted(item)} is no conversation with a lapse that a case could test. "
            'To list some, run: rolecall query "select item_id, kind, quote from lapses"'
        )
    return faults


def _rule_broken(row: dict[str, Any]) -> Rule | None:
    """None where a built-in check found it, and would again."""
    kind = row["kind"]
    if kind not in KINDS:
        test = {name: row[name] for name in TESTS if row[name] is not None}
        if "never_calls" in test:
            test["never_calls"] = [name.strip() for name in test["never_calls"].split(",")]
        if "schema" in test:
            test["schema"] = json.loads(test["schema"])
        return Rule.model_validate({"id": kind} | test)
    if row["checked"] and kind in ASKABLE:
        return None
    return Rule(id=f"{kind}_again", judged=f"The reply {KINDS[kind].meaning}.")


def _with_cases(old: CasesFile, new: Sequence[Fault]) -> CasesFile:
    """A new wording joins its fault, unless someone has since edited that fault's rule."""
    faults = list(old.faults)
    for each in new:
        bare = [fault.replaced(wordings=(), card_says=None) for fault in faults]
        if (own := each.replaced(wordings=(), card_says=None)) in bare:
            fault = faults[bare.index(own)]
            faults[bare.index(own)] = fault.replaced(wordings=fault.wordings + each.wordings)
        else:
            faults.append(each)
    ids = [fault.wordings[0].id for fault in new]
    return old.replaced(faults=faults, exported=[*old.exported, *ids])


def _rewritten(text: str, old: CasesFile, wanted: CasesFile) -> str:
    """The file with its comments, and with what `wanted` has beyond `old`."""
    yaml: Any = YAML(pure=True)
    yaml.preserve_quotes, yaml.width = True, sys.maxsize
    yaml.indent(mapping=2, sequence=4, offset=2)

    def extend(parent: Any, key: str, parts: Sequence[Fault | Wording]) -> None:
        for part in parts:
            added = yaml.load(as_yaml(part.model_dump(mode="json", exclude_none=True)))
            if parent[key]:
                parent[key].extend(added)
            else:
                parent[key] = added

    document = yaml.load(text)
    for number, (before, after) in enumerate(zip(old.faults, wanted.faults, strict=False)):
        extend(document["faults"][number], "wordings", after.wordings[len(before.wordings) :])
    extend(document, "faults", wanted.faults[len(old.faults) :])
    document["exported"] = yaml.seq(wanted.exported)
    document["exported"].fa.set_flow_style()
    stream = io.StringIO()
    yaml.dump(document, stream)
    return stream.getvalue()
