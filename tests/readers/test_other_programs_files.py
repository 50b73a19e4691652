"""Cards, personas and prices as other programs write them."""

import io
import json

import pytest
from openpyxl import Workbook
from PIL import Image

from card_samples import PRIVATE, as_charx, as_json, entry, png_with, v1, v2, v3
from rolecall.base.hashing import digest
from rolecall.base.progress import Watcher, watched_by
from rolecall.errors import InputError
from rolecall.readers.config import read_config
from rolecall.readers.personas import read_personas
from rolecall.readers.prices import Spelling, read_prices


@pytest.fixture
def notes():
    heard, listener = [], Watcher()
    listener.noted = listener.doubted = heard.append
    with watched_by(listener):
        yield heard


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        if not isinstance(content, bytes):
            content = content.encode() if isinstance(content, str) else as_json(content)
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


@pytest.fixture
def personas(write):
    return lambda name, content: read_personas(name, write(name, content).parent, "")


@pytest.fixture
def card(personas):
    return lambda content: personas("a.json", content)[0].card


@pytest.fixture
def prices(write):
    def prices(content, name="X.csv"):
        markets = read_prices(write(name, content), Spelling())
        return {m.symbol: [(day.date.day, day.close) for day in m.days] for m in markets}

    return prices


def jpeg():
    Image.new("RGB", (2, 3)).save(buffer := io.BytesIO(), "JPEG")
    return buffer.getvalue()


def lines(*entries):
    return "\n".join(map(json.dumps, entries))


MILLER, HELLO = "{{char}} grinds rye.", "Wipe your feet, {{user}}."
FLAT = {"name": "Odile", "description": MILLER, "first_mes": HELLO}
PYGMALION = {"char_name": "Odile", "char_persona": MILLER, "char_greeting": HELLO}
AGNAI = {
    "name": "Odile",
    "description": PRIVATE,
    "persona": {"kind": "text", "attributes": {"text": [MILLER]}},
    "scenario": "",
    "greeting": HELLO,
}
ONE_CARD = {
    "card.yaml": f'name: Odile\ndescription: "{MILLER}"\nfirst_mes: {HELLO}',
    "typed.yml": f'Name: Odile\nDescription: "{MILLER}"\nFirst mes: {HELLO}',
    "card.jsonl": lines(FLAT),
    "v2.jsonl": lines({"spec": "chara_card_v2", "data": FLAT}),
    "list.json": [FLAT],
    "wrapped.json": {"characters": [FLAT]},
    "card.csv": f'name,description,first_mes\nOdile,{MILLER},"{HELLO}"',
    "pygmalion.json": PYGMALION,
    "webui.yaml": f"name: Odile\ngreeting: {HELLO}\ncontext: |-\n  {MILLER}",
    "agnai.json": AGNAI,
    "risu.jpeg": jpeg() + as_charx(FLAT),
}


@pytest.mark.parametrize("name", ONE_CARD)
def test_one_card_in_every_form(personas, name):
    [persona] = personas(name, ONE_CARD[name])
    assert (persona.id, persona.text) == ("odile", "Odile\n\nOdile grinds rye.")
    assert persona.card.greeting == "Wipe your feet, User."
    assert PRIVATE not in persona.model_dump_json()


def test_several_cards_in_a_file_keep_their_ids(personas):
    odile, bram = personas(
        "a.jsonl", lines(FLAT, {"id": "b", "name": "Bram", "description": "<BOT>"})
    )
    assert (odile.id, bram.id, bram.card.description) == ("odile", "b", "Bram")
    with pytest.raises(InputError, match=r'a\.jsonl, line 2: the card has no "name"'):
        personas("a.jsonl", lines(FLAT, {"description": "A miller"}))


def test_the_other_fields_of_pygmalion_and_agnai(card):
    read = card(PYGMALION | {"world_scenario": "A mill.", "example_dialogue": "<BOT>: Hm."})
    assert (read.scenario, read.examples) == ("A mill.", "Odile: Hm.")
    agnai = AGNAI | {
        "persona": {"kind": "wpp", "attributes": {"trade": ["miller"], "likes": ["eels", "rain"]}},
        "sampleChat": "{{char}}: Hm.",
        "systemPrompt": "Be brief.",
        "postHistoryInstructions": "Stay in.",
        "insert": {"depth": 3, "prompt": "It rains."},
        "characterBook": {"entries": [{"keywords": ["weir"], "entry": "It leaks."}]},
    }
    read = card(agnai)
    assert read.description == "trade: miller\nlikes: eels; rain"
    assert (read.examples, read.system_prompt) == ("Odile: Hm.", "Be brief.")
    assert (read.reminders, read.lore_for(["weir"])) == ("It rains.\n\nStay in.", ["It leaks."])


