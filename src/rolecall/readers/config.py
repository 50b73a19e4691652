"""The config file."""

from pathlib import Path

from rolecall.errors import InputError
from rolecall.readers.formats.documents import read_document
from rolecall.readers.validation import validate
from rolecall.spec.config import Config
from rolecall.spec.personas import slug


def read_config(path: Path) -> Config:
    if not path.exists():
        raise InputError(f"{path}: no such file. `rolecall init` writes a config to start from.")
    document = read_document(path)
    if not isinstance(document, dict):
        raise InputError(
            f"{path.name}: a config is a mapping with `models`, `judges` and `suites`. "
            "`rolecall init` writes one to start from."
        )
    return validate(Config, {"name": slug(path.stem) or "run", **document}, path)
