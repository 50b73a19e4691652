"""The JSON of a character card, out of a .json, .png or .charx file."""

import base64
import binascii
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from rolecall.errors import InputError
from rolecall.readers.formats.documents import parse_json
from rolecall.readers.formats.limits import MEGABYTE
from rolecall.readers.formats.text import read_bytes, to_text, unfenced

CARD_SUFFIXES = (".json", ".png", ".charx")

# docs/cards.md states the same numbers.
MAX_CARD_BYTES = 16 * MEGABYTE
MAX_MARKS = 1_000_000
MAX_PARTS = 50_000

EXPORT_AGAIN = "Export the card again from the program that made it."

_PNG = b"\x89PNG\r\n\x1a\n"
_ZIP = b"PK\x03\x04"
_ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_KEYWORDS = (b"ccv3", b"chara")


def read_card_json(path: Path) -> object:
    """Downloads are often renamed, so the content decides among the three forms."""
    data, name, suffix = read_bytes(path), path.name, path.suffix.lower()
    if suffix not in CARD_SUFFIXES:
        raise InputError(
            f"{name}: this kind of file is not read as a character card. "
            f"Export the card as one of {', '.join(CARD_SUFFIXES)}."
        )
    if data.startswith(_PNG):
        return parse_card_json(_from_png(data, name), f"{name}, embedded card")
    if data.startswith(_ZIP) or suffix == ".charx":
        return parse_card_json(_from_zip(data, name), f"{name}, card.json")
    if suffix == ".png":
        raise InputError(
            f"{name}: this is not a PNG image, though it is named as one. "
            "Download the original card, not its preview, or export it as JSON."
        )
    return parse_card_json(data, name)


def parse_card_json(data: bytes, place: str) -> object:
    if is_oversized(data):
        raise _too_large(place)
    return parse_json(unfenced(to_text(data, place)), place)


def is_oversized(data: bytes) -> bool:
    # Decoding takes time by the line and parsing by the value. These marks bound both.
    return len(data) > MAX_CARD_BYTES or sum(map(data.count, b",[{\r\n")) > MAX_MARKS


def _too_large(place: str) -> InputError:
    return InputError(
        f"{place}: the card's JSON is over the limit of {MAX_CARD_BYTES // MEGABYTE} MB or of "
        f"{MAX_MARKS:,} commas, opening brackets and line breaks. "
        "Remove embedded assets and unused lore."
    )


def _damaged(name: str, what: str) -> InputError:
    return InputError(f"{name}: {what} is damaged or cut short. {EXPORT_AGAIN}")


def _from_png(data: bytes, name: str) -> bytes:
    """Pillow reaches text after the image data only by decoding pixels, and unpacks only 1 MB."""
    found: dict[bytes, tuple[bytes, int, int]] = {}
    for kind, start, end in _chunks(data, name):
        if kind in _TEXT_CHUNKS:
            keyword = data[start : min(end, start + 80)].partition(b"\0")[0]
            found.setdefault(keyword.lower(), (kind, start, end))
    keyword = next((keyword for keyword in _KEYWORDS if keyword in found), b"")
    if not keyword:
        raise InputError(
            f"{name}: this image holds no character card (no text chunk ccv3 or chara). "
            "Image editors and chat apps strip it: use the original file, or export it as JSON."
        )
    kind, start, end = found[keyword]
    body = data[start:end]
    if zlib.crc32(body, zlib.crc32(kind)) != int.from_bytes(data[end : end + 4]):
        raise _damaged(name, "the card in this image")
    try:
        return _from_base64(_chunk_text(kind, body[len(keyword) + 1 :], name))
    except (zlib.error, binascii.Error):
        raise _damaged(name, "the card in this image") from None


def _chunks(data: bytes, name: str) -> Iterator[tuple[bytes, int, int]]:
    """Each chunk's type, and where its body starts and ends."""
    position = len(_PNG)
    for _ in range(MAX_PARTS):
        if position + 8 > len(data):
            raise _damaged(name, "the image")
        length, kind = struct.unpack_from(">I4s", data, position)
        if kind == b"IEND":
            return
        start, end = position + 8, position + 8 + length
        yield kind, start, end
        position = end + 4
    raise InputError(
        f"{name}: the image has more than {MAX_PARTS:,} chunks, which is the limit. "
        "Export the card as JSON."
    )


def _chunk_text(kind: bytes, body: bytes, name: str) -> bytes:
    """`body` is what follows the keyword (PNG specification, "Textual information")."""
    if kind == b"zTXt":
        packed, text = True, body[1:]
    elif kind == b"iTXt":
        packed, text = body[:1] == b"\1", body[2:].split(b"\0", 2)[-1]
    else:
        packed, text = False, body
    # Base64 is a third longer than what it holds, and may be broken into lines.
    limit = MAX_CARD_BYTES * 3 // 2
    if packed:
        text = zlib.decompressobj().decompress(text, limit + 1)
    if len(text) > limit:
        raise _too_large(name)
    return text


def _from_base64(text: bytes) -> bytes:
    if text.lstrip().startswith(b"{"):
        return text
    letters = text.translate(bytes.maketrans(b"-_", b"+/"), b" \t\r\n\0=")
    return base64.b64decode(letters + b"=" * (-len(letters) % 4), validate=True)


def _from_zip(data: bytes, name: str) -> bytes:
    # zipfile reads the whole directory before it can be asked how long that is.
    if data.count(_ZIP_DIRECTORY_ENTRY) > MAX_PARTS:
        raise InputError(
            f"{name}: the archive holds more than {MAX_PARTS:,} files, which is the limit. "
            "Export the card as JSON."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _card_member(archive, name)
    except InputError:
        raise
    except Exception as error:
        # On damaged input zipfile passes on the errors of struct, zlib, codecs and seek as well.
        raise InputError(f"{name}: not a readable CHARX (zip) archive. {EXPORT_AGAIN}") from error


def _card_member(archive: zipfile.ZipFile, name: str) -> bytes:
    members = (info for info in archive.infolist() if info.filename.lower() == "card.json")
    member = next(members, None)
    if member is None:
        raise InputError(
            f"{name}: there is no card.json at the root of the archive. "
            "Zip the card's files themselves, not their folder, or export the card again."
        )
    if member.flag_bits & 1:
        raise InputError(f"{name}: the archive has a password. Export the card without one.")
    # zipfile unpacks bzip2 and LZMA without a bound, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            f"{name}: card.json is packed by a method other than Deflate. "
            "Unpack it, and name card.json itself."
        )
    if member.file_size > MAX_CARD_BYTES:
        raise _too_large(name)
    with archive.open(member) as stream:
        return stream.read(MAX_CARD_BYTES + 1)
