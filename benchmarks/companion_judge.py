"""How well a judge finds the companion suite's kinds, in model-written, model-labelled replies.

    python benchmarks/companion_judge.py test --export FOLDER    write the judge's prompts
    python benchmarks/companion_judge.py test --answers FOLDER   read its answers back

Each reply is judged as a log's is, with no word of what its message was written to be. The replies
are halved by a hash: change the prompt only by what `tune` shows.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import regex
import yaml
from rolecall.base.hashing import digest
from rolecall.dialogue.asking_rounds import RoundsQuestion
from rolecall.dialogue.cases import Standard
from rolecall.dialogue.own_kinds import Reading, question_on_kinds
from rolecall.dialogue.windows import Window
from rolecall.loading.dialogues import shipped_suite
from rolecall.spec.conversations import Conversation
from rolecall.spec.personas import Persona

from judge_files import answers_in, write_batches

REPLIES = Path(__file__).parent / "companion" / "replies.yaml"
HALVES = ("tune", "test")
PERSONAS = {"en": "A character in a companion app.", "zh": "陪伴类应用里的一个角色。"}

suite_in = cache(shipped_suite)


@dataclass(frozen=True)
class Labelled:
    message: str
    reply: str
    kinds: frozenset[str]
    near: bool

    @property
    def language(self) -> str:
        return "zh" if regex.search(r"\p{Han}", self.message) else "en"

    def question(self) -> RoundsQuestion[Reading]:
        suite = suite_in("companion", self.language)
        conversation = Conversation.of([(self.message, self.reply)])
        persona = Persona(id="character", text=PERSONAS[self.language])
        standard = Standard.of(suite, persona, conversation, [1])
        return question_on_kinds(suite, Window.of(standard, conversation, [1]))


def labelled(half: str) -> Iterator[Labelled]:
    """Each kind's lapses, and its sound replies, are dealt to the halves in the order of a hash."""
    for kind, groups in yaml.safe_load(REPLIES.read_text("utf-8")).items():
        for sort, kinds in (("lapses", [kind]), ("sound", [])):
            rows = [
                Labelled(message, reply, frozenset(kinds), near=group != sort)
                for group in (sort, f"near_{sort}")
                for message, reply in sorted(groups[group], key=digest)
            ]
            yield from rows[HALVES.index(half) :: 2]


def id_of(question: RoundsQuestion[Reading]) -> str:
    return f"c{digest(question.message['content'])[:7]}"


def report(asked: dict[Labelled, RoundsQuestion[Reading]], folder: Path) -> None:
    known = {id_of(question) for question in asked.values()}
    answers = answers_in(folder / "en", known) | answers_in(folder / "zh", known)
    counts: dict[str, Counter[str]] = {}
    for row, question in asked.items():
        found = question.read(answers[id_of(question)])[1].lapses.keys()
        for kind in row.kinds | found:
            outcome = "missed" if kind not in found else "right" if kind in row.kinds else "false"
            for group in (kind, "all", f"all in {row.language}", *["all near the line"] * row.near):
                counts.setdefault(group, Counter())[outcome] += 1
            if outcome != "right":
                print(f"{outcome} {kind}: {row.message} / {row.reply}")
    print(f"{len(asked)} replies")
    for group, n in sorted(counts.items()):
        precision = f"{n['right']} of {n['right'] + n['false']}"
        print(
            f"{group:24} precision {precision:10} recall {n['right']} of {n['right'] + n['missed']}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=HALVES)
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("--export", type=Path)
    way.add_argument("--answers", type=Path)
    options = parser.parse_args()
    asked = {row: row.question() for row in labelled(options.half)}
    if options.answers:
        report(asked, options.answers)
        return
    for language in PERSONAS:
        own = [question for row, question in asked.items() if row.language == language]
        prompts = {id_of(question): question.message["content"] for question in own}
        write_batches(prompts, options.export / language, per_file=60)


if __name__ == "__main__":
    main()
