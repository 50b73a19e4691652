"""The Pydantic base of all that a user writes."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import PydanticCustomError


class Strict(BaseModel):
    """An immutable model that refuses unknown keys and suggests the near one."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key in cls.model_fields:
                continue
            if key not in (
                known := [each.alias or name for name, each in cls.model_fields.items()]
            ):
                context = {"key": str(key), "hint": suggest(str(key), known)}
                raise PydanticCustomError("unknown_key", "unknown key. {hint}", context)
        return data

    def replaced(self, **changes: Any) -> Self:
        """A changed copy. Pydantic's own would keep cached properties, and so stale keys."""
        return type(self)(
            **{name: getattr(self, name) for name in type(self).model_fields} | changes
        )


StrictT = TypeVar("StrictT", bound=Strict)


def suggest(word: str, known: Iterable[str]) -> str:
    choices = list(known)
    if near := get_close_matches(word.lower(), choices, n=1):
        return f'Did you mean "{near[0]}"?'
    return f"Use one of: {', '.join(choices)}."