def test_eliza(card):
    old = [{"user": "Odile", "content": {"text": "Hm."}}]
    new = {"examples": [{"name": "{{user1}}", "content": {"text": "Rye?"}}]}
    eliza = {
        "name": "Odile",
        "system": "Be brief.",
        "bio": ["A miller."],
        "lore": ["Born in a flood."],
        "knowledge": ["Rye is dear.", {"path": PRIVATE}],
        "adjectives": ["dry", "exact"],
        "topics": ["eels"],
        "style": {"all": ["terse"], "chat": ["no emoji"], "post": [PRIVATE]},
        "messageExamples": [old, new],
        "settings": {"secrets": {"key": PRIVATE}},
    }
    assert card(eliza).model_dump(exclude_defaults=True) == {
        "name": "Odile",
        "description": "A miller.\nBorn in a flood.\nRye is dear.",
        "personality": "Traits: dry; exact\nTopics: eels\nStyle: terse; no emoji",
        "examples": "Odile: Hm.\n\n---\n\nUser: Rye?",
        "system_prompt": "Be brief.",
    }


def test_what_is_left_out_of_a_folder_is_named(write, notes, tmp_path):
    book = {"entries": {"0": {"key": ["weir"], "content": "It leaks."}}}
    others = {"a.json": book, "b.json": {"data": book}, "c.jpg": jpeg(), "d.png": png_with()}
    for name, content in (others | {"e.docx": "x"}).items():
        write(name, content)
    with pytest.raises(InputError, match=r"a\.json: this is a lorebook"):
        read_personas(".", tmp_path, "")
    notes.clear()
    write("odile.jpg", jpeg() + as_charx(FLAT))
    assert [persona.id for persona in read_personas(".", tmp_path, "")] == ["odile"]
    for name, note in zip(["e.docx", *others], notes, strict=True):
        assert name in note


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("a{{comment: ask {{user}} }}{{Hidden_Key:weir}}b <CHAR>", "ab Odile"),
        ("{{reverse:{{char}}!}} {{roll:d1}} {{roll:3d1+2}}", "!elidO 1 5"),
        (
            r"{{random:a\,b}} {{pick::c,d::c,d}} {{random:<bot>,{{pick:<bot>,<bot>}}}}",
            "a,b c,d Odile",
        ),
        ("<char>{{comment:x}}A miller.</char>", "<char>A miller.</char>"),
    ],
)
def test_v3_macros(card, written, read):
    assert card(v3(description=written)).description == read


def test_chance_is_seeded_and_outlasts_an_edit(card):
    text = "{{random:rye,oats}} {{roll:3}} " * 40
    drawn = card(v3(description=text)).description
    assert set(drawn.split()) == {"rye", "oats", "1", "2", "3"}
    assert card(v3(description=f"{{{{roll:9}}}}|{text}")).description[2:] == drawn


def test_start_and_depth_prompt(card):
    note = {"depth_prompt": {"prompt": "{{char}} is tired.", "depth": 4}}
    read = card(v3(mes_example="<START>\nA\n<start>\nB\n<START>", extensions=note))
    assert read.examples == "A\n\n---\n\nB"
    assert read.reminders == "Odile is tired.\n\nNever leave the mill."


@pytest.mark.parametrize(
    ("fields", "book"),
    [
        ({"extensions": {"match_whole_words": False}}, {}),
        ({"matchWholeWords": False}, {}),
        ({}, {"extensions": {"risu_fullWordMatching": False}}),
    ],
)
def test_whole_words_off(card, fields, book):
    whole = entry(["eel"], "Whole.", extensions={"match_whole_words": True})
    entries = [entry(["eel", "мельниц"], "Part.", **fields), whole]
    read = card(v2(character_book=book | {"entries": entries}))
    assert read.lore_for(["Eels"]) == read.lore_for(["у мельницы"]) == ["Part."]


def test_a_card_that_the_release_read_rightly_keeps_its_digest(personas):
    off = {"extensions": {"match_whole_words": False}}
    entries = [
        entry(["eel"], "A", extensions={"match_whole_words": None}),
        entry(["eel"], "B", constant=True, **off),
        entry(["磨坊", "/eels?/"], "C", **off),
    ]
    sample = v3(
        mes_example="<BOT>: Hm.{{// x}}",
        character_book={"entries": entries},
        extensions={"depth_prompt": {"prompt": "", "depth": 4}},
        id="7",
    )
    # As commit 8f349c0 computes them.
    assert digest(personas("a.json", sample))[:16] == "f1834e15f7b9aeab"
    assert digest(personas("a.json", PYGMALION | v1(mes_example="")))[:16] == "d43268418c190bcf"


PROFILES = {
    "hub.jsonl": lines(
        {"name": "Odile", "input persona": "trade: miller", "description": "math"},
        {"name": "Bram", "input persona": "trade: smith", "description": "math"},
    ),
    "texts.json": {"Odile": "trade: miller", "Bram": "trade: smith"},
    "traits.json": {"Odile": {"trade": "miller"}, "Bram": {"trade": "smith", "age": None}},
    "rows.json": {"Odile": {"persona": "trade: miller"}, "Bram": {"persona": "trade: smith"}},
    "wrapped.yaml": 'personas:\n  Odile: "trade: miller"\n  Bram: "trade: smith"',
    "profile.csv": "name,profile\nOdile,trade: miller\nBram,trade: smith",
}


