"""Looks up what rules name: the file of a schema, personas and tools."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rolecall.base.strict import suggest
from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.readers.folders import located
from rolecall.readers.formats.documents import read_document
from rolecall.spec.json_replies import check_schema
from rolecall.spec.lapses import Rule
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona, name_key
from rolecall.spec.runs import Dialogue
from rolecall.spec.tools import Offered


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


def need_tools(part: Dialogue, where: str) -> None:
    """A rule against a call that nobody could make would always be reported as kept."""
    rules = [*part.rules, *(case.rule for case in part.cases if case.rule)]
    for rule in rules if part.models else ():
        for model in part.models if rule.never_calls else ():
            if model.http and not model.http.tool_calls:
                raise InputError(
                    f'{where}: "{rule.id}" is about calls, and those of "{model.name}" would not '
                    "be seen. Say where its replies list them, with `tool_calls` under `http`."
                )
        for tool in rule.never_calls or ():
            if not any(_may_call(model, tool) for model in part.models):
                raise InputError(
                    f'{where}: "{rule.id}" is about the tool {quoted(tool)}, and no model can call '
                    "it. Check its name against a model's `tools`."
                )


def _may_call(model: Model, tool: str) -> bool:
    return model.keeps_state or Offered.of([model.tools, model.params]).has(tool)


def is_among(persona: Persona, written: Iterable[str]) -> bool:
    return any(name_key(each) in (name_key(persona.id), name_key(persona.name)) for each in written)
