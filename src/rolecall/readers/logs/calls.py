"""Joins logged calls into conversations, so that each reply counts once.

A call continues the one whose reply its history ends with, or the one that it names. Each call is
continued once. A second call that continues it, as after a retry, starts a branch. So does a
second call with a history whose own calls are not in the log.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, islice

from rolecall.readers.logs.characters import own_name
from rolecall.readers.logs.examples import as_sent_back, mark_examples
from rolecall.readers.logs.metadata import attributes_in, rating_in
from rolecall.readers.logs.running_records import tie_running_records
from rolecall.readers.logs.transcripts import Call, Message, Transcript, omitted
from rolecall.spec.logs import Omission
from rolecall.spec.personas import name_key
from rolecall.spec.suites import JUDGE_SEES

# Both keep the work linear: in a log of alike calls, and in a long chain with many branches.
_MOST_TRIED = 20
_MOST_CONTEXT = 2 * JUDGE_SEES
# In messages: the user's, a reminder and the reply.
_LAST_EXCHANGE = 3

Words = tuple[tuple[str, str], ...]


@dataclass(eq=False)
class _Node:
    transcript: Transcript
    call: Call
    parent: "_Node | None" = None
    next: "_Node | None" = None
    branches: "list[_Node]" = field(default_factory=list)

    @cached_property
    def words(self) -> Words:
        """Without the app's examples."""
        return tuple((each.side, as_sent_back(each.text)) for each in self._said())

    def _said(self, end: int | None = None) -> list[Message]:
        own = self.transcript.messages[self.transcript.shared : end]
        return [each for each in own if each.is_said]

    @cached_property
    def repeated(self) -> int:
        """How many of the messages are history: all up to the last reply that was sent."""
        sent = enumerate(self.transcript.messages[: self.call.reply_at], 1)
        replies = [n for n, each in sent if each.is_said and each.side == "character"]
        return 0 if self.call.after or self.call.thread else max(replies, default=0)

    @cached_property
    def history(self) -> Words:
        return self.words[: len(self._said(self.repeated))]

    @cached_property
    def turns(self) -> Words:
        return _as_turns(self.words)

    @cached_property
    def replied(self) -> bool:
        return any(each.is_said for each in self.transcript.messages[self.call.reply_at :])

    @cached_property
    def system(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.transcript.messages if each.side == "system")

    @cached_property
    def character(self) -> str:
        stated = attributes_in(self.transcript.fields).get("character")
        return name_key(stated or own_name("\n".join(self.system[:1])))


def joined(transcripts: Sequence[Transcript]) -> Iterator[Transcript | Omission]:
    """In the order of each conversation's first call. What is no call stays as it is."""
    tie_running_records(transcripts)
    mark_examples(transcripts)
    calls = [_Node(each, each.call) for each in transcripts if each.call]
    for node in calls:
        _rate_reply(node.transcript)
    detailed = {node.call.id for node in calls if not node.call.outline}
    needed = [node for node in calls if not (node.call.outline and node.call.id in detailed)]
    nodes = _distinct(needed)
    _link(nodes)
    made: dict[int, Transcript] = {}
    left = set(nodes)
    # Calls that repeat one exchange can form a ring, which then starts at its first.
    for root in sorted(nodes, key=lambda node: node.parent is not None):
        if root in left:
            made |= {id(node.transcript): whole for node, whole in _family(root, left)}
    yield from [Omission.NOT_A_CALL] * (len(calls) - len(needed))
    yield from [Omission.JOINED] * (len(needed) - len(made))
    for each in transcripts:
        if whole := made.get(id(each)) if each.call else each:
            yield whole


def _rate_reply(call: Transcript) -> None:
    """A call's rating is of its own reply, which will not be its conversation's last."""
    replies = [n for n, m in enumerate(call.messages) if m.is_said and m.side == "character"]
    if not (rating := rating_in(call.fields)):
        return
    if replies and not (reply := call.messages[replies[-1]]).rating:
        call.messages[replies[-1]] = reply._replace(rating=rating)
    else:
        call.left_out[Omission.STRAY_RATING] += 1


def _distinct(nodes: list[_Node]) -> list[_Node]:
    """Less a call's second record, and a call with no reply that another call goes on from."""
    named = {node.call.after for node in nodes} - {""}
    # Only a log with unanswered calls pays for hashing every beginning.
    users = {node.call.user for node in nodes if not node.replied}
    answered = {
        mark for node in nodes if node.call.user in users for mark in _beginnings(node)[:-1]
    }
    found: dict[Hashable, _Node] = {}
    for node in nodes:
        is_link = node.call.after or node.call.thread or node.call.id in named
        if node.replied or is_link or _beginnings(node)[-1] not in answered:
            found.setdefault((node.call.id, node.words) if node.call.id else node, node)
    return list(found.values())


def _beginnings(node: _Node) -> list[int]:
    """A hash of each, from the empty one to the whole."""
    marks = [hash(node.call.user)]
    for said in node.words:
        marks.append(hash((marks[-1], said)))
    return marks


