import base64
import io
import json
import struct
import zipfile
import zlib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

from card_samples import (
    PRIVATE,
    as_charx,
    as_json,
    as_png,
    card_chunk,
    chunk,
    entry,
    png_with,
    v1,
    v2,
    v3,
    write_card,
    zip_of,
)
from rolecall.errors import InputError
from rolecall.readers.cards.fields import cards_in, to_card
from rolecall.spec.cards import Card
from rolecall.spec.lore import Lore

MEGABYTE = 1024 * 1024

V1 = Card(
    name="Odile Marsh",
    description="Odile Marsh keeps the tide mill at Sallow Creek.",
    personality="Dry, exact, fond of eels.",
    scenario="User shelters in the mill from a storm.",
    greeting="Shut the door, User. The flour is getting wet.",
    examples="User: Is it old?\nOdile Marsh: Older than your manners.",
)
V2 = V1.replaced(
    system_prompt="{{original}} Speak as Odile Marsh, in short sentences.",
    post_history="Never leave the mill.",
    lore=(
        Lore(content="The mill runs only on the ebb.", constant=True),
        Lore(keys=("sluice",), content="The sluice has stuck since the frost."),
    ),
)
V3 = V2.replaced(
    description="Odile keeps the tide mill at Sallow Creek.",
    examples="User: Is it old?\nOdile: Older than your manners.",
    system_prompt="{{original}} Speak as Odile, in short sentences.",
)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cards")

    def write(content, name="odile.json"):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    return write


def read_card(path):
    [(place, fields)] = cards_in(path)
    return to_card(fields, place)


def is_card(path):
    return bool(cards_in(path))


def with_lore(*entries):
    return v3(character_book={"entries": list(entries)})


@pytest.mark.parametrize("suffix", [".json", ".PNG", ".charx"])
@pytest.mark.parametrize(("sample", "expected"), [(v1, V1), (v2, V2), (v3, V3)])
def test_every_version_in_every_form(tmp_path, suffix, sample, expected):
    path = write_card(tmp_path / f"odile{suffix}", sample())
    card = read_card(path)
    assert is_card(path)
    assert card == expected
    assert PRIVATE not in card.model_dump_json()


@pytest.mark.parametrize("after_pixels", [False, True])
@pytest.mark.parametrize("kind", ["tEXt", "zTXt", "iTXt", "packed iTXt"])
def test_ccv3_wins_in_any_chunk(write, kind, after_pixels):
    chunks = card_chunk(v2(), "Chara"), card_chunk(v3(), "CCv3", kind), card_chunk(v1())
    assert read_card(write(png_with(*chunks, after_pixels=after_pixels), "a.png")) == V3


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("add", ["add_text", "add_itxt"])
def test_chunks_that_pillow_writes(write, add, packed):
    info, buffer = PngImagePlugin.PngInfo(), io.BytesIO()
    getattr(info, add)("chara", base64.b64encode(as_json(v2())).decode(), zip=packed)
    Image.new("L", (1, 1)).save(buffer, "PNG", pnginfo=info)
    assert read_card(write(buffer.getvalue(), "a.png")) == V2


def test_pixels_other_chunks_and_assets_are_never_unpacked(write):
    junk = chunk("IDAT", b"no pixels"), chunk("zTXt", b"Comment\0\0no zlib")
    assert read_card(write(png_with(*junk, card_chunk(v2())), "a.png")) == V2
    archive = zip_of({"a.png": "pixels", "card.json": as_json(v3())}, zipfile.ZIP_STORED)
    assert read_card(write(archive.replace(b"pixels", b"broken"), "a.charx")) == V3


@pytest.mark.parametrize(
    "encode", [base64.encodebytes, lambda data: base64.urlsafe_b64encode(data).rstrip(b"="), bytes]
)
def test_loose_base64(write, encode):
    text = encode(as_json(v1(description="???>>>磨坊主")))
    card = read_card(write(png_with(chunk("tEXt", b"chara\0" + text)), "a.png"))
    assert card.description == "???>>>磨坊主"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_encodings(write, encoding):
    text = as_json(v1(name="沈阿婆", description="{{char}}守着河口的磨坊。")).decode()
    path = write(text.encode(encoding))
    assert is_card(path)
    assert read_card(path).description == "沈阿婆守着河口的磨坊。"


