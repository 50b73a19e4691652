"""How well does a judge agree with people? Any judge and suite, on replies that people rated.

    python benchmarks/agreement.py rated.jsonl --judge openai/MODEL
    python benchmarks/agreement.py rated.jsonl --export prompts/   # then answer them elsewhere
    python benchmarks/agreement.py rated.jsonl --answers prompts/

docs/character.md describes the file and the figures.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rolecall.base.environment import switch_off_telemetry
from rolecall.dialogue.judging import Verdict, ask_judge
from rolecall.errors import InputError, RunError
from rolecall.gateway.core import close_gateway, gateway_for
from rolecall.gateway.session import Session
from rolecall.loading.dialogues import load_dialogue
from rolecall.loading.models import look_up
from rolecall.readers.config import read_config
from rolecall.readers.suites import find_suite, read_suite
from rolecall.spec.models import Model, ModelEntry
from rolecall.spec.suites import LANGUAGES, Suite
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from scipy.stats import rankdata

from judge_files import export_prompts, read_answers
from rated_replies import Rated, read_rated

RESAMPLES = 2000
FEWEST = 3

Numbers = NDArray[np.float64]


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
    for half in options.half or ["all"]:
        print(f"\n{suite.name}, {suite.language}, {half} rows\n")
        rows = [row for row in rated if half in ("all", row.half)]
        _print_agreement(rows, verdicts, options.score, options.mean)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("file", type=Path, help="JSON Lines with id, messages, criterion and rating")
    add("--suite", default="character", help="a shipped suite's name, or a suite file")
    add("--language", choices=LANGUAGES, help="the language of the judge's prompt")
    way = parser.add_mutually_exclusive_group(required=True).add_argument
    way("--judge", help="a LiteLLM model, or a config whose first judge is asked")
    way("--export", type=Path, help="write the prompts, without ratings, to this folder")
    way("--answers", type=Path, help="score the *.answers.jsonl files in this folder")
    add("--per-file", type=int, default=100, help="the most cases in one exported file")
    add("--store", type=Path, default=Path(".rolecall-agreement"), help="keeps the judge's replies")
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
        answer = await ask_judge(session, suite, judge, row.case, "judgments")
        if answer.value is None:
            print(f"{row.id}: {answer.status.value}. {answer.detail or ''}", file=sys.stderr)
        return [(row.id, answer.value)] if answer.value else []

    try:
        return dict(session.each(judge, ask, rated))
    finally:
        close_gateway(context)


def _print_agreement(
    rated: Sequence[Rated], verdicts: dict[str, Verdict], criterion: str | None, mean_of: str
) -> None:
    print("| people rated | replies | no verdict | did not apply | Spearman | 95% interval |")
    print("|---|---|---|---|---|---|")
    random, averaged = np.random.default_rng(0), []
    for name in sorted({row.criterion for row in rated}):
        rows = [row for row in rated if row.criterion == name]
        judged = [(row, _score(verdicts[row.id], criterion)) for row in rows if row.id in verdicts]
        pairs = np.array([(row.rating, score) for row, score in judged if score is not None])
        counts = np.array([len(pairs), len(rows) - len(judged), len(judged) - len(pairs)])
        estimates = spearman_with_resamples(pairs, random)
        _print_row(name, counts, estimates)
        if mean_of in name:
            averaged.append((counts, estimates))
    if len(averaged) > 1:
        counts, estimates = (np.array(column) for column in zip(*averaged, strict=True))
        title = f"mean of {len(averaged)}" + (f" with `{mean_of}`" if mean_of else "")
        _print_row(title, counts.sum(axis=0), estimates.mean(axis=0))


def _score(verdict: Verdict, criterion: str | None) -> float | None:
    return (verdict.scores | verdict.apart).get(criterion) if criterion else verdict.score


def spearman_with_resamples(pairs: Numbers, random: np.random.Generator) -> Numbers:
    """The correlation, then its value in each bootstrap sample. NaN where a side is constant."""
    if len(pairs) < FEWEST:
        return np.full(RESAMPLES + 1, np.nan)
    picks = random.integers(len(pairs), size=(RESAMPLES + 1, len(pairs)))
    picks[0] = np.arange(len(pairs))
    ranks = rankdata(pairs[picks], axis=1)
    people, judge = np.moveaxis(ranks - ranks.mean(axis=1, keepdims=True), 2, 0)
    with np.errstate(invalid="ignore"):
        spread = np.sqrt((people**2).sum(axis=1) * (judge**2).sum(axis=1))
        return np.asarray((people * judge).sum(axis=1) / spread)


def _print_row(name: str, counts: NDArray[np.int_], estimates: Numbers) -> None:
    figure, interval = "undefined", ""
    if not np.isnan(estimates[0]):
        low, high = np.nanpercentile(estimates[1:], [2.5, 97.5])
        figure, interval = f"{estimates[0]:.2f}", f"{low:.2f} to {high:.2f}"
    print("|", " | ".join([name, *map(str, counts), figure, interval]), "|")


if __name__ == "__main__":
    switch_off_telemetry()
    try:
        main()
    except (InputError, RunError) as error:
        sys.exit(str(error))
