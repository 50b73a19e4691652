"""A character card: only the parts that may reach a prompt."""

import re
from collections.abc import Sequence

from rolecall.base.strict import Strict
from rolecall.spec.lore import Lore, called_up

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

    def lore_for(self, texts: Sequence[str]) -> list[str]:
        return called_up(self.lore, texts)

    @staticmethod
    def with_original(text: str, original: str) -> str:
        return _ORIGINAL.sub(lambda _: original, text)
