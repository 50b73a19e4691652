"""Personas from a table, a character card, a folder of either, or a list in the config."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.strict import suggest
from rolecall.base.text import as_text, fold, quoted
from rolecall.errors import InputError
from rolecall.readers.cards.containers import CONTAINER_SUFFIXES, NoCardError
from rolecall.readers.cards.dialects import TEXT_HEADERS, Fields
from rolecall.readers.cards.fields import cards_among, cards_in, to_card
from rolecall.readers.folders import files_at, located
from rolecall.readers.formats.table import SUFFIXES, Column, Row, read_table
from rolecall.spec.cards import Card
from rolecall.spec.personas import Persona, name_key, persona_id, slug

PERSONA = Column("persona", tuple(map(fold, TEXT_HEADERS)))
COLUMNS = (
    Column(PERSONA.name, (*PERSONA.aliases, "profile", "bio"), required=True),
    Column("id", ("id", "persona_id", "编号")),
    Column("name", ("name", "名字", "姓名", "名称")),
)

PERSONA_SUFFIXES = (*SUFFIXES, *CONTAINER_SUFFIXES)

Placed = tuple[str, Persona]


def read_personas(source: object, folder: Path, where: str) -> list[Persona]:
    """`source` is a path relative to `folder`, or a list of paths, descriptions and mappings."""
    if isinstance(source, str):
        return _distinct(_from_path(located(folder, source)))
    if not isinstance(source, list) or not source:
        raise InputError(f"{where}: should be a file, a folder or a list of personas.")
    return _distinct(
        placed
        for number, entry in enumerate(source)
        for placed in _from_entry(entry, folder, f"{where}[{number}]")
    )


def with_machines(
    personas: Sequence[Persona], machines: Mapping[str, bool], where: str
) -> list[Persona]:
    """With the user's word on which are machines, by id or name."""
    keys = {name_key(key) for each in personas for key in (each.id, each.name)}
    for written in machines:
        if name_key(written) not in keys:
            ids = [each.id for each in personas]
            raise InputError(f"{where}: no persona is {quoted(written)}. {suggest(written, ids)}")
    said = {name_key(written): machine for written, machine in machines.items()}
    return [
        each.replaced(machine=said.get(name_key(each.id), said.get(name_key(each.name))))
        for each in personas
    ]


def names_a_file(text: str) -> bool:
    """Whether a text that may be either is a path, and not a description."""
    return text.lower().endswith((*PERSONA_SUFFIXES, "/"))


def _from_entry(entry: object, folder: Path, where: str) -> Iterator[Placed]:
    if isinstance(entry, str) and names_a_file(entry):
        yield from _from_path(located(folder, entry))
        return
    fields = dict(entry) if isinstance(entry, dict) else {"persona": entry}
    text = fields.pop("persona", None) or fields.pop("description", None)
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"{where}: should be a description, or a mapping with `persona`.")
    id_, name = as_text(fields.pop("id", None)), as_text(fields.pop("name", None))
    yield where, _persona(text.strip(), id_, name, fields)


def _from_path(path: Path) -> list[Placed]:
    placed: list[Placed] = []
    others = []
    for file in files_at(path, PERSONA_SUFFIXES):
        try:
            placed += _from_file(file)
        except NoCardError as error:
            others.append(error)
    if not placed:
        raise others[0]
    for other in others:
        watcher().doubted(Notice("cards.left_out", reason=str(other)))
    return placed


def _from_file(file: Path) -> Iterator[Placed]:
    cards = cards_in(file)
    rows = [] if cards else read_table(file, COLUMNS, bare="persona")
    if cards := cards or _cards_in_rows(rows):
        for place, fields in cards:
            # A card's own file may hold the id that some site gave it.
            id_ = "" if place == file.name else as_text(fields.get("id"))
            yield place, _card_persona(to_card(fields, place), id_)
        return
    if raw := next((row for row in rows if "{{char}}" in row.text("persona").lower()), None):
        watcher().doubted(Notice("cards.not_a_card", place=raw.place, macro="{{char}}"))
    for row in rows:
        yield (
            row.place,
            _persona(row.require("persona"), row.text("id"), row.text("name"), row.extra),
        )


def _cards_in_rows(rows: list[Row]) -> list[tuple[str, Fields]]:
    own = {"id": "id", "name": "name", "description": "persona"}
    entries = [(row.place, row.extra | {key: row.cells[own[key]] for key in own}) for row in rows]
    return cards_among(entries, alone=False) if any(row.cells["name"] for row in rows) else []


def _card_persona(card: Card, id_: str) -> Persona:
    """By default its id comes from its name, so that an edited card matches the old one."""
    text = card.described(card.lore_for([]))
    id_ = id_ or slug(card.name) or persona_id(card.name)
    return Persona(id=id_, text=text, name=card.name, card=card)


def _persona(text: str, id_: str, name: str, others: dict[str, object]) -> Persona:
    attributes = {str(key): as_text(value) for key, value in others.items() if as_text(value)}
    return Persona(id=id_ or persona_id(text), text=text, name=name, attributes=attributes)


def _told_apart(placed: list[Placed]) -> Iterator[Placed]:
    """A card's id drops its name's combining marks, unless another's would then be the same."""
    uses = Counter(persona.id for _, persona in placed)
    for place, persona in placed:
        clashes = uses[persona.id] > 1 and persona.card and persona.id == slug(persona.name)
        yield place, persona.replaced(id=name_key(persona.name)) if clashes else persona


def _distinct(placed: Iterable[Placed]) -> list[Persona]:
    personas, places = [], dict[tuple[str, str], str]()
    for place, persona in _told_apart(list(placed)):
        # The same text twice would get the same replies, and count as two in every interval.
        for what, value in (("text", f"{persona.name}\n{persona.text}"), ("id", persona.id)):
            if (what, value) in places:
                raise InputError(
                    f"{place}: this persona has the same {what} as the one at "
                    f"{places[what, value]}. Change or delete one."
                )
            places[what, value] = place
        personas.append(persona)
    return personas