@pytest.mark.parametrize("name", PROFILES)
def test_other_tables_of_personas(personas, name):
    read = [(each.name, each.text, each.card) for each in personas(name, PROFILES[name])]
    assert read == [("Odile", "trade: miller", None), ("Bram", "trade: smith", None)]


@pytest.mark.parametrize(
    "profile",
    [
        {"name": "Odile", "trade": "miller"},
        {"Character": "Odile", "Backstory": "Born in a flood."},
        {"greeting": HELLO, "context": MILLER},
        {"char_persona": MILLER, "char_greeting": HELLO},
    ],
)
def test_one_profile_is_not_taken_for_several(personas, profile):
    with pytest.raises(InputError, match="it holds a mapping"):
        personas("a.json", profile)


def test_a_macro_outside_a_card_is_warned_of(personas, notes):
    assert personas("a.csv", f"description,first_mes\n{MILLER},Hm.")[0].text == MILLER
    [note] = notes
    assert note.startswith("a.csv, line 2: {{char}} is sent as written")


@pytest.mark.parametrize("blank", ["null", "", "NaN"])
def test_a_row_without_prices_is_skipped_with_a_note(prices, notes, blank):
    text = f"Date,Open,Close\n2025-01-02,4,5\n2025-01-03,{blank},{blank}\n2025-01-06,5,6"
    assert prices(text) == {"X": [(2, 5), (6, 6)]}
    assert notes == ["X.csv, line 3: no prices, so skipped as a closed day."]
    with pytest.raises(InputError, match="line 3"):
        prices(text.replace(f"03,{blank}", "03,4"))


def test_a_closed_days_news_moves_on(write):
    text = "date,close,news\n2025-01-02,5,\n2025-01-03,,Flood\n2025-01-06,6,"
    [market] = read_prices(write("X.csv", text), Spelling())
    assert [(day.close, day.news) for day in market.as_traded(0).days] == [(5, ()), (6, ("Flood",))]


def workbook(text):
    book, buffer = Workbook(), io.BytesIO()
    for line in text.split("\n"):
        book.active.append([cell or None for cell in line.split(",")])
    book.save(buffer)
    return buffer.getvalue()


BY_FIELD = "Price,Close,Close,Low,Low\nTicker,RYE,OAT,RYE,OAT\nDate,,,,\n"
BY_FIELD += "2025-01-02,5,7,1,2\n2025-01-03,6,,1,"
TWO_STOCKS = {
    "by_field.csv": BY_FIELD,
    "merged.xlsx": workbook(BY_FIELD.replace("Close,Low,Low", ",Low,")),
    "by_ticker.csv": "Ticker,RYE,RYE,OAT,OAT\nPrice,Low,Close,Low,Close\nDate,,,,\n"
    "2025-01-02,1,5,2,7\n2025-01-03,1,6,,",
    "tushare.csv": ",ts_code,trade_date,close\n"
    "0,RYE,20250103,6\n1,RYE,20250102,5\n2,OAT,20250102,7",
}


@pytest.mark.parametrize("name", TWO_STOCKS)
def test_two_stocks(prices, name):
    assert prices(TWO_STOCKS[name], name) == {"RYE": [(2, 5), (3, 6)], "OAT": [(2, 7)]}


@pytest.mark.parametrize("heading", [("news", "", ""), ("", "", "news")])
@pytest.mark.parametrize("name", ["by_field.csv", "by_ticker.csv"])
def test_a_column_added_beside_two_stocks_holds_for_both(write, name, heading):
    rows = zip(TWO_STOCKS[name].split("\n"), [*heading, "Flood", ""], strict=True)
    markets = read_prices(write(name, "\n".join(map(",,".join, rows))), Spelling())
    firsts = {market.symbol: (market.days[0].close, market.days[0].news) for market in markets}
    assert firsts == {"RYE": (5, ("Flood",)), "OAT": (7, ("Flood",))}


@pytest.mark.parametrize("twin", ["BLE\u0301", "BL\u200bÉ"])
def test_symbols_that_look_the_same_are_one(prices, twin):
    text = f"date,symbol,close\n2025-01-02,BLÉ,5\n2025-01-03,{twin},6"
    assert prices(text) == {"BLÉ": [(2, 5), (3, 6)]}


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("name:\xa0 w", r"line 1 has a no-break space \(U\+00A0\)"),
        ("name: \xa0w", r"line 1: name: .* a no-break space \(U\+00A0\)"),
        ("name\u200b: w", r"line 1: .* a zero width space \(U\+200B\)"),
        ("name：w", r"line 1 has a fullwidth colon \(U\+FF1A\)"),
    ],
)
def test_a_character_that_cannot_be_seen_is_named(write, line, named):
    with pytest.raises(InputError, match=named):
        read_config(write("c.yaml", f"{line}\nmodels: [openai/m]\nsuites: [theatron]"))
