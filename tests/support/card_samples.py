"""Character cards in every version and container. Keyword arguments replace the card's fields."""

import base64
import io
import json
import struct
import zipfile
import zlib

from PIL import Image

# Stands in every field that must never reach a prompt.
PRIVATE = "not-for-the-model"


def entry(keys, content, **fields):
    return {"keys": keys, "content": content, "enabled": True, "insertion_order": 100} | fields


def v1(**fields):
    return {
        "name": "Odile Marsh",
        "description": "{{char}} keeps the tide mill at Sallow Creek.",
        "personality": "Dry, exact, fond of eels.",
        "scenario": "{{user}} shelters in the mill from a storm.",
        "first_mes": "Shut the door, <USER>. The flour is getting wet.",
        "mes_example": "<START>\n{{user}}: Is it old?\n<BOT>: Older than your manners.",
    } | fields


def v2(**fields):
    lore = [
        entry(["sluice"], "The sluice has stuck since the frost.", comment=PRIVATE),
        entry([], "The mill runs only on the ebb.", constant=True, insertion_order=10),
        entry(["sluice"], PRIVATE, enabled=False),
    ]
    data = v1() | {
        "system_prompt": "{{original}} Speak as {{char}}, in short sentences.",
        "post_history_instructions": "Never leave the mill.",
        "character_book": {"name": PRIVATE, "description": PRIVATE, "entries": lore},
        "alternate_greetings": [PRIVATE],
        "creator_notes": PRIVATE,
        "creator": PRIVATE,
        "tags": [PRIVATE],
        "extensions": {"note": PRIVATE},
    }
    return {"spec": "chara_card_v2", "spec_version": "2.0", "data": data | fields}


def v3(**fields):
    data = v2()["data"] | {
        "nickname": "Odile",
        "creator_notes_multilingual": {"fr": PRIVATE},
        "assets": [{"type": "icon", "uri": f"embeded://{PRIVATE}.png", "name": "main"}],
    }
    return {"spec": "chara_card_v3", "spec_version": "3.0", "data": data | fields}


def as_json(card):
    return json.dumps(card, ensure_ascii=False, indent=2).encode()


def as_png(card, keyword="chara", kind="tEXt", *, after_pixels=False):
    return png_with(card_chunk(card, keyword, kind), after_pixels=after_pixels)


def as_charx(card):
    return zip_of({"assets/icon/images/main.png": png_with(), "card.json": as_json(card)})


def write_card(path, card):
    """Save the card in the form that the path's suffix names."""
    form = {".json": as_json, ".png": as_png, ".charx": as_charx}[path.suffix.lower()]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(form(card))
    return path


def card_chunk(card, keyword="chara", kind="tEXt"):
    """`kind` is tEXt, zTXt, iTXt or "packed iTXt"."""
    text = base64.b64encode(as_json(card))
    body = {
        "tEXt": text,
        "zTXt": b"\0" + zlib.compress(text),
        "iTXt": b"\0\0en\0card\0" + text,
        "packed iTXt": b"\1\0\0\0" + zlib.compress(text),
    }[kind]
    return chunk(kind[-4:], keyword.encode() + b"\0" + body)


def chunk(kind, body):
    typed = kind.encode() + body
    return struct.pack(">I", len(body)) + typed + struct.pack(">I", zlib.crc32(typed))


def png_with(*chunks, after_pixels=False):
    buffer = io.BytesIO()
    Image.new("RGB", (2, 3), "teal").save(buffer, "PNG")
    image = buffer.getvalue()
    at = image.index(b"IEND" if after_pixels else b"IDAT") - 4
    return image[:at] + b"".join(chunks) + image[at:]


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # A ZipInfo has a fixed date, so the same card gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, method, compresslevel=1)
    return buffer.getvalue()
