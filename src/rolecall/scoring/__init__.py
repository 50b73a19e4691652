"""The `character` suite's checks, rules and judges on conversations in hand, with no flow.

Checks alone must return within a second of a cold start, so only judges load the gateway.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rolecall.base.environment import without_telemetry
from rolecall.errors import InputError
from rolecall.scoring.results import Scored
from rolecall.store.paths import Place, Store

Messages = Sequence[Any]
Entries = Sequence[str | Mapping[str, Any]]
Rules = Sequence[Mapping[str, str]]


def score(
    persona: Place | None,
    messages: Messages,
    *,
    judges: Entries = (),
    rules: Rules = (),
    language: str | None = None,
    store: Place | None = None,
) -> Scored:
    """Find the lapses in the last reply of `messages`, and with `judges`, score it.

    `persona` is a description, a card's path, or None for the system message. `judges` and `rules`
    are written as in a config. Verdicts are kept only if a `store` is given.
    """
    [scored] = _score({"": (persona, messages)}, judges, rules, language, store)
    return scored


def score_many(
    conversations: Iterable[tuple[Place | None, Messages]],
    *,
    judges: Entries = (),
    rules: Rules = (),
    language: str | None = None,
    store: Place | None = None,
) -> list[Scored]:
    """`score` for each (persona, messages), in order. The judges' calls are made side by side."""
    named = {f"conversations[{index}]": pair for index, pair in enumerate(conversations)}
    return _score(named, judges, rules, language, store)


def _score(
    given: Mapping[str, object],
    judges: Entries,
    rules: Rules,
    language: str | None,
    store: Place | None,
) -> list[Scored]:
    from rolecall.scoring.inputs import read_conversation, read_options

    options = read_options(judges=judges, rules=rules, language=language)
    if not options.judges and (judged := [rule.id for rule in options.rules if rule.judged]):
        raise InputError(f'The rule "{judged[0]}" is `judged`. Give `judges`, or remove it.')
    # All are read and checked first, so that a bad one is refused before anything is paid.
    conversations = [read_conversation(name, pair) for name, pair in given.items()]
    checked = [conversation.checked(options.rules) for conversation in conversations]
    if not (options.judges and conversations):
        return checked
    with without_telemetry():
        from rolecall.scoring.judges import judged_too

        opened = None if store is None else Store.at(store)
        return judged_too(checked, conversations, options, opened)
