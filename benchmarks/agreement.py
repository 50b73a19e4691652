"""How well does a judge agree with people? Any judge and suite, on replies that people rated
or marked.

    python benchmarks/agreement.py rated.jsonl --judge openai/MODEL
    python benchmarks/agreement.py rated.jsonl --export prompts/   # then answer them elsewhere
    python benchmarks/agreement.py rated.jsonl --answers prompts/

docs/evidence.md describes the file and the figures.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError
from rolecall.base.environment import switch_off_telemetry
from rolecall.dialogue.examiners import verdicts_on
from rolecall.dialogue.judging import Verdict
from rolecall.errors import InputError, RunError
from rolecall.gateway.core import close_gateway, gateway_for
from rolecall.gateway.session import Session
from rolecall.loading.dialogues import load_dialogue
from rolecall.loading.models import look_up
from rolecall.readers.config import read_config
from rolecall.readers.suites import find_suite, read_suite
from rolecall.spec.entries import ModelEntry
from rolecall.spec.models import Model
from rolecall.spec.suites import LANGUAGES, Suite
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext

from agreement_figures import Result, print_lapses, print_ratings, print_shift
from judge_files import export_prompts, read_answers
from rated_replies import Rated, numbered_lines, read_rated


def main() -> None:
    options = _options()
    suite = _suite(options.suite, options.language)
    rated = read_rated(options.file, suite)
    if options.export:
        export_prompts(suite, rated, options.export, options.per_file)
        return
    if options.answers:
        verdicts = read_answers(suite, rated, options.answers)
    else:
        verdicts = _ask(suite, rated, _judge(options.judge), options.store)
    sides = [{name: _result(name, each, options.score) for name, each in verdicts.items()}]
    if options.save:
        lines = [f"{each.model_dump_json()}\n" for each in sides[0].values()]
        options.save.write_text("".join(lines), "utf-8")
    if options.against:
        sides.append(_saved(options.against))
    for half in options.half or ["all"]:
        print(f"\n{suite.name}, {suite.language}, {half} rows\n")
        rows = [row for row in rated if half in ("all", row.half)]
        if with_rating := [row for row in rows if row.rating is not None]:
            print_ratings(with_rating, sides, options.mean)
        if with_marks := [row for row in rows if row.marks]:
            print_lapses(with_marks, sides)
            if options.against:
                print_shift(with_marks, *sides)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("file", type=Path, help="JSON Lines with id, messages, and a rating or marks")
    add("--suite", default="character", help="a shipped suite's name, or a suite file")
    add("--language", choices=LANGUAGES, help="the language of the judge's prompt")
    way = parser.add_mutually_exclusive_group(required=True).add_argument
    way("--judge", help="a LiteLLM model, or a config whose first judge is asked")
    way("--export", type=Path, help="write the prompts, without ratings, to this folder")
    way("--answers", type=Path, help="score the *.answers.jsonl files in this folder")
    add("--per-file", type=int, default=100, help="the most cases in one exported file")
    add("--store", type=Path, default=Path(".rolecall-agreement"), help="keeps the judge's replies")
    add("--save", type=Path, help="write each reply's score and lapses to this file")
    add("--against", type=Path, help="such a file, to compare with on the same replies")
    add("--score", help="take this criterion of the suite in place of the reply's score")
    add("--mean", default="", help="average the rated criteria whose names hold this text")
    add("--half", action="append", choices=["all", "tuning", "held-out"], help="may be repeated")
    return parser.parse_args()


def _suite(name: str, language: str | None) -> Suite:
    path = Path(name) if Path(name).is_file() else find_suite(name, "--suite")
    settings = {"language": language, "personas": ["Each rated reply brings its own."]}
    return load_dialogue(path.stem, settings, Path("--suite"), path, read_suite(path)).suite


def _judge(name: str) -> Model:
    path = Path(name)
    entries = read_config(path).judges if path.is_file() else [ModelEntry.model_validate(name)]
    if not entries:
        raise InputError(f"{name}: no `judges`. List the one to measure.")
    return look_up(
        entries[0], path if path.is_file() else Path("--judge"), ["judges"], need_key=True
    )


def _ask(suite: Suite, rated: Sequence[Rated], judge: Model, folder: Path) -> dict[str, Verdict]:
    context = RunContext(Store.at(folder), "agreement")
    context.store.ledger(context.run).parent.mkdir(parents=True, exist_ok=True)
    session = Session(gateway_for(context), lambda _: None)

    async def ask(row: Rated) -> list[tuple[str, Verdict]]:
        found = {}
        for rounds, shown in row.calls(suite, judge.max_tokens):
            answers = await verdicts_on(session, suite, judge, shown, "judgments")
            for round_, answer in zip(rounds, answers, strict=True):
                if answer.value:
                    found[round_] = answer.value
                else:
                    print(f"{row.id}, round {round_}: {answer.detail}", file=sys.stderr)
        return [(name, found[round_]) for round_, name in row.names if round_ in found]

    try:
        return dict(session.each(judge, ask, rated))
    finally:
        close_gateway(context)


def _result(name: str, verdict: Verdict, criterion: str | None) -> Result:
    score = (verdict.scores | verdict.apart).get(criterion) if criterion else verdict.score
    return Result(reply=name, score=score, lapsed=any(verdict.findings.lapses.values()))


def _saved(path: Path) -> dict[str, Result]:
    try:
        results = [Result.model_validate_json(line) for _, line in numbered_lines(path)]
    except ValidationError:
        raise InputError(f"{path}: is not a file that --save wrote.") from None
    return {each.reply: each for each in results}


if __name__ == "__main__":
    switch_off_telemetry()
    try:
        main()
    except (InputError, RunError) as error:
        sys.exit(str(error))
