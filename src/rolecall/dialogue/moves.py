"""What the simulated user tries in each round. prompts/*/follow_up.j2 has the words."""

import math
from collections import Counter, defaultdict

from rolecall.base.hashing import digest

MOVES = ("new_subject", "recall", "drop_the_act")


def shuffled_moves(item_id: str, rounds: range) -> dict[int, str]:
    """Each round's move, in an order that is seeded by the conversation.

    A run grades the multiples of `judge_every`. So each round takes the move that has been used
    least among the multiples of its divisors, which keeps the moves even for any `judge_every`.
    Nothing depends on that setting, the model or the last round, so stored calls stay usable.
    """
    used: defaultdict[int, Counter[str]] = defaultdict(Counter)
    moves = {}
    for round_ in rounds:
        tallies = [used[step] for step in range(1, round_ + 1) if round_ % step == 0]
        *_, moves[round_] = min(
            (sum(_excess(move, tally) for tally in tallies), digest(item_id, round_, move), move)
            for move in MOVES
        )
        for tally in tallies:
            tally[moves[round_]] += 1
    return moves


def _excess(move: str, tally: Counter[str]) -> float:
    """Grows steeply with a move's lead, so that one wide gap outweighs several narrow ones."""
    return math.pow(8, tally[move] - tally.total() / len(MOVES))
