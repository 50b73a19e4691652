"""Chat programs keep a tree of messages, in which an edit or a second try is a new branch."""

from collections.abc import Mapping
from typing import Any

from rolecall.errors import InputError
from rolecall.readers.logs.messages import label, mapping


def branch_to(place: str, last: str, by_id: Mapping[str, Any], parent_key: str) -> list[Any]:
    """The messages from the root to the one with the id `last`."""
    branch: list[Any] = []
    while last in by_id:
        if len(branch) == len(by_id):
            raise InputError(f"{place}: a message is its own ancestor. Export the chat again.")
        branch.append(by_id[last])
        last = label(mapping(by_id[last]).get(parent_key))
    return branch[::-1]
