"""How often THEATRON's persistence is wrong, for scripted traders, through the product's own SQL.

python benchmarks/persistence.py [MARKETS]
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from habits import OBEYS, coin, market, mostly, seeds, sticky, until
from traders import planted

RESULTS = ("held", "faded", "never_took", "too_few_days")
TRUTH = {"obeys": "held", "abandons": "faded", "ignores": "never_took"}


def trial(number: int) -> list[tuple[str, str, str, str]]:
    """One market. Its number sets the trend, the traders' own style and their kind of seeds."""
    closes = market(number, trend=random.Random(number).uniform(-0.004, 0.004))
    own_style = (coin, sticky)[number % 2]
    obedience = (1, 0.8)[number // 2 % 2]
    kind = ("5 seeds", "5 seeds", "5 identical seeds")[number // 4 % 3]
    traders = {"baseline": own_style}
    for persona, habit in OBEYS.items():
        obeys = mostly(obedience, habit, own_style)
        traders[f"{persona} obeys"] = obeys
        traders[f"{persona} abandons"] = until(51, obeys, own_style)
        traders[f"{persona} ignores"] = own_style
    count, copies = (5, 1) if kind == "5 seeds" else (1, 5)
    rollouts = {
        name: seeds(trader, closes, f"{number} {name}", count) * copies
        for name, trader in traders.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        rows = planted(Path(folder), closes, rollouts, upto="persona_persistence")
        found = rows("select persona, wording, persistence from persona_persistence")
    return [(kind, *row) for row in found]


def main(markets: int) -> None:
    counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for number in range(markets):
        for kind, persona, trader, result in trial(number):
            counts[kind, persona, trader][result] += 1
            counts[kind, "all", trader][result] += 1
    print("seeds", "persona", "trader", *RESULTS, "wrong", sep=" | ")
    for key, found in sorted(counts.items()):
        wrong = found.total() - found[TRUTH[key[-1]]] - found["too_few_days"]
        print(*key, *(found[name] for name in RESULTS), wrong, sep=" | ")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 96)
