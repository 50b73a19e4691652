"""The judge's prompts as files, for a judge that has no API, and its answers read back."""

import json
import math
import re
import sys
from collections.abc import Sequence
from os.path import commonprefix
from pathlib import Path

from rolecall.base.hashing import digest
from rolecall.base.templates import render
from rolecall.dialogue.judging import Question, Verdict, question_for
from rolecall.errors import InputError
from rolecall.gateway.parsing.structured_output import Unreadable
from rolecall.spec.suites import Suite

from rated_replies import Rated, numbered_lines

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


def export_prompts(suite: Suite, rated: Sequence[Rated], folder: Path, per_file: int) -> None:
    questions = _questions(suite, rated)
    # The ids are hashes, so their order is a shuffle.
    prompts = sorted({id_: asked.message["content"] for id_, asked in questions.values()}.items())
    shared = commonprefix([text for _, text in prompts]).rpartition("\n\n")[0]  # noqa: RUF071
    files = math.ceil(len(prompts) / max(per_file, 1))
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, files + 1):
        own = prompts[number - 1 :: files]
        answers = f"batch_{number}.answers.jsonl"
        parts = [_HEADING.format(count=len(own), answers=answers, shared=shared)]
        parts += [f"===== CASE {id_} =====\n{text[len(shared) :].strip()}\n" for id_, text in own]
        lines = "\n".join(parts).split("\n")
        text = "\n".join(piece for line in lines for piece in _LINE.findall(line) or [""])
        (folder / f"batch_{number}.txt").write_text(text, "utf-8")
    print(f"Wrote {len(prompts)} prompts to {files} files in {folder}.")


def read_answers(suite: Suite, rated: Sequence[Rated], folder: Path) -> dict[str, Verdict]:
    """Each answer goes through the product's own reader. None is asked for a second time."""
    questions = _questions(suite, rated)
    known = {id_ for id_, _ in questions.values()}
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
                answers[id_] = answer if isinstance(answer, str) else json.dumps(answer)
            else:
                print(f"{place}: no prompt of today's has the id {id_}.", file=sys.stderr)
    if not answers:
        raise InputError(f"{folder}: no *.answers.jsonl file answers these prompts.")
    verdicts = {}
    for name, (id_, asked) in questions.items():
        try:
            if id_ in answers:
                verdicts[name] = asked.read(answers[id_])
        except Unreadable as fault:
            words = render("en/fault", fault=fault.fault, cut_off=False, **fault.facts)
            print(f"{id_}: {words}", file=sys.stderr)
    return verdicts


def _questions(suite: Suite, rated: Sequence[Rated]) -> dict[str, tuple[str, Question]]:
    """A case's id is a hash of its prompt. It shows nothing, and fits no other wording."""
    questions = {row.id: question_for(suite, row.case) for row in rated}
    return {name: (f"c{digest(asked.message)[:7]}", asked) for name, asked in questions.items()}