def _link(nodes: list[_Node]) -> None:
    by_id = {node.call.id: node for node in nodes}
    open_ends: dict[Hashable, deque[_Node]] = defaultdict(deque)
    threads: dict[str, _Node] = {}
    for node in sorted(nodes, key=lambda node: node.call.time):
        if node.call.after or node.call.thread:
            node.parent = (
                by_id.get(node.call.after) if node.call.after else threads.get(node.call.thread)
            )
            threads[node.call.thread] = node
        if node.replied:
            for key in [*_keys(node, node.words), *_loose_keys(node, node.words)]:
                open_ends[key].append(node)
    first_tries: dict[Hashable, _Node] = {}
    for node in sorted(nodes, key=lambda node: not node.replied):
        if any(side == "user" for side, _ in node.history):
            node.parent = _continued(node, open_ends)
            if (
                not node.parent
                and (first := first_tries.setdefault(_start(node), node)) is not node
            ):
                node.parent = first
                first.branches.append(node)
                continue
        if (parent := node.parent) is None:
            continue
        if parent.next is None and _same_character(parent, node):
            parent.next = node
        else:
            parent.branches.append(node)


def _start(node: _Node) -> Hashable:
    """Unnamed users may share one exchange by chance, so there the next message must match too."""
    length = len(node.history)
    is_telling = node.call.user or sum(side == "user" for side, _ in node.history) > 1
    return node.call.user, node.character, node.history if is_telling else node.words[: length + 1]


def _keys(node: _Node, words: Words) -> list[Hashable]:
    """From the best match to the least. An app may send only the end of a long history."""
    user, whole = node.call.user, hash(words)
    return [(user, whole, node.system), (user, whole), (user, words[-2:])]


def _loose_keys(node: _Node, words: Words) -> list[Hashable]:
    """Any one message of the last exchange, or else just a named user."""
    user = node.call.user
    return [*((user, said) for said in reversed(words[-_LAST_EXCHANGE:])), *filter(None, [user])]


def _continued(node: _Node, open_ends: dict[Hashable, deque[_Node]]) -> _Node | None:
    def first_of(keys: list[Hashable], fits: Callable[[_Node], bool]) -> _Node | None:
        for key in keys:
            waiting = open_ends.get(key, deque())
            while len(waiting) > 1 and waiting[0].next:
                waiting.popleft()
            tried = islice(waiting, _MOST_TRIED)
            if fitting := [each for each in tried if each is not node and fits(each)]:
                return min(fitting, key=lambda each: each.next is not None)
        return None

    history = node.history
    if found := first_of(_keys(node, history), lambda each: each.words[-len(history) :] == history):
        return found
    turns = _as_turns(history)
    return first_of(_loose_keys(node, history), lambda each: _ends_much_like(each.turns, turns))


def _as_turns(words: Words) -> Words:
    runs = groupby(words, lambda said: said[0])
    return tuple((side, " ".join(text for _, text in run)) for side, run in runs)


def _ends_much_like(turns: Words, history: Words) -> bool:
    """Apps add memories and reminders to one call alone, and trim a reply before they store it."""
    return len(turns) >= len(history) and all(
        side == other_side and (text in other or other in text)
        for (side, text), (other_side, other) in zip(turns[::-1], history[::-1], strict=False)
    )


def _same_character(one: _Node, other: _Node) -> bool:
    return one.character == other.character or not (one.character and other.character)


def _family(root: _Node, left: set[_Node]) -> Iterator[tuple[_Node, Transcript]]:
    """The conversation that starts at `root`, and its branches. Each is taken from `left`."""
    whole = replace(root.transcript, messages=[*root.transcript.messages])
    whole.left_out[Omission.NO_START] += bool(root.call.after)
    origin, waiting = whole, [(root, whole)]
    while waiting:
        start, whole = waiting.pop()
        node: _Node | None = start
        while node is not None and node in left:
            left.remove(node)
            if node is not start:
                _extend(whole, node, start)
            waiting += [
                (each, _branch(each, whole, origin)) for each in node.branches if each in left
            ]
            node = node.next
        if start is root or any(
            m.is_said and m.side != "user" for m in whole.messages[whole.shared :]
        ):
            yield start, whole


def _extend(whole: Transcript, node: _Node, start: _Node) -> None:
    messages = node.transcript.messages
    if node.repeated:
        # A response names no speaker, but the history that repeats it may.
        at = next(n for n in reversed(range(len(whole.messages))) if whole.messages[n].is_said)
        said = whole.messages[at]
        whole.messages[at] = said._replace(name=said.name or messages[node.repeated - 1].name)
    known = {id_ for each in whole.messages[-_MOST_TRIED:] for id_, _ in each.tool_calls if id_}
    whole.messages += [
        each._replace(tool_calls=tuple(call for call in each.tool_calls if call[0] not in known))
        for each in messages[node.repeated :]
        if each.side != "system"
    ]
    whole.messages += [
        omitted(Omission.LATER_SYSTEM) for text in node.system if text not in start.system
    ]
    whole.left_out += node.transcript.left_out


def _branch(node: _Node, so_far: Transcript, origin: Transcript) -> Transcript:
    own = node.transcript
    if node.repeated:
        return replace(own, messages=[*own.messages], shared=node.repeated, origin=origin)
    told = [each for each in own.messages if each.side == "system"]
    told = told or [each for each in origin.messages[:_MOST_TRIED] if each.side == "system"]
    context = told + [each for each in so_far.messages[-_MOST_CONTEXT:] if each.is_said]
    messages = context + [each for each in own.messages if each.side != "system"]
    return replace(own, messages=messages, shared=len(context), origin=origin)
