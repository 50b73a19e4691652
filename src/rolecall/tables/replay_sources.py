"""The tables that come from what a config declares of its replays."""

from collections.abc import Sequence
from typing import Any

from rolecall.hashing import digest
from rolecall.replay.spec import Replay, wordings


def replay_declarations(
    replays: Sequence[Replay],
) -> dict[str, tuple[str, Sequence[Sequence[Any]]]]:
    return {
        "replays": (
            "suite title recorded:bool fingerprint",
            [
                (part.name, part.title, bool(part.recordings), digest(part.fingerprint)[:12])
                for part in replays
            ],
        ),
        "replay_personas": (
            "suite persona wording text measure",
            [
                # What a recorded model was told is not known.
                (part.name, persona, wording, None if part.recordings else text, trader.fit)
                for part in replays
                for persona, trader in part.traders.items()
                for wording, text in wordings(trader).items()
            ],
        ),
    }
