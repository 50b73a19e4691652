"""A character card: only the parts that may reach a prompt."""

import re
from collections.abc import Sequence

from pydantic import Field

from rolecall.base.strict import Strict
from rolecall.spec.lore import Insertion, Lore, called_up

USER = "User"
"""What a card calls the user."""
_ORIGINAL = re.compile(r"\{\{original\}\}", re.IGNORECASE)


class Card(Strict):
    """There is no field for creator notes, tags or assets, so that no prompt can hold them."""

    name: str = ""
    description: str = ""
    personality: str = ""
    scenario: str = ""
    greeting: str = ""
    examples: str = ""
    system_prompt: str = ""
    post_history: str = ""
    lore: tuple[Lore, ...] = ()
    # These are left out when unset, as stored keys were made without them.
    note: Insertion | None = Field(default=None, exclude_if=lambda note: note is None)
    lore_budget: int = Field(default=0, exclude_if=lambda tokens: not tokens)
    """In tokens, or 0 for no limit."""
    unplayed: tuple[str, ...] = Field(default=(), exclude=True)
    """Notices, as JSON, of what it uses and is not played. They are in no prompt and no key."""

    def lore_for(self, texts: Sequence[str]) -> list[str]:
        return called_up(self.lore, texts)

    def described(self, lore: Sequence[str]) -> str:
        """The card as one description, with this lore."""
        traits = [text for text in (self.description, self.personality, self.scenario) if text]
        instead = [] if traits else [self.with_original(self.system_prompt, "")]
        return "\n\n".join([self.name, *traits, *lore, *instead]).strip()

    @property
    def reminders(self) -> str:
        """What it is told during the conversation: its note and its post-history instructions."""
        texts = filter(None, [self.note.text if self.note else "", self.post_history])
        return self.with_original("\n\n".join(texts), "").strip()

    @staticmethod
    def with_original(text: str, original: str) -> str:
        return _ORIGINAL.sub(lambda _: original, text)
