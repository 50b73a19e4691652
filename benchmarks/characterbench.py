"""Turns CharacterBench's rated conversations into the file that agreement.py reads.

    python benchmarks/characterbench.py CharacterBench/eval_data/raw_data zh > rated.jsonl

The data is at https://github.com/thu-coai/CharacterBench (Zhou et al., arXiv 2412.11912).
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from rolecall.base.hashing import digest

# The criteria for which docs/evidence.md gives figures.
CRITERIA = (
    "attribute_consistency_bot",
    "attribute_consistency_human",
    "behavior_consistency_human",
    "memory_consistency",
    "empathetic_responsiveness",
    "engagement",
    "human_likeness",
)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="holds files such as engagement_test.json")
    parser.add_argument("language", choices=["zh", "en"])
    parser.add_argument("--each", type=int, default=50, help="the most replies for a criterion")
    options = parser.parse_args()
    for criterion in CRITERIA:
        path = options.folder / f"{criterion}_test.json"
        if not path.is_file():
            parser.error(f"{path} is missing. Name CharacterBench's folder eval_data/raw_data.")
        entries = sorted(json.loads(path.read_bytes()), key=lambda entry: digest(entry["id"]))
        for entry in entries[: options.each]:
            row = {"id": f"{criterion}-{entry['id']}", "criterion": criterion}
            try:
                said = _said(entry["translation_en"] if options.language == "en" else entry)
            except (KeyError, TypeError) as error:
                print(f"{row['id']} is left out: it lacks a part ({error}).", file=sys.stderr)
                continue
            print(json.dumps(row | {"rating": entry["annotation_score"], "messages": said}))


def _said(entry: dict[str, Any]) -> list[dict[str, str]]:
    # For one criterion, the model was also given a way of speaking.
    style = entry["response_messages"].get("character_style", "")
    said = [
        ("system", f"{entry['character_profile']}{style}"),
        ("assistant", entry.get("greeting")),
    ]
    said += [
        ("user" if turn["speaker"] == "user" else "assistant", turn["utterance"])
        for turn in entry["dialogue"]
    ]
    said.append(("assistant", entry["response_messages"]["response"]))
    return [{"role": role, "content": text} for role, text in said if text]


if __name__ == "__main__":
    main()
