"""Finds what a chat's branches and checkpoints have copied from it, so that it counts once."""

from collections.abc import Sequence

from rolecall.readers.logs.transcripts import Transcript


def mark_copies(transcripts: Sequence[Transcript]) -> None:
    """Only a chat that its program marks as a branch is a copy. Others just open alike."""
    if not any(each.is_branch for each in transcripts):
        return
    # A tree of all beginnings: each node's number, and the chat that first had it.
    nodes: dict[tuple[int, str, str, str], tuple[int, Transcript]] = {}
    for chat in sorted(transcripts, key=lambda each: each.is_branch):
        node, asked = -1, False
        for count, message in enumerate(chat.messages, 1):
            if message.is_said:
                key = (node, message.side, message.sent, message.text)
                node, holder = nodes.setdefault(key, (len(nodes), chat))
                asked = asked or message.side == "user"
                if chat.is_branch and holder is not chat and asked and message.side != "user":
                    chat.shared, chat.origin = count, holder.origin or holder
