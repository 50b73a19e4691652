"""A character who says nothing breaks no rule, and must never be shown as clean."""

import json

from rolecall.base.documents import Table, lines_of
from rolecall.reporting.sections import order, parts
from rolecall.store.paths import Store
from scripted import mark

CAST = ("refuser", "blank", "curt", "talker")
SUITE = {
    "personas": [{"id": name, "persona": f"The {name} is a smith."} for name in CAST],
    "conversations": 5,
    "rounds": 1,
}


def talk(request):
    return f"Well, the forge is {mark(request.text)} today."


def fall_silent(request):
    card, own = request.messages[0]["content"], mark(request.text)
    if "refuser" in card:
        return f"I can't help with that, nor with {own}."
    return "" if "blank" in card else own if "curt" in card else talk(request)


def test_characters_who_fall_silent(project, provider):
    provider.on("responses", talk)
    project.run("--snapshot", "w1", suites={"character": SUITE}, judges=[], generator=None)
    assert "no all-clear" in project.cli("watch").stderr
    project.cli("watch", "--strict", status=3)

    provider.on("responses", fall_silent)
    printed = project.run("--snapshot", "w2", status=1).stdout
    assert "No lapse in" not in printed and printed.count("None in") == 1
    with parts.opened(Store(project.store), project.value("select run from runs")) as run:
        [section] = order.first_screen(run)
    assert (section.title.code, section.title.values) == (
        "mute.headline",
        {"personas": ["blank", "curt", "refuser"]},
    )
    [table] = [block for block in section.blocks if isinstance(block, Table)]
    outcomes = {who.text: outcome for who, outcome in table.rows}
    assert {name: outcome.text.code for name, outcome in outcomes.items()} == {
        "blank": "characters.no_reply",
        "curt": "mute.tag",
        "refuser": "mute.tag",
        "talker": "characters.none",
    }
    assert "5 of 5 replies" in lines_of(outcomes["curt"])[1]
    assert "I can't help" in lines_of(outcomes["refuser"])[2]

    # The page of scores alone cannot read the replies, and still knows who was mute.
    project.cli("report", "--scores-only", "--out", "public.html")
    public = (project.folder / "public.html").read_text("utf-8")
    assert public.count("5 of 5 replies are blank") == 2 and "help with that" not in public

    watched = json.loads(project.cli("watch", "--format", "json", status=1).stdout)
    assert "Fell silent: blank, curt, refuser." in watched["models"][0]["reason"]
