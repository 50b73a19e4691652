"""The JSON of a character card, out of an image or an archive."""

import base64
import io
import struct
import zipfile
from functools import partial

from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.readers.cards.backyard import MANIFEST, from_archive
from rolecall.readers.formats.documents import parse_json
from rolecall.readers.formats.limits import MEGABYTE, too_many
from rolecall.readers.formats.text import to_text

_ARCHIVES = (".charx", ".byaf")
CONTAINER_SUFFIXES = (".png", *_ARCHIVES, ".jpg", ".jpeg", ".webp")

# docs/cards.md states the same numbers.
MAX_CARD_BYTES = 16 * MEGABYTE
MAX_MARKS = 1_000_000
MAX_PARTS = 50_000

EXPORT_AGAIN = "Export the card again from the program that made it."

PNG = b"\x89PNG\r\n\x1a\n"
_JPEG = b"\xff\xd8\xff"
ZIP = b"PK\x03\x04"
_ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
KEYWORDS = (b"ccv3", b"chara")
_BASE64_JSON = b"eyJ"


class NoCardError(InputError):
    """A file that lies beside cards and is none, such as a portrait. In a folder it is left out."""


def unpack_card(data: bytes, name: str, suffix: str) -> object:
    """None for a text file. Downloads are often renamed, so the content decides."""
    if data.startswith(PNG):
        return _parsed(_from_png(data, name), f"{name}, embedded card")
    # RisuAI puts a CHARX behind a JPEG, and a zip is read from its end.
    if data.startswith(ZIP) or suffix in _ARCHIVES or (data[:3] == _JPEG and b"card.json" in data):
        return _from_zip(data, name)
    if suffix in CONTAINER_SUFFIXES:
        raise NoCardError(
            f"{name}: this is not a PNG image, nor a JPEG with a card behind it. "
            "Download the original card, not its preview, or export it as JSON."
        )
    return None


def _parsed(packed: bytes, place: str) -> object:
    check_json_size(packed, place)
    return parse_json(to_text(packed, place), place) or {}


def check_json_size(data: bytes, place: str) -> None:
    if is_oversized(data):
        raise InputError(
            f"{place}: the card's JSON is over the limit of {MAX_CARD_BYTES // MEGABYTE} MB or of "
            f"{MAX_MARKS:,} commas, opening brackets and line breaks. "
            "Remove embedded assets and unused lore."
        )


def is_oversized(data: bytes) -> bool:
    # Decoding takes time by the line and parsing by the value. These marks bound both.
    return len(data) > MAX_CARD_BYTES or sum(map(data.count, b",[{\r\n")) > MAX_MARKS


def _from_png(data: bytes, name: str) -> bytes:
    try:
        texts = card_chunks(data, name)
        text = texts.get(b"ccv3", texts.get(b"chara", texts.get(b"eXIf")))
        if text is not None:
            return from_base64(text)
    except (OSError, SyntaxError, ValueError, struct.error):
        raise InputError(
            f"{name}: the image is damaged or cut short, or its card is compressed and over 1 MB. "
            + EXPORT_AGAIN
        ) from None
    raise NoCardError(
        f"{name}: this image holds no character card (no text chunk ccv3 or chara). "
        "Image editors and chat apps strip it: use the original file, or export it as JSON."
    )


def card_chunks(data: bytes, name: str) -> dict[bytes, bytes]:
    """Cards follow the pixels, which `Image.open(...).text` would decode to reach them."""
    from PIL.PngImagePlugin import PngStream

    file, texts = io.BytesIO(data), dict[bytes, bytes]()
    stream = PngStream(file)
    file.seek(len(PNG))
    for _ in range(MAX_PARTS):
        kind, start, length = stream.read()
        if kind == b"IEND":
            return texts
        keyword = data[start : start + 6].partition(b"\0")[0].lower()
        if kind in TEXT_CHUNKS and keyword in KEYWORDS and keyword not in texts:
            stream.crc(kind, stream.call(kind, start, length))
            text = stream.im_text.pop(data[start : start + len(keyword)].decode(), "")
            texts[keyword] = text.encode("utf-8" if kind == b"iTXt" else "latin-1")
        if kind == b"eXIf" and (comment := _backyard_comment(data[start : start + length])):
            texts[kind] = comment
        file.seek(start + length + 4)
    raise too_many(name, MAX_PARTS, "chunks")


def _backyard_comment(chunk: bytes) -> bytes:
    """Backyard AI keeps its export in EXIF's user comment, as base64 JSON."""
    from PIL import ExifTags, Image

    if _BASE64_JSON not in chunk:
        return b""
    exif = Image.Exif()
    exif.load(chunk)
    comment = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.UserComment)
    # Eight bytes name the comment's encoding.
    return comment[8:] if isinstance(comment, bytes) and comment[8:11] == _BASE64_JSON else b""


def from_base64(text: bytes) -> bytes:
    if text.lstrip().startswith(b"{"):
        return text
    letters = text.translate(bytes.maketrans(b"-_", b"+/"), b" \t\r\n\0=")
    return base64.b64decode(letters + b"=" * (-len(letters) % 4), validate=True)


def _from_zip(data: bytes, name: str) -> object:
    # zipfile reads the whole directory before it can be asked how long that is.
    if data.count(_ZIP_DIRECTORY_ENTRY) > MAX_PARTS:
        raise too_many(name, MAX_PARTS, "files")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            read = partial(_member, archive, name)
            paths = set(map(str.lower, archive.namelist()))
            if "card.json" not in paths and (MANIFEST in paths or name.lower().endswith(".byaf")):
                return from_archive(read, name)
            return read("card.json")
    except InputError:
        raise
    except Exception as error:
        # On damaged input zipfile passes on the errors of struct, zlib, codecs and seek as well.
        raise InputError(
            f"{name}: not a readable CHARX or BYAF (zip) archive. {EXPORT_AGAIN}"
        ) from error


def _member(archive: zipfile.ZipFile, name: str, path: str) -> object:
    members = (info for info in archive.infolist() if info.filename.lower() == path.lower())
    member, path = next(members, None), quoted(path).strip('"')
    if member is None:
        raise InputError(
            f"{name}: there is no {path} at the root of the archive. "
            "Zip the card's files themselves, not their folder, or export the card again."
        )
    # zipfile unpacks bzip2 and LZMA without a bound, however little is asked for.
    if member.flag_bits & 1 or member.compress_type > zipfile.ZIP_DEFLATED:
        raise InputError(
            f"{name}: {path} has a password, or is packed by a method other than Deflate. "
            "Unpack it, and name the card's JSON file itself."
        )
    with archive.open(member) as stream:
        return _parsed(stream.read(MAX_CARD_BYTES + 1), f"{name}, {path}")
