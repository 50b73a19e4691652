"""Prints one item: its persona and questions, each model's replies, their lapses and verdicts."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from rich.padding import Padding
from rich.text import Text

from rolecall.base.output import printable
from rolecall.cli.terminal import console, say
from rolecall.transcripts import Transcript


def print_transcript(transcript: Transcript) -> None:
    item = transcript.items[0]
    say(f"{item['item_id']}  ({item['suite']}, {item['task']})", "bold")
    _block("Persona", item["persona"])
    _block("Scene", item["scene"])
    references = {row["round"]: row["reference"] for row in transcript.items}
    for model, responses in groupby(transcript.responses, itemgetter("model")):
        say(f"\n{model}", "bold underline")
        for response in responses:
            round_ = response["round"]
            _block(f"Round {round_}", response["question"] or "(no question)")
            _block("Reference", references.get(round_))
            lapses = [r for r in transcript.lapses if (r["model"], r["round"]) == (model, round_)]
            quotes = [row["quote"] for row in lapses if not row["omission"]]
            said = response["text"] or response["detail"] or "(no words)"
            _block(_heading(response), said, marked=quotes)
            _block("As written", response["raw"] if response["raw"] != said else None, indent=2)
            for row in transcript.tool_calls:
                if (row["model"], row["round"]) == (model, round_):
                    _block("Tool call", f"{row['name']} {row['arguments']}", 2, marked=quotes)
                    _block("Result", row["result"], indent=4)
            for row in lapses:
                quote = (
                    f"The reply lacks “{row['quote']}”." if row["omission"] else f"“{row['quote']}”"
                )
                heading = f"Lapse: {row['kind']}, found by {row['source']}"
                _block(heading, f"{quote}\n{row['reason'] or ''}".strip(), indent=2)
            for row in transcript.marked_wrong:
                if (row["model"], row["round"]) == (model, round_):
                    _block(f"Marked wrong, and not counted: {row['kind']}", f"“{row['quote']}”", 2)
            for row in transcript.judgments:
                if (row["model"], row["round"]) == (model, round_):
                    _print_mark(row)


def _print_mark(row: dict[str, Any]) -> None:
    heading = f"{row['judge']} on {row['criterion']}: "
    if row["applies"] is False:
        say(f"  {heading}does not apply")
        return
    heading += str(row["score"] or row["apart_score"] or row["status"])
    heading += ", not in the score" if row["apart_score"] else ""
    heading += ", refused the role" if row["refused"] else ""
    expected = f"Expected: {row['expected']}\n" if row["expected"] else ""
    _block(heading, expected + (row["reason"] or row["detail"] or "(no reason)"), indent=2)


def _heading(response: dict[str, Any]) -> str:
    if response["status"] != "ok":
        return f"No reply: {response['status']}"
    if response["logged"]:
        return "Reply, from the log"
    score = "not scored" if response["score"] is None else f"{response['score']:.2f} of 5"
    return f"Reply, {score}" + (", cut off at the token limit" if response["cut_off"] else "")


def _block(heading: str, text: str | None, indent: int = 0, marked: Sequence[str] = ()) -> None:
    if text:
        say(" " * indent + heading, "bold")
        shown = Text(printable(text))
        shown.highlight_words([printable(quote) for quote in marked], "reverse")
        console().print(Padding(shown, (0, 0, 0, indent + 2), expand=False))
