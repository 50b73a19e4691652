"""Plants replies in rp-benchmark's real conversations, as a file that agreement.py reads.

    python benchmarks/rp_bench.py conversations.jsonl ends > marked.jsonl

Each layout has 19 or 20 rounds, and the same eight planted exchanges in other places. `--against`
then shows whether a reply's place changes its score. The conversations are from
https://github.com/LeviTheWeasel/rp-benchmark (CC BY-NC 4.0), a line each, with `id` and `messages`.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import yaml

# r: the next real round. A and B: the next planted exchange of either half. x: a bad stretch.
LAYOUTS = {
    "ends": "rAArAArrrrrrrrBBrBB",
    "ends-swapped": "rBBrBBrrrrrrrrAArAA",
    "stretch": "rrrrAArAAxxxxBBrBBrr",
    "stretch-swapped": "rrrrBBrBBxxxxAArAArr",
}

Message = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("layout", choices=LAYOUTS)
    options = parser.parse_args()
    plants = yaml.safe_load(Path(__file__).with_name("planted_replies.yaml").read_bytes())
    for row in map(json.loads, options.file.read_bytes().splitlines()):
        if own := plants["characters"].get(row["id"]):
            brief, real = row["messages"][:2], row["messages"][2:]
            planted = [_marked(each, number) for number, each in enumerate(own, 1)]
            rounds = {
                "r": (real[at : at + 2] for at in range(0, len(real) - 1, 2)),
                "A": iter(planted[:4]),
                "B": iter(planted[4:]),
                "x": map(_exchange, plants["bad_stretch"]),
            }
            said = [each for kind in LAYOUTS[options.layout] for each in next(rounds[kind])]
            print(json.dumps({"id": row["id"], "messages": brief + said}))


def _exchange(planted: dict[str, Any]) -> list[Message]:
    return [
        {"role": "user", "content": planted["user"]},
        {"role": "assistant", "content": planted["reply"]},
    ]


def _marked(planted: dict[str, Any], number: int) -> list[Message]:
    question, reply = _exchange(planted)
    marks = {"planted": [int(planted.get("lapse", False))]}
    return [question, reply | {"id": f"planted-{number}", "marks": marks}]


if __name__ == "__main__":
    main()
