"""Made-up text and questions of realistic size, and the scores planted in them."""

import csv
import hashlib
import json
import random
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).resolve().parent.parent
SUITE = CHECKOUT / "data/suites/personagym.yaml"
TASKS = yaml.safe_load(SUITE.read_text("utf-8"))["tasks"]
QUESTIONS_A_TASK = 10
# In characters.
REPLY, EXEMPLAR, REASON = 600, 250, 150

with (CHECKOUT / "data/personas/personagym.csv").open(encoding="utf-8") as personas:
    # Words drawn at the rates of real prose compress no better than it does.
    WORDS = [word for row in csv.DictReader(personas) for word in row["persona"].split()]


def prose(characters: int, *seed: object) -> str:
    words = random.Random(repr(seed)).choices(WORDS, k=characters // 4)
    return " ".join(words)[:characters].strip()


def mark(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:8]


def planted_score(model: str, judge: str, persona: str, criterion: str, question: str) -> int:
    """Each part moves the score, so a row that is filed under the wrong one changes a table."""
    shifts = [(model,), (model, criterion), (model, persona), (model, judge, question)]
    return 1 + round(sum(int(mark(*parts), 16) / 16**8 for parts in shifts))


def write_card(path: Path, characters: int) -> Path:
    fields = {
        "name": path.stem.title(),
        "description": prose(characters, "card", path.stem),
        "first_mes": prose(200, "greeting", path.stem),
    }
    path.write_text(json.dumps({"spec": "chara_card_v2", "data": fields}), "utf-8")
    return path


def write_questions(path: Path, count: int) -> Path:
    """JSON Lines, with as many questions to a persona and task as PersonaGym has."""
    tasks = list(TASKS)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            row = {
                "id": f"q{number}",
                "persona": prose(200, "persona", number // (QUESTIONS_A_TASK * len(tasks))),
                "task": tasks[number % len(tasks)],
                "question": prose(150, "question", number) + "?",
            }
            print(json.dumps(row), file=file)
    return path
