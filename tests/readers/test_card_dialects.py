"""Backyard AI's characters, SillyTavern's other macros, and names outside ASCII."""

import base64
import json
import unicodedata

import pytest
from PIL import ExifTags, Image

from card_samples import PRIVATE, as_json, chunk, png_with, v1, zip_of
from rolecall.errors import InputError
from rolecall.readers.personas import read_personas

LORE = [{"id": "1", "key": "skep, hive", "value": "{character} wove it."}]
EXPORT = {
    "version": 4,
    "character": {
        "aiName": "Wren",
        "aiDisplayName": "Wren of the Hives",
        "aiPersona": "{Character} keeps bees, and calls {user} a drone.",
        "basePrompt": "Write as {character}.",
        "scenario": "{user} is stung.",
        "customDialogue": "#{user}: Ouch.\n#{character}: Hush.",
        "firstMessage": "Stand still.",
        "model": PRIVATE,
        "loreItems": LORE,
    },
}
ARCHIVE = {
    "manifest.json": {"characters": ["characters/w/character.json"], "scenarios": ["s/1.json"]},
    "characters/w/character.json": {
        "name": "Wren",
        "displayName": "Wren of the Hives",
        "persona": EXPORT["character"]["aiPersona"],
        "loreItems": LORE,
    },
    "s/1.json": {
        "formattingInstructions": "Write as {character}.",
        "narrative": "{user} is stung.",
        "exampleMessages": [{"characterID": "w", "text": "#{user}: Ouch.\n#{character}: Hush."}],
        "firstMessages": [{"characterID": "w", "text": "Stand still."}],
        "messages": [{"type": "human", "text": PRIVATE}],
    },
}


def byaf(members):
    return zip_of({name: json.dumps(member) for name, member in members.items()})


def with_exif(comment):
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.UserComment: b"ASCII\0\0\0" + comment}
    return png_with(chunk("eXIf", exif.tobytes().removeprefix(b"Exif\0\0")))


@pytest.fixture
def read(tmp_path):
    def read(**files):
        for name, content in files.items():
            data = content if isinstance(content, bytes) else as_json(content)
            (tmp_path / name.replace("_", ".")).write_bytes(data)
        return read_personas(".", tmp_path, "personas")

    return read


@pytest.mark.parametrize(
    "file",
    [
        {"a_json": EXPORT},
        {"a_byaf": byaf(ARCHIVE)},
        {"a_png": with_exif(base64.b64encode(json.dumps(EXPORT).encode()))},
    ],
    ids=["json", "byaf", "png"],
)
def test_backyard(read, file):
    [wren] = read(**file)
    assert (wren.id, wren.text) == (
        "wren",
        "Wren\n\nWren keeps bees, and calls User a drone.\n\nUser is stung.",
    )
    card = wren.card
    assert (card.system_prompt, card.greeting) == ("Write as Wren.", "Stand still.")
    assert card.examples == "User: Ouch.\nWren: Hush."
    assert (card.lore_for(["a hive"]), card.lore_for([])) == (["Wren wove it."], [])
    assert PRIVATE not in card.model_dump_json()


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"manifest.json": ARCHIVE["manifest.json"]}, "there is no s/1.json"),
        (ARCHIVE | {"manifest.json": {"characters": []}}, "lists 0 characters"),
        ({"other.json": {}}, "there is no manifest.json"),
    ],
)
def test_a_broken_archive_is_refused(read, members, cause):
    with pytest.raises(InputError, match=f"^a.byaf: .*{cause}"):
        read(a_byaf=byaf(members))


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ("a{{NewLine}}b{{noop}}{{space::2}}c", "a\nb  c"),
        ("a\n{{setvar::x::1}}{{TRIM}}\n\nb", "ab"),
        ("{{getvar::pet}} {{SetVar::pet::{{char}}'s cat}}", "Odile's cat"),
        ("{{getglobalvar::tide}} and {{personality}}", "ebb and Dry."),
        ('{{ char }}, {{group}}, {{charIfNotGroup}}{{banned "delve"}}', "Odile, Odile, Odile"),
    ],
)
def test_macros_with_a_fixed_meaning_are_expanded(read, recwarn, written, filled):
    fields = {"name": "Odile", "personality": "Dry.{{setglobalvar::tide::ebb}}"}
    [odile] = read(a_json=v1(description=written, first_mes=written, **fields))
    assert odile.card.description == odile.card.greeting == filled
    assert not recwarn.list


def test_a_macro_that_stays_is_named(read):
    card = v1(
        scenario="At {{time}}, {{pronounPosDet}} {{getvar::unset}}.", system_prompt="{{original}}"
    )
    named = r"a.json: .*them: \{\{getvar\}\}, \{\{pronounPosDet\}\}, \{\{time\}\}\."
    with pytest.warns(UserWarning, match=named):
        read(a_json=card)


def test_names_that_differ_in_a_vowel_sign_get_ids_of_their_own(read):
    # A released store knows a card by this id.
    assert [each.id for each in read(a_json=v1(name="रीना"))] == ["र-न"]
    assert [each.id for each in read(b_json=v1(name="रानी"))] == ["रीना", "रानी"]
    with pytest.raises(InputError, match="the same id"):
        read(c_json=v1(name=unicodedata.normalize("NFD", "रानी"), scenario="Elsewhere."))
