"""One item, arranged: its questions, and each model's replies with their lapses and verdicts."""

from collections.abc import Iterator

from rolecall.base.documents import Block, Heading, Quote, Section
from rolecall.base.notices import Notice, sentences
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import grouped
from rolecall.reporting.wording import Scale
from rolecall.spec.conversations import BETWEEN_MESSAGES
from rolecall.tables.reading import Rows
from rolecall.transcripts import Transcript


def transcript_document(transcript: Transcript) -> Iterator[Block]:
    item = transcript.items[0]
    yield Heading(Notice("show.item", item=item["item_id"], suite=item["suite"], task=item["task"]))
    yield from _if_any(item["persona"], Notice("transcripts.persona"))
    yield from _if_any(item["scene"], Notice("transcripts.scene"))
    for model, responses in grouped(transcript.responses, "model").items():
        yield Section(model, [block for each in responses for block in _round(transcript, each)])


def _round(transcript: Transcript, response: Row) -> Iterator[Block]:
    def own(rows: Rows) -> Rows:
        return grouped(rows, "model", "round").get((response["model"], response["round"]), [])

    yield Heading(Notice("parts.round", round=response["round"]), 3)
    yield Quote(response["question"] or Notice("show.no_question"), Notice("transcripts.question"))
    for item in grouped(transcript.items, "round").get(response["round"], []):
        yield from _if_any(item["reference"], Notice("transcripts.reference"))

    quotes = [row["quote"] for row in own(transcript.lapses) if not row["omission"]]
    said = response["text"] or response["detail"] or Notice("transcripts.no_words")
    yield Quote(said, _outcome(response, Scale(transcript.scale)), quotes)
    if response["raw"] != said:
        for message in (response["raw"] or "").split(BETWEEN_MESSAGES):
            yield from _if_any(message, Notice("show.as_written"))
    for call in own(transcript.tool_calls):
        yield Quote(f"{call['name']} {call['arguments']}", Notice("show.call"), quotes)
        yield from _if_any(call["result"], Notice("show.result"))

    for lapse in own(transcript.lapses):
        finder = Notice("show.lapse", kind=lapse["kind"], source=lapse["source"])
        yield Quote(sentences(_words(lapse), lapse["reason"]), finder)
    for lapse in own(transcript.marked_wrong):
        yield Quote(_words(lapse), Notice("show.marked_wrong", kind=lapse["kind"]))
    for mark in own(transcript.judgments):
        yield Quote(
            _verdict(mark), Notice("show.judge", judge=mark["judge"], criterion=mark["criterion"])
        )


def _if_any(text: str | None, label: Notice) -> list[Quote]:
    return [Quote(text, label)] if text else []


def _outcome(response: Row, scale: Scale) -> Notice:
    if response["status"] != "ok":
        return Notice("show.no_reply", status=response["status"])
    if response["logged"]:
        return Notice("show.logged")
    said = Notice("show.unscored")
    if response["score"] is not None:
        said = Notice("show.scored", score=scale.score(response["score"]), top=scale.top)
    if response["cut_off"]:
        return Notice("common.list", items=[said, Notice("transcripts.cut_off")])
    return said


def _words(lapse: Row) -> Notice:
    return Notice("show.lacks" if lapse["omission"] else "show.quote", quote=lapse["quote"])


def _verdict(mark: Row) -> Notice:
    if mark["applies"] is False:
        return Notice("transcripts.idle")
    outcome = [mark["score"] or mark["apart_score"] or mark["status"]]
    if mark["apart_score"]:
        outcome.append(Notice("transcripts.apart"))
    if mark["refused"]:
        outcome.append(Notice("transcripts.refused"))
    reason = mark["reason"] or mark["detail"] or Notice("show.no_reason")
    expected = mark["expected"] and Notice("show.expected", text=mark["expected"])
    return sentences(Notice("show.mark", outcome=outcome, reason=reason), expected)
