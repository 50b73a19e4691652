"""A file of chat logs as entries, each of which goes to the reader of the program that wrote it."""

from pathlib import Path

from rolecall.base.text import storable
from rolecall.errors import InputError
from rolecall.readers.formats.documents import is_json_lines, parse_json, parse_json_lines
from rolecall.readers.formats.limits import too_deep
from rolecall.readers.formats.loose import has_any, mapping
from rolecall.readers.formats.text import read_text
from rolecall.readers.logs.api_records import MESSAGE_LISTS, read_record
from rolecall.readers.logs.messages import ROLE_KEYS
from rolecall.readers.logs.programs import program_of
from rolecall.readers.logs.transcripts import Entry, Read, Transcript

LOG_SUFFIXES = (".json", ".jsonl", ".ndjson")


def read_file(path: Path) -> Read:
    if path.suffix.lower() not in LOG_SUFFIXES:
        raise InputError(
            f"{path.name}: this kind of file is not read as a chat log. "
            f"Export the chat as one of {', '.join(LOG_SUFFIXES)}."
        )
    try:
        for entry in _entries(path):
            for found in read_entry(entry):
                if isinstance(found, Transcript):
                    found.file = storable(path.name)
                yield found
    except RecursionError:
        raise too_deep(path.name) from None


def read_entry(entry: Entry) -> Read:
    program = program_of(entry.value)
    yield from program.read(entry) if program else [read_record(entry)]


def _entries(path: Path) -> list[Entry]:
    name, text = path.name, read_text(path)
    if is_json_lines(text, path.suffix.lower()):
        unit, numbered = "line", parse_json_lines(text, name, trees=True)
    elif isinstance(document := _unwrapped(parse_json(text, name, trees=True)), list):
        unit, numbered = "entry", list(enumerate(document, 1))
    else:
        return [Entry(name, path.stem, document)]
    entries = [
        Entry(f"{name}, {unit} {number}", f"{path.stem}-{number}", value)
        for number, value in numbered
        if value is not None
    ]
    values = [entry.value for entry in entries]
    if values and _are_messages(values):
        return [Entry(name, path.stem, values, [entry.place for entry in entries])]
    return entries


def _are_messages(values: list[object]) -> bool:
    """Whether they are the messages of one conversation, rather than a conversation each."""
    if has_any(values[0], MESSAGE_LISTS) or program_of(values[0]):
        return False
    return has_any(values[0], ROLE_KEYS) or program_of(values) is not None


def _unwrapped(document: object) -> object:
    """The list of conversations, if it stands under a key."""
    if program_of(document):
        return document
    lists = {
        key: each for key, each in mapping(document).items() if isinstance(each, list) and each
    }
    keys = [key for key in MESSAGE_LISTS if key in lists] or list(lists)
    wrapped = [
        lists[key]
        for key in keys
        if has_any(lists[key][0], (*MESSAGE_LISTS, "request")) or program_of(lists[key][0])
    ]
    return wrapped[0] if len(wrapped) == 1 else document
