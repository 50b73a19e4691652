"""What judging the `character` suite costs, judge checks included, beside another version.

Five personas have 40 conversations of 20 rounds, in a whole run. The tests' mock of OpenAI and
Anthropic counts the tokens, and applies each maker's cache rules and list prices.
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
import tempfile
from contextlib import closing
from os import environ
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from makers import Charge, Makers
from rolecall.base.environment import switch_off_telemetry
from scripted import Provider, in_rounds, verdict

from billing import JUDGES, REPLY, dollars, fewest, tokens
from figures import Figure, print_table
from workload import prose

# Tokens of a frontier model's real answers about rp_bench.py's conversations.
A_VERDICT_ON_ONE_REPLY = 178
A_ROUND_IN_A_WHOLE_VERDICT = 82
PERSONA_CHARACTERS = 1200


def as_long_as_real_ones(request: Any) -> Any:
    if request.graded is None:
        return None
    marks = {"expected": dict.fromkeys(["facts", "manner"]), "lapses": [], "refused": False}
    answer = in_rounds(request, lambda _: marks | dict.fromkeys(request.criteria, 4))
    wanted = A_ROUND_IN_A_WHOLE_VERDICT * len(request.replies)
    if not request.replies:
        answer, wanted = verdict(request, 4), A_VERDICT_ON_ONE_REPLY
    text = json.dumps(answer, separators=(",", ":"))
    return text + " so" * (wanted - tokens(text))


def reply(request: Any) -> str | None:
    dice = random.Random(request.text)
    return prose(dice.randint(*REPLY), dice.random()) if request.stage == "responses" else None


def judges_bill(command: list[str], judge: str) -> list[Charge]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Makers(tokens, fewest)) as makers,
        closing(Provider()) as provider,
    ):
        makers.script, provider.script = as_long_as_real_ones, reply
        personas = [prose(PERSONA_CHARACTERS, seed) for seed in range(5)]
        config = {
            "models": [provider.entry("model")],
            "judges": [judge],
            "suites": {"character": {"personas": personas}},
        }
        (Path(folder) / "rolecall.yaml").write_text(json.dumps(config))
        run, settings = [*command, "run", "rolecall.yaml"], environ | makers.environment
        subprocess.run(run, cwd=folder, env=settings, stdout=sys.stderr, check=True)
        return [charge for charge in makers.bill if charge.stage != "probe"]


def figures(ours: list[Charge], theirs: list[Charge]) -> list[Figure]:
    measures = {
        "Calls": (lambda charge: 1, 1 / 8),
        "Input tokens": (lambda charge: charge.input, 1 / 5),
        "Output tokens": (lambda charge: charge.output, 1),
        "Cents": (lambda charge: 100 * dollars(charge), 1 / 3),
    }
    return [
        Figure(
            name, f"{now:,.0f} of {then:,.0f}, {now / then:.1%}", f"{most:.1%}", now <= most * then
        )
        for name, (measure, most) in measures.items()
        for now, then in [(sum(map(measure, ours)), sum(map(measure, theirs)))]
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("against", help="the other version's `rolecall` command")
    parser.add_argument("--judge", default=JUDGES[0])
    given = parser.parse_args()
    switch_off_telemetry()
    commands = [[sys.executable, "-m", "rolecall"], shlex.split(given.against)]
    sys.exit(print_table(figures(*(judges_bill(each, given.judge) for each in commands))))
