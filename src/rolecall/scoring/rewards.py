"""`rolecall.score` as a reward function, in the form that TRL's trainers call.

A reward is never None. TRL adds its functions' rewards with `nansum`, so None counts as 0 beside
any other function. Alone, it is 0 in older versions, and in newer ones the sample is left out,
which would let a bad reply escape by confusing the judge.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rolecall.base.environment import without_telemetry
from rolecall.base.notices import Notice
from rolecall.base.reasoning import split_reasoning
from rolecall.base.text import storable
from rolecall.errors import InputError
from rolecall.scoring.results import JudgeError, Scored
from rolecall.spec.conversations import Turn

if TYPE_CHECKING:
    from rolecall.scoring import Entries, Rules
    from rolecall.scoring.inputs import InHand, Options
    from rolecall.store.paths import Place

LOWEST, NEUTRAL, HIGHEST = 0.0, 0.5, 1.0
Markers = tuple[str, str]


def reward(
    persona: Place | None = None,
    *,
    judges: Entries = (),
    rules: Rules = (),
    reasoning: Markers | None = ("<think>", "</think>"),
    language: str | None = None,
    machine: bool | None = None,
    store: Place | None = None,
) -> Callable[..., list[float]]:
    """A function of `prompts` and `completions` that gives each completion from 0 to 1.

    With no `persona`, each sample's is its `persona` column, or else its system message.
    `reasoning` is how the model marks the thoughts that open a reply: None if it has none, and
    ("", "</think>") if its chat template writes the first marker. The other options are `score`'s.
    """
    from rolecall.scoring.inputs import read_options

    options = read_options(judges=judges, rules=rules, language=language, machine=machine)

    def rolecall_reward(
        prompts: Sequence[Any], completions: Sequence[Any], **columns: Any
    ) -> list[float]:
        if len(prompts) != len(completions):
            raise InputError("prompts and completions differ in number. Give one prompt for each.")
        personas = [persona] * len(prompts)
        if persona is None:
            personas = columns.get("persona", personas)
        replies = [_spoken(_text_of(each), reasoning) for each in completions]
        if reasoning and replies and all(reply is None for reply in replies):
            opens, closes = reasoning
            _warn(Notice("scoring.stray_markers", opens=opens, closes=closes))
        turns = map(_turn, replies, completions)
        samples = [
            _in_hand(f"prompts[{index}]", *sample, options)
            for index, sample in enumerate(zip(personas, prompts, turns, strict=True))
        ]
        spoken = [sample for sample in samples if not sample.conversation.replies[-1].is_blank]
        rewards = _rewards(spoken, options, store)
        return [rewards.get(sample.name, LOWEST) for sample in samples]

    return rolecall_reward


def _text_of(completion: str | Sequence[Mapping[str, Any]]) -> str:
    """All that the model wrote to the user. With tools, a completion has several messages."""
    if isinstance(completion, str):
        return storable(completion)
    said = [each.get("content") or "" for each in completion if each.get("role") != "tool"]
    parts = [
        part for each in said for part in ([{"text": each}] if isinstance(each, str) else each)
    ]
    return storable("\n\n".join(filter(None, (part.get("text") for part in parts))))


def _spoken(text: str, reasoning: Markers | None) -> str | None:
    """The reply after the model's own reasoning. None if it holds any other marker of reasoning.

    Whatever such a marker hid from the checks and judges, users might still be shown.
    """
    text = text.strip()
    if reasoning and text.startswith(reasoning[0]):
        _, closed, after = text.partition(reasoning[1])
        if not closed:
            return ""
        text = after.strip()
    if any(marker and marker in text for marker in reasoning or ()):
        return None
    return text if split_reasoning(text)[0] == text else None


def _turn(reply: str | None, completion: str | Sequence[Mapping[str, Any]]) -> Turn:
    """It is blank if the reply holds a stray marker."""
    from rolecall.readers.logs.messages import spoken

    if reply is None or isinstance(completion, str):
        return Turn("character", reply or "")
    parts = [{"tool_call": call} for each in completion for call in each.get("tool_calls") or ()]
    calls = spoken("completions", "aside", parts).tool_calls
    return Turn("character", reply, tool_calls=tuple(call for _, call in calls))


def _in_hand(
    name: str, persona: Place | None, prompt: Any, reply: Turn, options: Options
) -> InHand:
    """The prompt is read with a stand-in for the reply, so that no reply is ever refused."""
    from rolecall.scoring.inputs import read_conversation

    messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    stand_in = {"role": "assistant", "content": "…"}
    given = read_conversation(name, (persona, [*messages, stand_in]), options)
    turns = (*given.conversation.turns[:-1], reply)
    return replace(given, conversation=replace(given.conversation, turns=turns))


def _rewards(samples: list[InHand], options: Options, store: Place | None) -> dict[str, float]:
    """By name, for those that have no lapse. A judge is paid only for what the checks let pass."""
    from rolecall.scoring.outcomes import failure_in, no_verdict, scored

    passed = []
    for sample in samples:
        checked = sample.checked()
        if failure := failure_in(checked):
            _warn(Notice("scoring.unrewarded", cause=failure.detail))
        elif not scored(sample, checked).lapses:
            passed.append(sample)
    if not (options.judges and passed):
        return {sample.name: HIGHEST for sample in passed}

    rewards = {}
    with without_telemetry():
        from rolecall.scoring.judges import sitting

        with sitting(options, store) as bench:
            for sample, found in zip(passed, bench.assess(passed), strict=True):
                if not (failure := failure_in(found)):
                    rewards[sample.name] = _worth(scored(sample, found))
                elif bench.session.stops:
                    # A bad key or an outage is no reply's doing, and would leave only noise.
                    raise JudgeError(min(bench.session.stops))
                else:
                    _warn(Notice("scoring.unrewarded", cause=no_verdict(sample, failure)))
    return rewards


def _worth(result: Scored) -> float:
    if result.lapses:
        return LOWEST
    return NEUTRAL if result.score is None else (result.score - 1) / 4


def _warn(notice: Notice) -> None:
    warnings.warn(str(notice), RuntimeWarning, stacklevel=2)
