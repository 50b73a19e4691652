"""Puts a transcript's tool calls together with their results, and with the replies they go with."""

from collections import Counter, defaultdict, deque
from dataclasses import replace

from rolecall.readers.logs.transcripts import Transcript
from rolecall.spec.conversations import ToolCall
from rolecall.spec.logs import Omission


def calls_by_reply(
    transcript: Transcript, left_out: Counter[Omission]
) -> dict[int, list[ToolCall]]:
    """By the reply's place: the last one since the user spoke, or else the next.

    Where the character said nothing before the user spoke again, its calls are its reply.
    """
    made = _answered(transcript, left_out)
    found: dict[int, list[ToolCall]] = defaultdict(list)
    waiting: list[int] = []
    reply, asked = None, False

    def give_to(place: int) -> None:
        found[place] += [call for n in waiting for call in made[n]]
        waiting.clear()

    for n, message in enumerate(transcript.messages):
        if message.is_said and message.side == "user":
            if asked and waiting:
                give_to(waiting[-1])
            reply, asked = None, True
        elif message.is_said:
            reply = n
        waiting += [n] if n in made else []
        if reply is not None and waiting:
            give_to(reply)
    if asked and waiting:
        give_to(waiting[-1])
    return found


def _answered(transcript: Transcript, left_out: Counter[Omission]) -> dict[int, list[ToolCall]]:
    """By their message's place. A result with no known id is that of the first open call."""
    made: dict[int, list[ToolCall]] = defaultdict(list)
    by_id: dict[str, tuple[int, int]] = {}
    unanswered: deque[tuple[int, int]] = deque()
    for n, message in enumerate(transcript.messages):
        is_own = n >= transcript.shared
        for id_, call in message.tool_calls:
            by_id[id_] = (n, len(made[n]))
            unanswered.append(by_id[id_])
            made[n].append(call)
        for id_, result in message.tool_results:
            while unanswered and made[unanswered[0][0]][unanswered[0][1]].result is not None:
                unanswered.popleft()
            if place := (id_ and by_id.get(id_)) or next(iter(unanswered), None):
                at, number = place
                made[at][number] = replace(made[at][number], result=result)
            else:
                left_out[Omission.ASIDE] += is_own
    return made