def test_data_wins_over_the_fields_beside_it(write):
    assert read_card(write(v1(description="Stale.") | v2())) == V2
    assert read_card(write({"data": v2()["data"]})) == V2


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("{{Char}} <bot> {{USER}} <User>", "Odile Odile User User"),
        ("{{7*7}} {% x %} {{Original}} {{time}}", "{{7*7}} {% x %} {{Original}} {{time}}"),
        ("a{{// one\ntwo}}b{{//}}c {{char}}", "abc Odile"),
        ("a{{// ask {{user}} of {{pick:{{char}},b}} {x} }}b", "ab"),
        ("a{{// a stray {{ here}}b", "ab"),
        ("{{ch{{// x}}ar}}", "{{char}}"),
        ("{{char}} {{// open", "Odile {{// open"),
        (" a\r\nb ", "a\nb"),
    ],
)
def test_macros(write, written, read):
    assert read_card(write(v3(description=written))).description == read


def test_names_are_taken_literally(write):
    card = read_card(write(v1(name=r"\1 <USER> {{//x}}", description="{{char}}!")))
    assert card.description == r"\1 <USER> {{//x}}!"


def test_with_original():
    text = Card.with_original("{{ORIGINAL}}; {{original}}; {{7*7}}", r"\1 {{original}}")
    assert text == r"\1 {{original}}; \1 {{original}}; {{7*7}}"


def test_loosely_typed_fields(write):
    loose = v3(
        name=47,
        nickname=None,
        description={"trade": "miller"},
        personality=["dry", None, "exact"],
        scenario=None,
        first_mes=False,
        mes_example=[],
        system_prompt={},
        post_history_instructions=" ",
        character_book="",
    )
    expected = Card(name="47", description='{"trade": "miller"}', personality="dry\nexact")
    assert read_card(write(loose)) == expected


def test_loosely_typed_lore(write):
    entries = {
        "0": {"keys": "eel, weir，鳗", "content": "C", "enabled": None, "insertion_order": "10"},
        "1": {"key": [1848, None, " "], "keysecondary": ["fire"], "content": "B", "order": 9},
        "2": {"keys": None, "content": "A", "constant": "true", "insertion_order": None},
        "3": entry(["eel"], "off", enabled="false"),
        "4": entry(["eel"], "off", disable=True),
        "5": entry(["eel"], None),
        "6": None,
    }
    assert read_card(write(v2(character_book={"entries": entries}))).lore == (
        Lore(content="A", constant=True),
        Lore(keys=("1848",), secondary_keys=("fire",), content="B"),
        Lore(keys=("eel", "weir", "鳗"), content="C"),
    )


def test_decorators(write):
    card = with_lore(
        entry(["eel"], "@@depth 4\r\n@@@role system\r\n\r\n{{char}} @@home.{{// hm}}\n@@x"),
        entry(["eel"], "@@dont_activate\nNever."),
        entry(["eel"], "@@dont_activate\n@@activate\nAlways."),
        entry(["eel"], "@@depth 0"),
    )
    assert read_card(write(card)).lore_for(["eel"]) == ["Odile @@home.", "Always."]
    assert read_card(write(card)).lore_for([]) == ["Always."]


SELECTIVE = {"selective": True, "secondary_keys": ["weir", "net"]}


@pytest.mark.parametrize(
    ("key", "fields", "hit", "miss"),
    [
        ("eel", {}, "Steel? No, an EEL's skin.", "steel eels"),
        ("eel", {}, "这条ｅｅｌ很大", "eel2"),
        ("eel", {}, "an _eel_", "eelé"),
        ("磨坊", {}, "去old磨坊看看", "磨刀的作坊"),
        ("кот", {}, "Мой Кот.", "который"),
        ("miller's way", {}, "the Miller’s Way", "the miller's wayside"),
        ("C++", {}, "in c++17", "abc++"),
        ("{{char}}", {}, "Hello, Odile", "crocodile"),
        ("Ebb", {"case_sensitive": True}, "Ebb", "ebb"),
        ("Ebb", {"extensions": {"case_sensitive": True}}, "Ebb", "ebb"),
        ("eel", SELECTIVE, "eel net", "eel"),
        ("eel", SELECTIVE | {"selective": False}, "eel", "net"),
        ("eel", {"selective": True, "secondary_keys": [""]}, "eel", "net"),
        ("eel", SELECTIVE | {"extensions": {"selectiveLogic": 1}}, "eel net", "eel net weir"),
        ("eel", SELECTIVE | {"extensions": {"selectiveLogic": 2}}, "eel", "eel net"),
        ("eel", SELECTIVE | {"extensions": {"selectiveLogic": 3}}, "eel net weir", "eel net"),
        ("eel", {"use_regex": True}, "an eel", "steel"),
        ("gr[ae]y|ash", {"use_regex": True}, "GREY", "groy"),
        ("why?", {"use_regex": True, "extensions": {"display_index": 0}}, "why?", "wh"),
        (r"/\beels?\b.{0,20}\d/gi", {}, "有EELS共3条", "steel 3"),
        (r"/a\/[\w-]+/", {}, "a/b", "A/b"),
    ],
)
def test_matching(write, key, fields, hit, miss):
    card = read_card(write(with_lore(entry([key], "Lore.", **fields))))
    assert card.lore_for(["Hm.", hit, hit]) == ["Lore."]
    assert card.lore_for(["Hm.", miss]) == []


