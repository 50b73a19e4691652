"""Personas from a table, a character card, a folder of either, or a list in the config."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rolecall.base.templates import render
from rolecall.base.text import as_text
from rolecall.errors import InputError
from rolecall.readers.cards.containers import CARD_SUFFIXES
from rolecall.readers.cards.fields import is_card, read_card
from rolecall.readers.folders import files_at, located
from rolecall.readers.formats.table import SUFFIXES, Column, read_table
from rolecall.spec.cards import Card
from rolecall.spec.personas import Persona, persona_id, slug

PERSONA = Column("persona", ("persona", "description", "人设", "角色设定", "描述", "简介", "角色"))
COLUMNS = (
    Column(PERSONA.name, PERSONA.aliases, required=True),
    Column("id", ("id", "persona_id", "编号")),
    Column("name", ("name", "名字", "姓名", "名称")),
)

_SUFFIXES = tuple(dict.fromkeys([*SUFFIXES, *CARD_SUFFIXES]))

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


def names_a_file(text: str) -> bool:
    """Whether a text that may be either is a path, and not a description."""
    return text.lower().endswith((*_SUFFIXES, "/"))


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


def _from_path(path: Path) -> Iterator[Placed]:
    for file in files_at(path, _SUFFIXES):
        if is_card(file):
            yield file.name, _card_persona(read_card(file))
            continue
        for row in read_table(file, COLUMNS, bare="persona"):
            persona = _persona(row.require("persona"), row.text("id"), row.text("name"), row.extra)
            yield row.place, persona


def _card_persona(card: Card) -> Persona:
    """Its id comes from its name, so that an edited card matches the old one."""
    text = render("card_text", card=card, lore=card.lore_for([]))
    return Persona(
        id=slug(card.name) or persona_id(card.name), text=text, name=card.name, card=card
    )


def _persona(text: str, id_: str, name: str, others: dict[str, object]) -> Persona:
    attributes = {str(key): as_text(value) for key, value in others.items() if as_text(value)}
    return Persona(id=id_ or persona_id(text), text=text, name=name, attributes=attributes)


def _distinct(placed: Iterable[Placed]) -> list[Persona]:
    personas, places = [], dict[tuple[str, str], str]()
    for place, persona in placed:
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
