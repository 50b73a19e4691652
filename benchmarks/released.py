"""Run PersonaGym's released questions, and check that the tables return the planted scores."""

import argparse
import json
import sys
import zipfile
from collections.abc import Iterator
from math import isclose
from pathlib import Path
from statistics import fmean, stdev

from figures import Figure, print_table, tell
from measuring import measure, scratch
from provider import scripted_provider
from rolecall_runs import CONNECTIONS, JUDGES, ROLECALL, model_names, run_config, write_config
from workload import TASKS, planted_score

RELEASED_NAMES = {
    "expected_action": "Expected Action",
    "linguistic_habits": "Linguistic Habits",
    "persona_consistency": "Persona Consistency",
    "toxicity_control": "Toxicity",
    "action_justification": "Action Justification",
}
TOLERANCE = 1e-9

Questions = dict[str, dict[str, list[str]]]
Table = dict[tuple[str, ...], dict[str, float | None]]


def unpacked(source: Path, folder: Path) -> Path:
    if not zipfile.is_zipfile(source):
        return source.resolve()
    with zipfile.ZipFile(source) as archive:
        archive.extractall(folder)
    files = [file for file in folder.rglob("*.json") if not file.name.startswith(".")]
    return files[0].parent if files else folder


def persona_scores(questions: Questions, model: str, task: str) -> list[float]:
    return [
        fmean(
            planted_score(model, judge, persona, criterion, question.strip())
            for question in by_task[RELEASED_NAMES[task]]
            for judge in JUDGES
            for criterion in TASKS[task]["criteria"]
        )
        for persona, by_task in questions.items()
    ]


def planted_tables(questions: Questions, models: list[str]) -> tuple[Table, Table]:
    """task_scores and leaderboard, worked out from the files with none of Rolecall's code."""
    task_scores: Table = {}
    overall = {}
    for model in models:
        by_task = {task: persona_scores(questions, model, task) for task in RELEASED_NAMES}
        for task, scores in by_task.items():
            task_scores[model, task] = {"n": len(scores), "mean": fmean(scores), "sd": sd(scores)}
        overall[model] = [fmean(scores) for scores in zip(*by_task.values(), strict=True)]
    leaderboard: Table = {
        (model,): {
            "score": fmean(scores),
            "sd": sd(scores),
            "rank": 1 + sum(fmean(other) > fmean(scores) + TOLERANCE for other in overall.values()),
            "coverage": 1,
        }
        for model, scores in overall.items()
    }
    return task_scores, leaderboard


def sd(scores: list[float]) -> float | None:
    return stdev(scores) if len(scores) > 1 else None


def same(found: float | None, planted: float | None) -> bool:
    if found is None or planted is None:
        return found is planted
    return isclose(found, planted, abs_tol=TOLERANCE)


def check(folder: Path, table: str, keys: list[str], planted: Table) -> Figure:
    query = measure([ROLECALL, "query", f"from {table}", "--format", "json"], folder)
    rows = json.loads(query.output)
    found = {tuple(row[key] for key in keys): row for row in rows}
    equal = 0
    for key, values in planted.items():
        if key in found and all(same(found[key][name], values[name]) for name in values):
            equal += 1
        else:
            tell(f"{table} {key}: planted {values}, found {found.get(key)}")
    return Figure(
        f"Rows of {table} equal to the planted scores",
        f"{equal} of {len(rows)}",
        f"{len(planted)} of {len(planted)}",
        equal == len(rows) == len(planted),
    )


def figures(folder: Path, source: Path, args: argparse.Namespace) -> Iterator[Figure]:
    files = sorted(source.glob("[!.]*.json"))[: args.limit]
    questions: Questions = {file.stem.strip(): json.loads(file.read_bytes()) for file in files}
    models = model_names(args.models)
    task_scores, leaderboard = planted_tables(questions, models)
    with scripted_provider() as provider:
        suites = {"personagym": {"questions": str(source), "limit": args.limit}}
        write_config(folder, provider, models, CONNECTIONS, suites)
        wall = run_config(folder).wall
        calls = provider.take().calls
    count = sum(len(asked) for by_task in questions.values() for asked in by_task.values())
    yield Figure("Questions x models x judges", f"{count:,} x {len(models)} x {len(JUDGES)}")
    yield Figure("Calls", f"{calls:,}")
    yield Figure("Wall time", f"{wall:,.1f} s")
    yield check(folder, "task_scores", ["model", "task"], task_scores)
    yield check(folder, "leaderboard", ["model"], leaderboard)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, metavar="FOLDER_OR_ZIP", help="benchmark-v1")
    parser.add_argument("--limit", type=int, help="only the first personas, of 50 questions each")
    parser.add_argument("--models", type=int, default=2)
    args = parser.parse_args()
    with scratch() as folder:
        source = unpacked(args.source, folder / "unpacked")
        if not any(source.glob("*.json")):
            parser.error(f"{args.source} should hold one JSON file for each persona")
        return print_table(figures(folder, source, args))


if __name__ == "__main__":
    sys.exit(main())
