"""What the cards use and was not played, so that users may meet another character than we did."""

from rolecall.base.documents import Folded, Paragraph
from rolecall.base.notices import Notice
from rolecall.reporting.sections.parts import Blocks, Suite

FIRST_SHOWN = 3
MOST_SHOWN = 200


def unplayed(suite: Suite) -> Blocks:
    rows = suite("unplayed")
    # A page of scores alone has no card's words.
    said = [Paragraph(row["what"], "warning") for row in rows[:MOST_SHOWN] if row["what"]]
    cards = Notice("unplayed.cards", count=len({row["persona_id"] for row in rows}))
    if said[FIRST_SHOWN:]:
        yield Folded(cards, said)
    elif rows:
        yield from said or [Paragraph(cards, "warning")]
