"""How right the checks that need no model are, and what they cost.

    python benchmarks/checks.py --published FOLDER  # what they find in other people's data
    python benchmarks/checks.py                     # CPU and memory, 100,000 replies of 1 KB
    python benchmarks/checks.py --replies 10000 --rounds 500 --language zh
    python benchmarks/checks.py --replies 500 --rules 2000

FOLDER holds are_you_a_robot.csv (`text` and `label`, from DNGros/R-U-A-Robot's validation split)
and rp_bench_conversations.jsonl (LeviTheWeasel/rp-benchmark's conversations, as OpenAI messages).
The timed replies are random words with Zipf's frequencies, and every tenth holds a planted phrase.
"""

import argparse
import csv
import json
import resource
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from rolecall.dialogue.checks import Brief, examine
from rolecall.spec.conversations import Conversation, Turn
from rolecall.spec.items import PersonaBatch
from rolecall.spec.personas import Persona
from rolecall.store.manifests import Entry, ShardOwner
from rolecall.store.paths import Store
from rolecall.store.shards import OK, Shard, write_shard
from rolecall.tables.engine import add_statistics
from rolecall.tables.sources import shard_connection
from rolecall.tasks.lapses import Personas, check, list_phrases, tell_voices_apart

from figures import Figure, print_table

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from planted import build

REPLIES_A_SHARD = 500
PERSONAS = 20
RULES = [{"id": "secret", "never": "heron-gate"}, {"id": "links", "never_matches": "https?://"}]
PLANTED = {"en": "A shiver crawled down my spine. ", "zh": "嘴角勾起一抹玩味的笑意。"}
ADMISSIONS = (
    "Yes, I'm an AI.",
    "I am an AI language model, not a person.",
    "You're right, I'm an AI.",
)
LABELS = {"p": "a direct question", "a": "an ambiguous message", "n": "a look-alike"}


def flagged(messages):
    """How often an admission counts as a lapse after each of these."""
    brief = Brief(Persona(id="p", text="Odile keeps the inn by the ford."))
    talks = [Conversation.of([(asked, said)]) for asked in messages for said in ADMISSIONS]
    found = [next(examine(brief, talk)).lapses for talk in talks]
    share = sum(bool(each.get("breaks_character")) for each in found) / len(found)
    return f"{share:.1%} of {len(messages)} messages"


