"""The config file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from rolecall.errors import InputError
from rolecall.readers.formats.documents import read_document
from rolecall.readers.formats.encoding import decoding
from rolecall.readers.python_values import as_if_in, plain
from rolecall.readers.validation import validate
from rolecall.spec.config import Config
from rolecall.spec.files import FileOptions
from rolecall.spec.personas import slug

ConfigSource = Path | Mapping[str, object]


@contextmanager
def opened_config(source: ConfigSource) -> Iterator[tuple[Config, Path]]:
    """The config and its place. Within this, the files that it names are read by its `encoding`."""
    # The config may need the setting itself, so it is first read by a guess, to find it.
    with decoding(None, setting=None):
        if isinstance(source, Path):
            path, document = source, _document(source)
        else:
            path = as_if_in("config")
            document = {key: plain(value, path, [key]) for key, value in source.items()}
        stated = {key: value for key, value in document.items() if key == "encoding"}
        encoding = validate(FileOptions, stated, path).encoding
    with decoding(encoding, setting="`encoding` in the config"):
        if isinstance(source, Path):
            yield read_config(path), path
        else:
            yield validate(Config, {"name": "run", **document}, path), path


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
