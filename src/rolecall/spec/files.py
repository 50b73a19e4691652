"""How a user's files are to be read."""

from pydantic import field_validator

from rolecall.base.strict import Strict
from rolecall.base.text import quoted


def check_encoding(name: str | None) -> None:
    try:
        "a".encode("utf-8" if name is None else name)
    except (LookupError, ValueError):
        raise ValueError(
            f"{quoted(name)} is not an encoding. Name one such as gb18030, big5 or cp1252"
        ) from None


class FileOptions(Strict):
    """The keys of a config that are needed before it can be read for good."""

    encoding: str | None = None
    """The encoding of this config and of the files that it names, such as `gb18030`, where they are
    not Unicode. By default it is guessed."""

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, name: str | None) -> str | None:
        check_encoding(name)
        return name
