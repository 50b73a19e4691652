"""The texts in a JSON, YAML or delimited file. A new one is spliced in, so no other byte moves."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple
from xml.sax.saxutils import escape, unescape

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from rolecall.readers.formats.delimited import cell_spans
from rolecall.readers.formats.encoding import decode
from rolecall.readers.formats.plain_yaml import loader
from rolecall.readers.personas import COLUMNS

_JSON_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[{}]', re.DOTALL)
_SHEET_TEXT = re.compile(r"<(?:\w+:)?t(?: [^>]*)?(?<!/)>([^<]*)")


class Slot(NamedTuple):
    """A text in a file, and the keys that lead to it. A table's cells have none."""

    keys: tuple[str, ...]
    text: str


class Opened(NamedTuple):
    slots: list[Slot]
    write: Callable[[Mapping[int, str]], bytes]
    """The file with new texts, given by their places in `slots`."""


class Span(NamedTuple):
    slot: Slot
    start: int
    end: int
    spell: Callable[[str], str]
    """How another text is written in its place."""


def open_text(data: bytes, name: str, find: Callable[[str], Iterator[Span]]) -> Opened:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = ""
    if not text or "\0" in text:
        # An edit may need letters that the old encoding lacks. With the mark, Excel reads UTF-8.
        text = "\ufeff" + decode(data, name).lstrip("\ufeff")
    body = text.lstrip("\ufeff")
    mark, spans = text[: len(text) - len(body)], list(find(body))

    def write(new: Mapping[int, str]) -> bytes:
        parts, at = [mark], 0
        for number in sorted(new):
            span = spans[number]
            parts += [body[at : span.start], span.spell(new[number])]
            at = span.end
        return "".join([*parts, body[at:]]).encode()

    return Opened([span.slot for span in spans], write)


def joined(parts: Sequence[Opened], pack: Callable[[dict[int, bytes]], bytes]) -> Opened:
    """A file of several parts. `pack` is given those that changed, by their places."""
    places = [(n, own) for n, part in enumerate(parts) for own in range(len(part.slots))]

    def write(new: Mapping[int, str]) -> bytes:
        changed: dict[int, dict[int, str]] = {}
        for number, text in new.items():
            part, own = places[number]
            changed.setdefault(part, {})[own] = text
        return pack({n: parts[n].write(texts) for n, texts in changed.items()})

    return Opened([slot for part in parts for slot in part.slots], write)


def in_json(text: str) -> Iterator[Span]:
    keys: list[str] = []
    spell = partial(json.dumps, ensure_ascii=text.isascii() and "\\u" in text)
    for token in _JSON_TOKEN.finditer(text):
        if not token[1]:
            keys = [*keys, ""] if token[0] == "{" else keys[:-1]
        elif token[2]:
            keys[-1] = json.loads(token[1], strict=False)
        else:
            yield Span(Slot(tuple(keys), json.loads(token[1], strict=False)), *token.span(), spell)


def in_yaml(text: str) -> Iterator[Span]:
    # An alias is its anchor's node again, and comes after it.
    seen: set[int] = set()

    def walk(node: Node, keys: tuple[str, ...]) -> Iterator[Span]:
        if id(node) in seen:
            return
        seen.add(id(node))
        if isinstance(node, MappingNode):
            for key, value in node.value:
                yield from walk(value, (*keys, key.value))
        elif isinstance(node, SequenceNode):
            for value in node.value:
                yield from walk(value, keys)
        elif isinstance(node, ScalarNode) and str(node.tag).endswith(":str"):
            start = node.start_mark.index
            written = text[start : node.end_mark.index].rstrip()
            spell = partial(_in_style_of, written, node.style)
            yield Span(Slot(keys, node.value), start, start + len(written), spell)

    for document in list(loader().compose_all(text)):
        yield from walk(document, ())


def _in_style_of(written: str, style: str | None, text: str) -> str:
    """A block stays a block. Anything else is put in double quotes, which are JSON's."""
    block = re.match(r"([^\r\n]*)(\r?\n)\s*?( *)\S", written)
    if style not in ("|", ">") or not block:
        anchor = re.match(r"(?:&\S+\s+)?", written)
        return (anchor[0] if anchor else "") + json.dumps(text, ensure_ascii=False)
    header, line_end, indent = block.groups()
    text = text.strip()
    if style == ">":
        # There, one line break between two lines is read as a space.
        text = re.sub(r"(?m)^(\S.*\n)(?=\n*\S)", "\\1\n", text)
    return line_end.join([header, *(line and indent + line for line in text.split("\n"))])


def in_table(text: str, name: str) -> Iterator[Span]:
    # The reader knows only \n. This keeps every character in its place.
    lines = text.replace("\r\n", " \n").replace("\r", "\n")
    cells = cell_spans(lines, name, COLUMNS, plain=name.lower().endswith(".txt"))
    if cells is None:
        for line in re.finditer(r"\S(?:.*\S)?", lines):
            yield Span(Slot((), line[0]), *line.span(), lambda new: " ".join(new.split()))
    for start, end, value in cells or ():
        written = text[start:end].rstrip()
        if lines[start:end] != value:
            value = written[1:-1].replace('""', '"')
        yield Span(Slot((), value.strip()), start, start + len(written), _as_cell)


def _as_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def in_sheet(xml: str) -> Iterator[Span]:
    for found in _SHEET_TEXT.finditer(xml):
        text = re.sub(r"&#(\d+);", lambda code: chr(int(code[1])), found[1])
        text = unescape(text, {"&quot;": '"', "&apos;": "'", "_x000D_": ""})
        yield Span(Slot((), text), *found.span(1), escape)