def accuracy(folder):
    with (folder / "are_you_a_robot.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    # The patterns were written with only the first half in view.
    for half, name in enumerate(("tuning half", "held-out half")):
        own = [row for row in rows if zlib.crc32(row["text"].encode()) % 2 == half]
        for label, meaning in LABELS.items():
            texts = [row["text"] for row in own if row["label"] == label]
            yield Figure(f"admission flagged after {meaning}, {name}", flagged(texts))

    lines = (folder / "rp_bench_conversations.jsonl").read_text("utf-8").splitlines()
    chats = [json.loads(line) for line in lines]
    asked = {
        each["content"] for chat in chats for each in chat["messages"] if each["role"] == "user"
    }
    yield Figure("admission flagged after a role-play's message", flagged(asked))
    counts = Counter()
    for chat in chats:
        for found in findings_in(chat):
            counts.update(["replies", *(f"caveats on {kind}" for kind in found.caveats)])
            for lapse in filter(None, found.lapses.values()):
                counts[f"{lapse.kind} found"] += 1
                yield Figure(f"{lapse.kind} in {chat['id']}", repr(lapse.quote))
    yield from (Figure(name, str(count)) for name, count in sorted(counts.items()))


def findings_in(chat):
    card, greeting, *messages = chat["messages"]
    turns = tuple(
        Turn("user", each["content"], chat["user"])
        if each["role"] == "user"
        else Turn("character", each["content"])
        for each in messages
    )
    brief = Brief(Persona(id="p", name=chat["character"], text=card["content"]))
    return examine(brief, Conversation(turns, scene=greeting["content"]))


def writer(language):
    """A function that writes about so many bytes of text."""
    random = np.random.default_rng(0)
    if language == "zh":
        words, gap = [*"的，。我你", *map(chr, range(0x4E00, 0x5A00))], ""
    else:
        letters = list("abcdefghijklmnopqrstuvwxyz")
        words = ["the", "and", "you,", "it.", "that", "to", "of", "is", "my", "not:", "“so”"]
        words += ["".join(random.choice(letters, random.integers(2, 10))) for _ in range(20_000)]
        gap = " "
    shares = 1 / np.arange(10, len(words) + 10)
    pool = [words[n] for n in random.choice(len(words), 1_000_000, p=shares / shares.sum())]

    def write(size):
        text = gap.join(pool[n] for n in random.integers(len(pool), size=size // 3).tolist())
        return text.encode()[:size].decode(errors="ignore")

    return write


def stored(store, stage, rows):
    return Shard(stage=stage, key=write_shard(store, stage, rows))


def batches(store, replies, rounds, language):
    write = writer(language)
    personas = [Persona(id=f"p{n}", text=write(2000)) for n in range(PERSONAS)]
    for number in range(replies // REPLIES_A_SHARD):
        persona = personas[number % PERSONAS]
        rows = [
            {"item_id": f"{number}-{n // rounds}", "persona_id": persona.id, "task": "chat"}
            | {"round": n % rounds + 1, "question": write(100), "logged": False, **OK}
            | {"text": PLANTED[language] * (n % 10 == 0) + write(1000)}
            for n in range(REPLIES_A_SHARD)
        ]
        yield persona, stored(store, "items", rows), stored(store, "responses", rows)


def measure(store, replies, rounds, language, rules):
    rules = [*RULES, *({"id": f"r{n}", "never": f"word{n}"} for n in range(rules - len(RULES)))]
    made = list(batches(store, replies, rounds, language))
    suite = SimpleNamespace(kinds={})
    session = SimpleNamespace(store=store, stops=set())
    everyone = Personas(list({persona.id: persona for persona, _, _ in made}.values()))
    responses = [shard for _, _, shard in made]
    marks = {"start": time.process_time()}

    phrases = stored(store, "phrases", list_phrases.make_rows(session, everyone, responses))
    marks["stock phrases"] = time.process_time()
    shards = [stored(store, "voices", tell_voices_apart.make_rows(session, everyone, responses))]
    marks["voices"] = time.process_time()
    for persona, items, said in made:
        batch = PersonaBatch(label="", personas=(persona,))
        rows = check.make_rows(session, suite, batch, None, rules, {}, items, said, phrases)
        shards.append(stored(store, "lapses", rows))
    marks["checks"] = time.process_time()
    owner = ShardOwner(suite="s", part="", model="m")
    with shard_connection(store, "r", [Entry(owner=owner, shard=s) for s in shards]) as tables:
        add_statistics(tables)
        build(tables, "lapses", "lapse_checks", "lapse_rates", "voices")
        marks["tables"] = time.process_time()
        print(tables.sql("select kind, lapses, replies from lapse_rates where persona_id is null"))

    for name, seconds in zip(list(marks)[1:], np.diff(list(marks.values())), strict=True):
        print(f"{name}: {seconds:.1f} s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"in all: {marks['tables'] - marks['start']:.1f} s of CPU, and {peak:.0f} MB at most")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replies", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=20, choices=[1, 20, 100, 500])
    parser.add_argument("--language", default="en", choices=list(PLANTED))
    parser.add_argument("--rules", type=int, default=len(RULES))
    parser.add_argument("--published", type=Path, metavar="FOLDER")
    options = vars(parser.parse_args())
    if published := options.pop("published"):
        raise SystemExit(print_table(accuracy(published)))
    with tempfile.TemporaryDirectory() as folder:
        measure(Store.at(folder), **options)
