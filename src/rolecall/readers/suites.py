"""Suite files: the shipped ones and the user's own."""

from pathlib import Path
from typing import Any

from rolecall.base.resources import DATA
from rolecall.base.strict import suggest
from rolecall.errors import InputError
from rolecall.readers.formats.documents import read_document
from rolecall.spec.suites import LANGUAGES

RETIRED = {
    "chat_logs": "Write `character` in its place, with the same options: its judge agrees with "
    "people far better. It takes up to 500 rounds of a log, so add `rounds: 50` to keep the old "
    "limit. Earlier runs still open.",
}


def shipped_suites() -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA / "suites").glob("*.yaml"))}


def find_suite(name: str, where: str) -> Path:
    shipped = shipped_suites()
    if name in RETIRED:
        raise InputError(f"{where}: this suite is retired. {RETIRED[name]}")
    if name not in shipped:
        raise InputError(
            f"{where}: no such suite. {suggest(name, shipped)} "
            "For a suite of your own, give its `file`."
        )
    return shipped[name]


def read_suite(path: Path) -> dict[str, Any]:
    document = read_document(path)
    if not isinstance(document, dict):
        raise InputError(
            f"{path.name}: a suite file is a mapping with `tasks`. See docs/benchmarks.md."
        )
    return document


def in_language(node: Any, language: str) -> Any:
    """Replace each text written as `{en: ..., zh: ...}` by its wording in `language`."""
    if not isinstance(node, dict):
        return node
    if node and all(key in LANGUAGES for key in node):
        return node.get(language)
    return {key: in_language(value, language) for key, value in node.items()}