def test_keys_may_be_in_different_messages(write):
    card = read_card(write(with_lore(entry(["eel"], "Lore.", **SELECTIVE))))
    assert card.lore_for(["An eel.", "A net."]) == ["Lore."]


def test_a_name_in_a_pattern_is_literal(write):
    book = {"entries": [entry(["/^{{char}}$/"], "Lore.")]}
    card = read_card(write(v2(name="Dr. O (ret.)", character_book=book)))
    assert card.lore_for(["Dr. O (ret.)"]) == ["Lore."]
    assert card.lore_for(["Drs O rets"]) == []


def test_patterns_cannot_hang_or_raise(write):
    keys = ["/(a+)+$/", "/(a|aa)*b/", "/(.*){20}x/", "/(/", r"/(a)\1/", "/(?=a)/"]
    card = read_card(write(with_lore(entry(keys, "Lore."))))
    assert card.lore_for(["a" * 50_000 + "!", "\ud800"]) == []


@pytest.mark.parametrize(
    "fields",
    [
        {"personality": "Dry."},
        {"scenario": "A miller's storm."},
        {"system_prompt": "Be a miller."},
        {"character_book": {"entries": [entry([], "A miller.", constant=True)]}},
    ],
)
def test_any_description_will_do(write, fields):
    path = write({"name": "Odile"} | fields)
    assert is_card(path)
    assert read_card(path).name == "Odile"


@pytest.mark.parametrize(
    "content",
    [
        {"personas": [v1()]},
        {"name": "Our cast", "scenario": "A mill", "personas": ["A miller"]},
        {"name": "Odile", "description": "A miller"},
        {"name": "Odile", "persona": "A miller", "personality": "Dry"},
        {"name": ["Odile"], "description": ["A miller"], "first_mes": ["Hello"]},
        {"data": {"name": ["Odile"], "personality": ["Dry"]}},
        [{"name": "Odile", "description": "A miller", "personality": "Dry", "creator_notes": ""}],
        {"name": "Odile", "description": "A miller", "context": "A mill", "bio": "Born there"},
    ],
    ids=range(8),
)
def test_tables_are_not_cards(write, content):
    assert not is_card(write(content))


def test_faulty_cards_are_still_cards(write):
    assert is_card(write({"spec": "chara_card_v2"}))
    assert is_card(write({"first_mes": "Hello."}))
    assert not is_card(write([v1(description="," * 1_000_001)]))


def patched_zip(archive, offset, value):
    """With one field of the first directory entry changed."""
    at = archive.index(b"PK\x01\x02") + offset
    return archive[:at] + value + archive[at + len(value) :]


ONLY_CARD = zip_of({"card.json": as_json(v1())})
FAULTS = [
    ("a.json", v1(name=" "), 'no "name"'),
    ("a.json", v2(name=["Odile"]), 'no "name"'),
    ("a.json", {"name": "O", "first_mes": "Hi", "description": "{{// x}}"}, "nothing in the"),
    ("a.json", {"name": "O", "system_prompt": "{{original}}"}, "nothing in the"),
    ("a.png", as_png([v1()]), "other JSON than"),
    ("a.json", b'{\n"name": }', "line 2: not valid JSON"),
    ("a.webp", v1(), "not a PNG image, nor"),
    ("a.png", b"RIFF....WEBP", "not a PNG image"),
    ("a.png", png_with(), "holds no character card"),
    ("a.png", as_png(v1())[:200], "image is damaged or cut short"),
    ("a.png", as_png(v1()).replace(b"chara\0e", b"chara\0f"), "image is damaged"),
    ("a.png", png_with(card_chunk(v2()), chunk("tEXt", b"ccv3\0*")), "damaged"),
    ("a.png", png_with(chunk("zTXt", b"chara\0\0no zlib")), "it is empty"),
    ("a.charx", b"no zip", "not a readable CHARX"),
    ("a.charx", zip_of({"odile/card.json": "{}"}), "no card.json at the root"),
    ("a.charx", patched_zip(ONLY_CARD, 8, b"\1"), "has a password"),
    ("a.charx", zip_of({"card.json": "{}"}, zipfile.ZIP_BZIP2), "other than Deflate"),
]


