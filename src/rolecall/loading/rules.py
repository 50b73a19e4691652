"""Looks up what rules name: the file of a schema, and personas."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rolecall.base.strict import suggest
from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.readers.folders import located
from rolecall.readers.formats.documents import read_document
from rolecall.spec.json_replies import check_schema
from rolecall.spec.lapses import Rule
from rolecall.spec.personas import Persona, name_key


def with_schema(rule: Rule, folder: Path) -> Rule:
    if not isinstance(rule.schema_, str):
        return rule
    path = located(folder, rule.schema_)
    schema = read_document(path)
    try:
        check_schema(schema)
    except ValueError as error:
        raise InputError(f'{path.name}, the `schema` of the rule "{rule.id}": {error}.') from None
    return rule.replaced(schema_=schema)


def with_persona_ids(rule: Rule, personas: Sequence[Persona], where: str) -> Rule:
    """A mistyped name would leave the rule unchecked, and so is refused."""
    if rule.personas is None:
        return rule
    for written in rule.personas:
        if not any(is_among(each, [written]) for each in personas):
            raise InputError(
                f'{where}: "{rule.id}" is for {quoted(written)}, and there is no such persona. '
                + suggest(written, [each.id for each in personas])
            )
    return rule.replaced(personas=sorted({p.id for p in personas if is_among(p, rule.personas)}))


def is_among(persona: Persona, written: Iterable[str]) -> bool:
    return any(name_key(each) in (name_key(persona.id), name_key(persona.name)) for each in written)
