"""Which parts of a dialogue's prompts are sent again, and so are worth a place in a cache."""

from collections.abc import Sequence

from rolecall.base.templates import Message, quoted
from rolecall.gateway.calls import Front
from rolecall.spec.suites import Suite


def brief_fronts(prompt: str, persona: str, told: str) -> tuple[Front, ...]:
    """A judge's instructions, which all personas share, and then the persona."""
    fence = quoted(persona, "persona")
    start = prompt.index(fence)
    end = start + len(fence)
    if told and (at := prompt.find(quoted(told, "told"), end)) >= 0:
        end = at + len(quoted(told, "told"))
    return (0, start), (0, end + 1)


def question_front(prompt: str, reply: str) -> Front:
    """All but the reply, which is the same for every model's answer to one question."""
    return 0, prompt.rindex(quoted(reply, "reply"))


def history_fronts(prompt: str, suite: Suite, replies: Sequence[str]) -> tuple[Front, ...]:
    """The history as each earlier verdict saw it, and as the next will find it."""
    ends, end = [], 0
    for reply in replies:
        fence = quoted(reply, "earlier-reply")
        end = prompt.index(fence, end) + len(fence)
        ends.append(end + 1)
    now, last = len(replies) + 1, suite.total_rounds
    rounds = [earlier for earlier in range(2, now) if suite.is_graded(earlier, last)]
    return tuple((0, ends[round_ - 2]) for round_ in rounds + [now] * (now < last))


def conversation_fronts(messages: Sequence[Message], *, goes_on: bool) -> tuple[Front, ...]:
    """The conversation up to the last round's question, and up to this one's if more follow."""
    asked = [(n, len(each["content"])) for n, each in enumerate(messages) if each["role"] == "user"]
    return tuple(asked[-2:] if goes_on else asked[-2:-1])
