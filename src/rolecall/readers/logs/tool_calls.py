"""Puts a transcript's tool calls together with their results, and with the replies they go with."""

from collections import Counter, defaultdict, deque
from dataclasses import replace

from rolecall.readers.logs.transcripts import Transcript
from rolecall.spec.conversations import ToolCall
from rolecall.spec.logs import Omission


def calls_by_reply(
    transcript: Transcript, left_out: Counter[Omission]
) -> dict[int, list[ToolCall]]:
    """By the reply's place: the last one since the user spoke, or else the next."""
    made = _answered(transcript, left_out)
    found: dict[int, list[ToolCall]] = defaultdict(list)
    reply, waiting = None, []
    for n, message in enumerate(transcript.messages):
        if message.is_said:
            reply = n if message.side == "character" else None
        waiting += made.get(n, [])
        if reply is not None and waiting:
            found[reply] += waiting
            waiting = []
    return found


def _answered(transcript: Transcript, left_out: Counter[Omission]) -> dict[int, list[ToolCall]]:
    """By their message's place. A result with no known id is that of the first open call."""
    made: dict[int, list[ToolCall]] = defaultdict(list)
    by_id: dict[str, tuple[int, int]] = {}
    unanswered: deque[tuple[int, int]] = deque()
    for n, message in enumerate(transcript.messages):
        is_own = n >= transcript.shared
        for id_, call in message.tool_calls:
            left_out[Omission.TOOL_CALL] += is_own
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
