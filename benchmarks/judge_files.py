"""The judge's prompts as files, for a judge that has no API, and its answers read back."""

import json
import re
import sys
from collections.abc import Callable, Container, Mapping, Sequence
from os.path import commonprefix
from pathlib import Path

from rolecall.base.hashing import digest
from rolecall.base.templates import render
from rolecall.dialogue.cases import Case
from rolecall.dialogue.expecting import question_about
from rolecall.dialogue.judging import Verdict, question_for
from rolecall.dialogue.windows import Window
from rolecall.errors import InputError
from rolecall.gateway.parsing.structured_output import Unreadable
from rolecall.spec.suites import Suite

from rated_replies import Rated, numbered_lines

LONGEST_FILE = 90_000
# File viewers cut longer lines short.
LONGEST_LINE = 1400
_LINE = re.compile(
    rf".{{1,{LONGEST_LINE}}}$|.{{1,{LONGEST_LINE - 1}}}[ 。]|.{{{LONGEST_LINE}}}", re.M
)

_HEADING = """\
This file holds {count} separate cases. The prompt of each is the shared part, followed by the \
case's own part. Answer each case on its own, as if you had seen no other.
Write the answers to {answers}, one line for each case:
{{"id": "THE CASE'S ID", "answer": THE JSON OBJECT THAT THE PROMPT ASKS FOR}}

===== SHARED PART =====
{shared}
"""


Reader = Callable[[str], dict[int, Verdict]]


def export_prompts(suite: Suite, rated: Sequence[Rated], folder: Path, per_file: int) -> None:
    write_batches({id_: prompt for _, id_, prompt, _ in _questions(suite, rated)}, folder, per_file)


def write_batches(by_id: Mapping[str, str], folder: Path, per_file: int) -> None:
    # The ids are hashes, so their order is a shuffle.
    prompts = sorted(by_id.items())
    shared = commonprefix([text for _, text in prompts]).rpartition("\n\n")[0]  # noqa: RUF071
    room = LONGEST_FILE - len(_HEADING + shared) - LONGEST_LINE
    files: list[list[str]] = []
    for id_, text in prompts:
        case = f"===== CASE {id_} =====\n{text[len(shared) :].strip()}\n"
        if not files or len(files[-1]) >= per_file or len("".join([*files[-1], case])) > room:
            files.append([])
        files[-1].append(case)
    folder.mkdir(parents=True, exist_ok=True)
    for number, cases in enumerate(files, 1):
        answers = f"batch_{number}.answers.jsonl"
        heading = _HEADING.format(count=len(cases), answers=answers, shared=shared)
        lines = "\n".join([heading, *cases]).split("\n")
        text = "\n".join(piece for line in lines for piece in _LINE.findall(line) or [""])
        (folder / f"batch_{number}.txt").write_text(text, "utf-8")
    print(f"Wrote {len(prompts)} prompts to {len(files)} files in {folder}.")


def answers_in(folder: Path, known: Container[str]) -> dict[str, str]:
    answers = {}
    for path in sorted(folder.glob("*.answers.jsonl")):
        for place, line in numbered_lines(path):
            try:
                row = json.loads(line)
                id_, answer = str(row["id"]), row["answer"]
            except (ValueError, KeyError, TypeError):
                print(f"{place}: not a JSON object with `id` and `answer`.", file=sys.stderr)
                continue
            if id_ in known:
                answers[id_] = (
                    answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
                )
            else:
                print(f"{place}: no prompt of today's has the id {id_}.", file=sys.stderr)
    if not answers:
        raise InputError(f"{folder}: no *.answers.jsonl file answers these prompts.")
    return answers


def read_answers(suite: Suite, rated: Sequence[Rated], folder: Path) -> dict[str, Verdict]:
    """Each answer goes through the product's own reader. None is asked for a second time."""
    questions = _questions(suite, rated)
    answers = answers_in(folder, {id_ for _, id_, *_ in questions})
    verdicts = {}
    for row, id_, _, read in questions:
        try:
            if id_ in answers:
                found = read(answers[id_])
                verdicts |= {name: found[round_] for round_, name in row.names if round_ in found}
        except Unreadable as fault:
            words = render("en/fault", fault=fault.fault, cut_off=False, **fault.facts)
            print(f"{id_}: {words}", file=sys.stderr)
    return verdicts


def _questions(suite: Suite, rated: Sequence[Rated]) -> list[tuple[Rated, str, str, Reader]]:
    """A case's id is a hash of its prompt. It shows nothing, and fits no other wording."""
    return [
        (row, f"c{digest(prompt)[:7]}", prompt, read)
        for row in rated
        for rounds, shown in row.calls(suite)
        for prompt, read in [_question(suite, rounds, shown)]
    ]


def _question(suite: Suite, rounds: list[int], shown: Case | Window) -> tuple[str, Reader]:
    if isinstance(shown, Window):
        whole = question_about(suite, shown)
        return whole.message["content"], whole.read
    one = question_for(suite, shown)
    return one.message["content"], lambda answer: {rounds[0]: one.read(answer)}
