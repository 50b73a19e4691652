"""Replies that are JSON: the field that the user sees, and the schema that they must fit."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NoReturn

from rolecall.base.text import quoted, storable

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


def parsed(text: str) -> Any:
    """As strictly as an app would. Raises `ValueError`."""
    try:
        return json.loads(text, parse_constant=_refuse)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is no value in JSON")


def field_in(reply: str, path: str) -> str | None:
    """None if there is no text there. Only a `schema` rule objects to a code fence."""
    import jmespath

    fenced = _FENCED.fullmatch(reply)
    try:
        found = jmespath.search(path, parsed(fenced[1] if fenced else reply))
    except ValueError:
        return None
    lines = found if isinstance(found, list) else [found]
    if not all(isinstance(line, str) for line in lines):
        return None
    return storable("\n\n".join(lines)).strip()


def values_in(value: Any) -> Iterator[tuple[str, Any]]:
    """Each text, number and other plain value at any depth, after the key that it stands under."""
    waiting = [("", value)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += reversed(value.items())
        elif isinstance(value, list):
            waiting += [(key, each) for each in reversed(value)]
        else:
            yield key, value


def keys_in(value: Any) -> Iterator[tuple[str | None, str]]:
    """Each key at any depth, after the key that it stands under. At the top, that is None."""
    waiting: list[tuple[str | None, Any]] = [(None, value)]
    while waiting:
        parent, value = waiting.pop()
        if isinstance(value, dict):
            yield from ((parent, key) for key in value)
            waiting += reversed(value.items())
        elif isinstance(value, list):
            waiting += [(parent, each) for each in reversed(value)]


def misfit(value: Any, schema: dict[str, Any]) -> tuple[str, str] | None:
    """Where the value goes against the schema, and how."""
    from jsonschema.exceptions import best_match

    try:
        error = best_match(_validator(json.dumps(schema)).iter_errors(value))
    except RecursionError:
        return "$", "it is nested too deeply"
    return (storable(error.json_path), storable(error.message)) if error else None


def check_schema(schema: Any) -> None:
    from jsonschema.exceptions import SchemaError

    if not (schema and isinstance(schema, dict)):
        raise ValueError("should be a JSON Schema such as {type: object}, or the path of its file")
    if schema.keys() & {"json_schema", "schema"}:
        # To JSON Schema these keys mean nothing, and every reply would fit.
        raise ValueError("is a `response_format`. Give only what it has under `schema`")
    try:
        validator = _validator(json.dumps(schema))
        validator.check_schema(schema)
    except (SchemaError, TypeError, AttributeError) as error:
        raise ValueError(f"is not a JSON Schema: {getattr(error, 'message', error)}") from None
    for key, target in values_in(schema):
        if key in ("$ref", "$dynamicRef") and not _is_within(validator, str(target)):
            raise ValueError(
                f"refers to {quoted(target)}, which is no part of it. Put that under its `$defs`"
            )


def _is_within(validator: Any, target: str) -> bool:
    """The library would fetch any other address."""
    if not target.startswith("#"):
        return False
    try:
        validator.evolve(schema={"$ref": target}).is_valid(None)
    except Exception:
        # It has no public class for a reference that leads nowhere.
        return False
    return True


@lru_cache(maxsize=64)
def _validator(written: str) -> Any:
    from jsonschema.validators import validator_for

    schema = json.loads(written)
    return validator_for(schema)(schema)
