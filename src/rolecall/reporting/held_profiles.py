"""The characters' pages that the report holds: each suite's worst first, within a budget."""

from typing import Any

from rolecall.base.notices import Language
from rolecall.loading.kept_cards import Cards
from rolecall.reporting.drawing import Drawing
from rolecall.reporting.sections.changes import Changes
from rolecall.reporting.sections.parts import Results
from rolecall.reporting.sections.profiles import profiles
from rolecall.tables.engine import add_statistics
from rolecall.tables.reading import Rows

PROFILE_BYTES = 3_000_000
"""It comes out of the transcripts' budget."""


def held_profiles(
    run: Results, cards: Cards, changes: Changes, drawing: Drawing, language: Language
) -> Rows:
    add_statistics(run.rows.connection)
    document: Any = drawing.templates.get_template("document.html").make_module(
        {"scores_only": False}
    )
    held = []
    for suite in run.dialogues:
        room = PROFILE_BYTES // len(run.dialogues)
        for profile in profiles(suite, cards.suites.get(suite.name), changes, language):
            html = document.draw(profile.sections)
            size = len(html.encode())
            if (room := room - size) < 0:
                break
            who = {"suite": suite.name, "id": profile.character.id, "name": profile.character.name}
            held.append(who | {"html": html, "bytes": size})
    return held
