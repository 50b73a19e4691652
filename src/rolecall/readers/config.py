"""The config file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rolecall.errors import InputError
from rolecall.readers.formats.documents import read_document
from rolecall.readers.formats.encoding import decoding
from rolecall.readers.validation import validate
from rolecall.spec.config import Config
from rolecall.spec.files import FileOptions
from rolecall.spec.personas import slug


@contextmanager
def files_of(path: Path) -> Iterator[None]:
    """Within this, the config at `path` and the files that it names are read by its `encoding`."""
    # The config may be such a file itself, so it is first read by a guess, to find the setting.
    with decoding(None, setting=None):
        stated = {key: value for key, value in _document(path).items() if key == "encoding"}
        encoding = validate(FileOptions, stated, path).encoding
    with decoding(encoding, setting="`encoding` in the config"):
        yield


def read_config(path: Path) -> Config:
    return validate(Config, {"name": slug(path.stem) or "run", **_document(path)}, path)


def _document(path: Path) -> dict[str, object]:
    if not path.exists():
        raise InputError(f"{path}: no such file. `rolecall init` writes a config to start from.")
    document = read_document(path)
    if not isinstance(document, dict):
        raise InputError(
            f"{path.name}: a config is a mapping with `models`, `judges` and `suites`. "
            "`rolecall init` writes one to start from."
        )
    return document
