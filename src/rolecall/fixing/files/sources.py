"""The file that a persona came from, and which of its texts make that persona.

Nothing here knows a dialect's layout. Texts are marked, the file is read again by the usual
reader, and the marks show where each text went. An edited persona is read from its file in the same
way, so what is proven is exactly what is written.
"""

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from rolecall.base.progress import Watcher, watched_by
from rolecall.base.text import fold, quoted, unix_lines
from rolecall.errors import InputError
from rolecall.fixing.files.formats import open_file
from rolecall.fixing.files.texts import Opened, Slot
from rolecall.readers.cards.dialects import TEXT_HEADERS
from rolecall.readers.folders import files_at, located
from rolecall.readers.formats.encoding import decoding
from rolecall.readers.formats.rows import tidy
from rolecall.readers.formats.table import read_table
from rolecall.readers.formats.text import read_bytes
from rolecall.readers.personas import COLUMNS, PERSONA_SUFFIXES, names_a_file, read_personas
from rolecall.spec.personas import Persona, free_id
from rolecall.tables.exporting import as_yaml

INLINE = "personas.yaml"
"""The file for personas that are written in the config."""

# What the dialects call the texts that say who a character is and how to play it.
_PROSE = {
    *map(fold, TEXT_HEADERS),
    *("personality", "scenario", "system prompt", "post history instructions", "profile"),
    *("char persona", "world scenario", "context", "attributes", "bio", "lore", "system"),
    *("systemprompt", "posthistoryinstructions", "aipersona", "baseprompt", "narrative"),
    "formattinginstructions",
}
# To fill in any other blank, such as a system prompt, would displace what stands in for it.
_MAY_BE_BLANK = ("description", "post history instructions")
_MARK = re.compile(r"rolecallslot(\d+)x")
# Two texts that are this alike are versions of one.
ALIKE = 0.8


class _Unheard(Watcher):
    """What a file's reader has to say was said when the config was loaded."""

    def doubted(self, message: str) -> None: ...


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    data: bytes
    encoding: str | None = None
    path: Path | None = None

    @cached_property
    def opened(self) -> Opened:
        with decoding(self.encoding, setting=None):
            return open_file(self.data, self.name)

    @cached_property
    def personas(self) -> list[Persona]:
        return self.read(self.data)

    def read(self, data: bytes) -> list[Persona]:
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / self.name).write_bytes(data)
            with watched_by(_Unheard()), decoding(self.encoding, setting=None):
                return read_personas(self.name, Path(folder), self.name)


@dataclass(frozen=True)
class Field:
    """A text of one persona, as its file has it: with its macros."""

    text: str
    slot: int
    copies: tuple[int, ...] = ()
    """The slots that repeat it for older programs."""


@dataclass(frozen=True)
class Editable:
    source: Source
    place: int
    """Among the file's personas."""
    fields: Mapping[str, Field]

    def persona_with(self, texts: Mapping[int, str]) -> Persona:
        """As it is read from the file once these slots have these texts."""
        before, after = self.source.personas, self.source.read(self.source.opened.write(texts))
        others = [[*each[: self.place], *each[self.place + 1 :]] for each in (before, after)]
        if len(before) != len(after) or others[0] != others[1]:
            raise InputError(f"{self.source.name}: the edit would change other personas too.")
        return after[self.place]


def editables(
    personas: Sequence[Persona], given: object, folder: Path, encoding: str | None
) -> dict[str, Editable]:
    """`given` is the value of the config's `personas` that they were read from."""
    found: dict[str, Editable] = {}
    for source in _sources(given, folder, encoding):
        places = {(each.text, each.card): place for place, each in enumerate(source.personas)}
        for persona in personas:
            if (place := places.get((persona.text, persona.card))) is not None:
                found.setdefault(persona.id, _editable(source, place))
    for persona in personas:
        if persona.id not in found:
            raise InputError(
                f"{quoted(persona.id)} is in no file under `personas`, so there is no card to "
                "edit. Save it as one, and name that there."
            )
    return found


def _sources(given: object, folder: Path, encoding: str | None) -> Iterator[Source]:
    entries = [given] if isinstance(given, str) else given if isinstance(given, list) else []
    paths = [e for e in entries if isinstance(e, str) and (e is given or names_a_file(e))]
    for written in paths:
        with watched_by(_Unheard()):
            files = files_at(located(folder, written), PERSONA_SUFFIXES)
        for file in files:
            source = Source(file.name, read_bytes(file), encoding, file)
            try:
                source.personas  # noqa: B018
            except InputError:
                continue  # it is no card, and the run left it out too
            yield source
    if inline := [entry for entry in entries if entry not in paths]:
        lines = (_entry(persona) for persona in read_personas(inline, folder, INLINE))
        yield Source(INLINE, "".join(lines).encode())


def _entry(persona: Persona) -> str:
    """With its id, which would otherwise change with its text."""
    fields = {"id": persona.id, "name": persona.name, "persona": persona.text} | persona.attributes
    return as_yaml({key: value for key, value in fields.items() if value})


def _editable(source: Source, place: int) -> Editable:
    try:
        fields = _fields(source, place)
    except Exception:
        # The reader mends more than can be written back, and libraries fail in many ways.
        fields = {}
    if not fields:
        raise InputError(
            f"{source.path or source.name}: an edit to {quoted(source.personas[place].id)} could "
            "not be written back into this file. Export it as a JSON card, or put its text in "
            "one plain cell of a CSV file, and run that."
        )
    return Editable(source, place, fields)


def _fields(source: Source, place: int) -> dict[str, Field]:
    slots, names = source.opened.slots, _names(source, source.personas[place])
    marked = {n: f"{slots[n].text.rstrip()} rolecallslot{n}x" for n in names}
    went = [
        {int(number) for number in _MARK.findall(each.model_dump_json(include={"text", "card"}))}
        for each in source.read(source.opened.write(marked))
    ]
    own = went.pop(place)
    unread = [] if went else sorted(names.keys() - own)
    fields: dict[str, Field] = {}
    for n in sorted(own.difference(*went)):
        if slots[n].text.strip() or fold(names[n]) in _MAY_BE_BLANK:
            copies = tuple(other for other in unread if _is_copy(slots[other], slots[n]))
            fields[free_id(names[n], fields)] = Field(unix_lines(slots[n].text), n, copies)
    return fields


def _names(source: Source, persona: Persona) -> dict[int, str]:
    """The slots that may be the persona's prose, each with what it is called."""
    slots = dict(enumerate(source.opened.slots))
    if persona.card is None:
        return {n: "persona" for n, slot in slots.items() if tidy(slot.text) == tidy(persona.text)}
    if source.path and not any(slot.keys for slot in slots.values()):
        with decoding(source.encoding, setting=None):
            rows = read_table(source.path, COLUMNS, bare="persona")
        cells = (cell for row in rows for cell in (row.extra | row.cells).items())
        headers = {value: (header,) for header, value in cells if isinstance(value, str)}
        slots = {n: Slot(headers.get(str(tidy(s.text)), ()), s.text) for n, s in slots.items()}
    return {
        n: slot.keys[-1]
        for n, slot in slots.items()
        if slot.keys and (fold(slot.keys[-1]) in _PROSE or "attributes" in slot.keys)
    }


def _is_copy(one: Slot, other: Slot) -> bool:
    """V2 and V3 repeat the fields beside `data`, and an image may hold the card twice."""
    if [key for key in one.keys if key != "data"] != [key for key in other.keys if key != "data"]:
        return False
    return SequenceMatcher(None, one.text.split(), other.text.split(), False).ratio() >= ALIKE
