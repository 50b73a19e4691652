"""Which of a card's lore the model gets for one reply.

This follows SillyTavern (public/scripts/world-info.js, with the settings that it ships) and, for
what a book says of itself, the V3 specification.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random

from rolecall.base.hashing import digest
from rolecall.spec.cards import Card
from rolecall.spec.lore import Lore, Scanned

BYTES_A_TOKEN = 4

Entries = dict[int, Lore]
"""By their place in the order of insertion."""
Dice = Callable[[str], Random]


def lore_in_play(card: Card, chat: Sequence[str], seed: Sequence[str]) -> list[Lore]:
    """In the order of insertion. `chat` is the messages so far, and `seed` decides all chance."""

    def dice(purpose: str) -> Random:
        return Random(digest(purpose, seed))

    waiting, taken = dict(enumerate(card.lore)), Entries()
    room = card.lore_budget * BYTES_A_TOKEN or float("inf")
    recalled: list[str] = []
    found = _called_up(waiting, chat, recalled)
    while found:
        for place in found:
            del waiting[place]
        fresh = []
        for place, entry in _most_needed_first(_one_of_each_group(found, taken, dice)):
            play = entry.play
            if play.probability < 100 and dice(entry.content).random() * 100 >= play.probability:
                continue
            if play.in_budget and (room := room - len(entry.content.encode())) < 0:
                continue
            taken[place] = entry
            fresh += [entry.content] * play.calls_others
        recalled += fresh
        mentioned = _mentioned(waiting, Scanned(fresh)) if fresh and room >= 0 else {}
        found = _called_up(mentioned, chat, recalled)
    return [taken[place] for place in sorted(taken)]


def never_within_budget(card: Card) -> list[Lore]:
    """The entries for which there is no room beside the constant ones that are always played."""
    room, unfit = card.lore_budget * BYTES_A_TOKEN or float("inf"), []
    for _, entry in _most_needed_first(dict(enumerate(card.lore))):
        play, size = entry.play, len(entry.content.encode()) * entry.play.in_budget
        if play.in_budget and size > room:
            unfit.append(entry)
        always = play.probability >= 100 and not play.groups and play.called_by != "lore"
        room -= size * (entry.constant and always)
    return unfit


def _called_up(entries: Entries, chat: Sequence[str], recalled: Sequence[str]) -> Entries:
    @cache
    def scanned(depth: int) -> Scanned:
        return Scanned([*chat[max(0, len(chat) - depth) :], *recalled])

    barred = "chat" if recalled else "lore"
    return {
        place: entry
        for place, entry in entries.items()
        if entry.play.called_by != barred and scanned(entry.play.scan_depth).calls_up(entry)
    }


def _mentioned(entries: Entries, fresh: Scanned) -> Entries:
    """Only these can be called up now, if they were not before."""
    return {
        place: entry
        for place, entry in entries.items()
        if entry.play.called_by == "lore"
        or any(fresh.has(key, entry) for key in (*entry.keys, *entry.secondary_keys))
    }


def _one_of_each_group(found: Entries, taken: Entries, dice: Dice) -> Entries:
    groups = defaultdict(list)
    for place, entry in found.items():
        for group in entry.play.groups:
            groups[group].append(place)
    filled = {group for entry in taken.values() for group in entry.play.groups}
    losers: set[int] = set()
    for group, members in groups.items():
        rivals = [place for place in members if place not in losers]
        losers.update(rivals)
        if rivals and group not in filled:
            favoured = [place for place in rivals if found[place].play.wins_group]
            weights = [found[place].play.group_weight for place in rivals]
            drawn = dice(group).choices(rivals, weights) if any(weights) else rivals[-1:]
            losers.remove(max(favoured or drawn))
    return {place: entry for place, entry in found.items() if place not in losers}


def _most_needed_first(found: Entries) -> Iterator[tuple[int, Lore]]:
    def need(place: int) -> tuple[bool, float, int]:
        return found[place].constant, found[place].play.priority, place

    return ((place, found[place]) for place in sorted(found, key=need, reverse=True))
