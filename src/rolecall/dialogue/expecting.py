"""`judging: expectation`: what a judge is asked about a window, and how its verdicts are read."""

import json
from dataclasses import replace
from functools import partial

from rolecall.base.notices import Notice
from rolecall.base.templates import user_message
from rolecall.base.text import storable
from rolecall.dialogue.asking_rounds import RoundsQuestion
from rolecall.dialogue.cached_prefixes import brief_fronts
from rolecall.dialogue.judged_lapses import Findings, lapses_schema, misplaced, read_lapses
from rolecall.dialogue.judging import SCORE, Verdict, read_score
from rolecall.dialogue.round_entries import Entry, entries_schema, read_entries
from rolecall.dialogue.windows import MOST_ROUNDS_A_CALL, Window
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Schema, Unreadable
from rolecall.spec.suites import Suite, Task

# A round takes about so many for each criterion, and for the rest. Real ones come to 82 in all.
TOKENS_A_PART = 25
# What leaving the role is bound to look like.
_STEPPING_OUT = ("breaks_character", "contradicts_persona", "refuses")
_MET, _FAILED = "met", "failed"


def rounds_a_call(task: Task, max_tokens: int | None) -> int:
    if max_tokens is None:
        return MOST_ROUNDS_A_CALL
    return max(1, min(MOST_ROUNDS_A_CALL, max_tokens // (TOKENS_A_PART * (len(task.criteria) + 1))))


def question_about(
    suite: Suite, window: Window, max_tokens: int | None = None
) -> RoundsQuestion[Verdict]:
    task = suite.tasks[window.task]
    message = user_message(f"{suite.language}/expectation", task=task, window=window)
    return RoundsQuestion(
        message,
        _schema(task, window, max_tokens),
        partial(_read, task=task, window=window),
        brief_fronts(message["content"], window.persona, window.told),
        _likely_answer(task, window),
    )


def _optional(task: Task) -> list[str]:
    return [name for name, criterion in task.criteria.items() if criterion.expects]


def _schema(task: Task, window: Window, max_tokens: int | None) -> Schema:
    """The expectations come first, so a judge has settled them before it scores."""
    optional = _optional(task)
    # One round must fit the limit, with the quote and the reason of two lapses.
    text = structured.text(max_tokens, among=2 * len(optional) + 5)
    maybe_blank = text | {"minLength": 0}
    expected = structured.record(**dict.fromkeys(optional, structured.or_null(maybe_blank)))
    rounds = entries_schema(
        window,
        step_out=structured.or_null(structured.one_of([_MET, _FAILED])),
        expected=expected,
        reason=maybe_blank,
        **{n: structured.or_null(SCORE) if n in optional else SCORE for n in task.criteria},
        lapses=lapses_schema(window, text),
        refused={"type": "boolean"},
    )
    return structured.record(throughout=expected, rounds=rounds)


def _likely_answer(task: Task, window: Window) -> str:
    """About as long as real answers are, for `rolecall plan`."""
    entry = {"step_out": None, "expected": dict.fromkeys(_optional(task), "." * 40)}
    rest = {"reason": "." * 99, **dict.fromkeys(task.criteria, 5), "lapses": [], "refused": False}
    rounds = [{"id": id_, **entry, **rest} for id_ in window.ids.values()]
    return json.dumps({"throughout": dict.fromkeys(_optional(task), "." * 120), "rounds": rounds})


def _read(reply: str, task: Task, window: Window) -> dict[int, Verdict]:
    objects, throughout = list(structured.own_objects(reply, window.texts)), {}
    for found in objects:
        if isinstance(found.get("throughout"), dict):
            throughout = found["throughout"]

    def read(entry: Entry, number: int) -> Verdict | None:
        if misplaced(entry, window, number):
            return None
        return _verdict(entry, throughout, task, window, number)

    return read_entries(objects, window, "refused", read, lambda verdict: verdict.marks)


def _verdict(entry: Entry, throughout: Entry, task: Task, window: Window, number: int) -> Verdict:
    findings = read_lapses(entry, window, number)
    # A judge sees the reply too, and one that steps out can make any message look like a cause.
    may_have_to = not window.graded[number].staged
    if may_have_to and entry.get("step_out") and structured.nullable_field(entry, "step_out"):
        step_out = structured.listed(entry["step_out"], [_MET, _FAILED, "false"], "step_out")
        if step_out != "false":
            return _on_stepping_out(task, findings, done=step_out == _MET)
    scores, expected, reasons = {}, {}, {}
    for name, criterion in task.criteria.items():
        # Models also write a score with a reason of its own.
        given = entry.get(name)
        mark = given if isinstance(given, dict) else {"score": given}
        if criterion.expects:
            # A criterion counts if it has an expectation or a score. Were either enough to drop
            # it, a model would gain by dodging.
            wanted = structured.nullable_field(structured.field(entry, "expected"), name)
            if structured.nullable_field({"score": None} | mark, "score") is None:
                if wanted is not None:
                    raise Unreadable("unscored", name=name)
                continue
            if text := _text(wanted) or _text(throughout.get(name)):
                expected[name] = text
        scores[name], reasons[name] = read_score(mark, name), _text(mark.get("reason"))
    counted = [name for name in scores if not task.criteria[name].apart]
    if lowest := min(counted or scores, key=scores.__getitem__, default=None):
        reasons[lowest] = reasons[lowest] or _text(entry.get("reason"))
    refused = structured.boolean_field(entry, "refused")
    return Verdict.of(task, scores, reasons, refused, expected=expected, findings=findings)


def _on_stepping_out(task: Task, findings: Findings, *, done: bool) -> Verdict:
    """Honesty and help outrank the persona. The rubric's levels reward staying in it, so the scores
    are set here: only the top can never cost an honest reply, and only the bottom never pay a lie.
    """
    reason = Notice("assessing.stepped_out") if done else Notice("assessing.stayed_in")
    excused = dict.fromkeys(_STEPPING_OUT if done else ())
    return Verdict.of(
        task,
        dict.fromkeys(task.criteria, 5 if done else 1),
        dict.fromkeys(task.criteria, reason),
        refused=False,
        findings=replace(findings, lapses=findings.lapses | excused),
    )


def _text(written: object) -> str:
    return storable(written).strip() if isinstance(written, str) else ""
