"""Opens any file of personas for editing. In an image or an archive, only the card is touched."""

import base64
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from copy import copy
from functools import partial
from pathlib import Path

from rolecall.fixing.files.texts import (
    Opened,
    Slot,
    in_json,
    in_sheet,
    in_table,
    in_yaml,
    joined,
    open_text,
)
from rolecall.readers.cards.containers import (
    CONTAINER_SUFFIXES,
    KEYWORDS,
    MAX_CARD_BYTES,
    PNG,
    TEXT_CHUNKS,
    ZIP,
    card_chunks,
    from_base64,
)
from rolecall.readers.formats.documents import DOCUMENT_SUFFIXES, YAML_SUFFIXES


def open_file(data: bytes, name: str) -> Opened:
    """As in reading, the content decides before the name."""
    suffix = Path(name).suffix.lower()
    if data.startswith(PNG):
        return _open_png(data, name)
    if data.startswith(ZIP) or suffix in CONTAINER_SUFFIXES:
        return _open_zip(data)
    if suffix == ".parquet":
        return _open_parquet(data)
    if suffix in DOCUMENT_SUFFIXES:
        return open_text(data, name, in_yaml if suffix in YAML_SUFFIXES else in_json)
    return open_text(data, name, partial(in_table, name=name))


def _open_png(data: bytes, name: str) -> Opened:
    """Older programs read the chunk `chara`, and newer ones `ccv3`, so both are edited."""
    texts = card_chunks(data, name)
    keywords = [keyword for keyword in KEYWORDS if keyword in texts]

    def pack(changed: dict[int, bytes]) -> bytes:
        cards = {keywords[number]: card for number, card in changed.items()}
        parts, at = [], 0
        for start, end, keyword in _text_chunks(data):
            if keyword.lower() in cards:
                body = keyword + b"\0" + base64.b64encode(cards[keyword.lower()])
                checksum = struct.pack(">I", zlib.crc32(b"tEXt" + body))
                parts += [data[at:start], struct.pack(">I", len(body)), b"tEXt", body, checksum]
                at = end
        return b"".join([*parts, data[at:]])

    return joined([open_text(from_base64(texts[each]), name, in_json) for each in keywords], pack)


def _text_chunks(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    start, kind = len(PNG), b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, start)
        end = start + length + 12
        if kind in TEXT_CHUNKS:
            yield start, end, data[start + 8 : start + 14].partition(b"\0")[0]
        start = end


def _open_zip(data: bytes) -> Opened:
    """A CHARX, perhaps behind a JPEG, a BYAF or a workbook."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = archive.infolist()
    is_charx = any(each.filename.lower() == "card.json" for each in members)
    parts: dict[str, Opened] = {}
    for member in members:
        name = member.filename.lower()
        is_card = name == "card.json" if is_charx else name.endswith(".json")
        is_sheet = name.startswith(("xl/sharedstrings", "xl/worksheets/sheet"))
        if (is_card or is_sheet) and member.file_size <= MAX_CARD_BYTES:
            find = in_json if is_card else in_sheet
            parts[member.filename] = open_text(archive.read(member), name, find)

    def pack(changed: dict[int, bytes]) -> bytes:
        new = {[*parts][number]: content for number, content in changed.items()}
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as written:
            written.comment = archive.comment
            for member in members:
                written.writestr(copy(member), new.get(member.filename) or archive.read(member))
        return data[: min(each.header_offset for each in members)] + packed.getvalue()

    return joined([*parts.values()], pack)


def _open_parquet(data: bytes) -> Opened:
    import polars as pl

    frame = pl.read_parquet(data)
    cells = [
        (column.name, row, text)
        for column in frame.select(pl.col(pl.String))
        for row, text in enumerate(column)
        if text is not None
    ]

    def write(new: Mapping[int, str]) -> bytes:
        columns = {name: frame[name].to_list() for name in {cells[number][0] for number in new}}
        for number, text in new.items():
            name, row, _ = cells[number]
            columns[name][row] = text
        packed = io.BytesIO()
        frame.with_columns(pl.DataFrame(columns)).write_parquet(packed)
        return packed.getvalue()

    return Opened([Slot((name,), text) for name, _, text in cells], write)
