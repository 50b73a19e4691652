"""The `character` suite's checks, rules and judges on conversations in hand, with no flow.

Checks alone must return within a second of a cold start, so only judges load the gateway.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rolecall.base.environment import without_telemetry
from rolecall.base.notices import Notice, sentences
from rolecall.errors import InputError
from rolecall.scoring.results import JudgeError, Scored
from rolecall.store.paths import Place

Messages = Sequence[Any]
Entries = Sequence[str | Mapping[str, Any]]
Rules = Sequence[Mapping[str, Any]]


def score(
    persona: Place | None,
    messages: Messages,
    *,
    judges: Entries = (),
    rules: Rules = (),
    language: str | None = None,
    machine: bool | None = None,
    every_round: bool = False,
    store: Place | None = None,
) -> Scored:
    """Find the lapses in the last reply of `messages`, and with `judges`, score it.

    `persona` is a description, a card's path, or None for the system message. `judges` and `rules`
    are written as in a config. `machine` says whether the persona is itself one, where its text
    would mislead. With `every_round`, the result's `rounds` has each reply's findings too. Verdicts
    are kept only if a `store` is given.
    """
    [scored] = _score(
        {"": (persona, messages)},
        store,
        judges=judges,
        rules=rules,
        language=language,
        machine=machine,
        every_round=every_round,
    )
    return scored


def score_many(
    conversations: Iterable[tuple[Place | None, Messages]],
    *,
    judges: Entries = (),
    rules: Rules = (),
    language: str | None = None,
    machine: bool | None = None,
    every_round: bool = False,
    store: Place | None = None,
) -> list[Scored]:
    """`score` for each (persona, messages), in order. The judges' calls are made side by side."""
    named = {f"conversations[{index}]": pair for index, pair in enumerate(conversations)}
    return _score(
        named,
        store,
        judges=judges,
        rules=rules,
        language=language,
        machine=machine,
        every_round=every_round,
    )


def _score(given: Mapping[str, object], store: Place | None, **written: object) -> list[Scored]:
    from rolecall.scoring.inputs import read_conversation, read_options
    from rolecall.scoring.outcomes import failure_in, no_verdict, scored

    options = read_options(**written)
    # All are read and checked first, so that a bad one is refused before anything is paid.
    conversations = [read_conversation(name, pair, options) for name, pair in given.items()]
    checked = []
    for conversation in conversations:
        checked.append(conversation.checked())
        if runaway := failure_in(checked[-1]):
            raise InputError(str(runaway.detail))
    if not (options.judges and conversations):
        return list(map(scored, conversations, checked))

    with without_telemetry():
        from rolecall.scoring.judges import sitting

        with sitting(options, store) as bench:
            results: list[Scored | None] = []
            failures = []
            judged = bench.assess(conversations)
            for conversation, free, paid in zip(conversations, checked, judged, strict=True):
                if failure := failure_in(paid):
                    failures.append(no_verdict(conversation, failure))
                results.append(None if failure else scored(conversation, free + paid))
            if failures:
                share = Notice("scoring.unscored", failed=len(failures), replies=len(results))
                raise JudgeError(sentences(share if results[1:] else None, failures[0]), results)
    return [result for result in results if result]