@pytest.mark.parametrize(("name", "content", "cause"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_errors_name_the_file_and_the_cause(write, name, content, cause):
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read_card(write(content, name))


def text_bomb():
    """A gigabyte. After a full flush, each megabyte packs to the same bytes."""
    packer = zlib.compressobj()
    first, more = (packer.compress(b"A" * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return png_with(chunk("zTXt", b"chara\0\0" + first + more * 1023))


def zip_bomb():
    return zip_of({"card.json": b" " * (17 * MEGABYTE)})


BOMBS = {
    "png text": ("a.png", text_bomb, "over 1 MB"),
    "png chunks": ("a.png", lambda: png_with(chunk("tEXt", b"") * 50_001), "50,000 chunks"),
    "zip": ("a.charx", zip_bomb, "16 MB"),
    "false size": ("a.charx", lambda: patched_zip(zip_bomb(), 24, struct.pack("<I", 9)), "CHARX"),
    "zip members": ("a.charx", lambda: ONLY_CARD + b"PK\x01\x02" * 50_000, "50,000 files"),
    "values": ("a.json", lambda: v1(tags=[[]] * 1_000_000), "1,000,000 commas"),
    "lines": ("a.charx", lambda: zip_of({"card.json": b"\xe9\n" * 4_000_000}), "line breaks"),
    "depth": ("a.charx", lambda: zip_of({"card.json": "[" * 100_000}), "64 levels"),
    "text": ("a.json", lambda: v1(description="a" * 4_000_001), "4,000,000 characters"),
    "names": ("a.json", lambda: v1(name="a" * 10**5, scenario="<bot>" * 10**5), "4,000,000"),
    "entries": ("a.json", lambda: with_lore(*[{}] * 10_001), "10,000 entries"),
    "keys": ("a.json", lambda: with_lore(entry("a，" * 50_001, "A")), "50,000 keys"),
    "pattern": ("a.json", lambda: with_lore(entry(["/(a{99}){99}/"], "A")), "2,000 characters"),
    "patterns": ("a.json", lambda: with_lore(entry(["/a{999}/"] * 51, "A")), "50,000 characters"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_bombs_are_refused(write, bomb):
    name, build, cause = BOMBS[bomb]
    path = write(build(), name)
    with pytest.raises(InputError, match=cause):
        read_card(path)


@pytest.mark.parametrize(
    ("unit", "left"),
    [("{{//", None), (" ", None), ("{{//{{a}}", "a\na"), ("@", "a")],
    ids=["unclosed comments", "spaces", "closed comments", "a decorator"],
)
def test_long_runs_of_markup_in_lore(write, unit, left):
    path = write(with_lore(entry([], f"a\n{unit * 30_000}a")))
    [lore] = read_card(path).lore
    assert lore.content == (left or f"a\n{unit * 30_000}a")


seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
TEXT = st.lists(st.sampled_from([*"{}/@\\(|,\n\0\ud800a磨", "{{//", "}}", "{{char}}"]), max_size=6)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT.map("".join),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["data", "spec", "name", "entries"]), inner, max_size=3)
    ),
    max_leaves=5,
)
ENTRY_KEYS = ["keys", "content", "enabled", "insertion_order", "extensions", "selectiveLogic"]
SAMPLES = {"a.json": as_json(v3()), "a.png": as_png(v3(), kind="zTXt"), "a.charx": as_charx(v3())}


def read_or_refuse(path):
    with suppress(InputError):
        for place, fields in cards_in(path):
            card = to_card(fields, place)
            card.model_dump_json()
            card.lore_for(["a 磨坊"])


@seeded
@given(st.sampled_from([b"", b"\x89PNG\r\n\x1a\n", b"PK\x03\x04"]), st.binary(max_size=80))
def test_arbitrary_bytes(write, start, data):
    for name in SAMPLES:
        read_or_refuse(write(start + data, name))
    for kind in ("tEXt", "zTXt", "iTXt"):
        read_or_refuse(write(png_with(chunk(kind, b"chara\0" + data)), "a.png"))


@seeded
@given(st.integers(0, 3000), st.integers(0, 4), st.binary(max_size=4))
def test_mutated_bytes(write, position, length, patch):
    for name, data in SAMPLES.items():
        at = -position % len(data)
        read_or_refuse(write(data[:at] + patch + data[at + length :], name))


@seeded
@given(VALUES, st.sampled_from(sorted(v3()["data"])), st.sampled_from(ENTRY_KEYS))
def test_arbitrary_values(write, value, field, key):
    lore = entry(["a"], "A", use_regex=True) | {key: value}
    for document in (value, v3(**{field: value}), with_lore(lore)):
        read_or_refuse(write(document))
