"""A chat's branches: the one to read from a tree, and what each has copied from another."""

from collections.abc import Mapping, Sequence
from typing import Any

from rolecall.errors import InputError
from rolecall.readers.formats.loose import label, mapping
from rolecall.readers.logs.transcripts import Transcript


def branch_to(place: str, last: str, by_id: Mapping[str, Any], parent_key: str) -> list[Any]:
    """The messages from the root to the one with the id `last`."""
    branch: list[Any] = []
    while last in by_id:
        if len(branch) == len(by_id):
            raise InputError(f"{place}: a message is its own ancestor. Export the chat again.")
        branch.append(by_id[last])
        last = label(mapping(by_id[last]).get(parent_key))
    return branch[::-1]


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
