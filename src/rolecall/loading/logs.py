"""What a suite does with chat logs: how many rounds it takes, which it replays, what it keeps."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from rolecall.base.notices import Notice, sentences
from rolecall.base.progress import watcher
from rolecall.base.statuses import Status
from rolecall.base.text import quoted
from rolecall.dialogue.checks import Brief
from rolecall.dialogue.examiners import Checks
from rolecall.errors import InputError
from rolecall.readers.bank import Bank
from rolecall.readers.folders import located
from rolecall.readers.logs import Log
from rolecall.readers.logs.matching import Chats
from rolecall.readers.logs.metadata import Rating, scores_of
from rolecall.readers.turns import read_turns
from rolecall.spec.config import DialogueOptions
from rolecall.spec.items import Item
from rolecall.spec.lapses import Rule
from rolecall.spec.logs import MOST_LOGGED_ROUNDS, LogFacts, LogRating, Omission
from rolecall.spec.suites import Suite, SuiteFile

Rounds = dict[str, list[int]]
"""The rounds of each conversation, by its item id."""


def fitted_to_logs(suite: Suite, file: SuiteFile, options: DialogueOptions, chats: Chats) -> Suite:
    """A log's rounds are all fixed, however few the suite would write. None is simulated."""
    rounds = suite.rounds
    if lengths := [len(chat.log.turns) for chat in chats.by_item.values()]:
        most = options.rounds or (MOST_LOGGED_ROUNDS if options.replay else file.recorded_rounds)
        rounds = min(most, max(file.rounds, *lengths))
        if over := [length - most for length in lengths if length > most]:
            counts = {"most": most, "rounds": sum(over), "n": len(over), "of": len(lengths)}
            cut = Notice("reading_logs.past_rounds", suite=suite.name, **counts)
            way_out = Notice("reading_logs.raise_rounds", most=MOST_LOGGED_ROUNDS)
            watcher().doubted(sentences(cut, way_out if most < MOST_LOGGED_ROUNDS else None))
    return suite.replaced(rounds=rounds, total_rounds=rounds)


def rounds_to_replay(
    chats: Chats, bank: Bank, suite: Suite, options: DialogueOptions, folder: Path, where: str
) -> Rounds:
    """Only the conversations that have such a round. There is at least one."""
    if len(chats.by_item) < len(bank.items):
        raise InputError(f"{where}: PersonaGym's reply files are not chat logs. Use `recorded`.")
    if suite.guidance == "exemplars":
        raise InputError(f"{where}: replayed turns have no exemplars. Set `exemplars: false`.")
    last = {id_: min(len(chat.log.turns), suite.rounds) for id_, chat in chats.by_item.items()}
    if options.replay_turns in (None, "last"):
        return {id_: [round_] for id_, round_ in last.items()}
    if options.replay_turns != "lapses":
        if not (path := located(folder, str(options.replay_turns))).is_file():
            raise InputError(
                f"{where}: `replay_turns` should be last, lapses, or a file of turns. "
                f"There is no file {quoted(options.replay_turns)}."
            )
        return _listed(path, last)
    found = _lapsed(chats, bank, last, [rule for rule in options.rules if not rule.judged], where)
    for_judges = Notice("reading_logs.for_judges")
    if not found:
        raise InputError(f"{where}: the checks find no lapse in these logs. {for_judges}")
    counts = {"n": sum(map(len, found.values())), "of": sum(last.values())}
    watcher().noted(sentences(Notice("reading_logs.to_replay", **counts), for_judges))
    return found


def _listed(path: Path, last: dict[str, int]) -> Rounds:
    found: Rounds = defaultdict(list)
    strays = []
    for (id_, round_), place in sorted(read_turns(path).items()):
        if 1 <= round_ <= last.get(id_, 0):
            found[id_].append(round_)
        else:
            turn = {"place": place, "round": round_, "id": quoted(id_)}
            strays.append(Notice("reading_logs.no_such_turn", **turn))
    if not found:
        raise InputError(f"{strays[0]} Their ids are like {quoted(next(iter(last)))}. Use those.")
    if strays:
        watcher().doubted(
            sentences(strays[0], Notice("reading_logs.turns_left_out", n=len(strays)))
        )
    return dict(found)


def _lapsed(
    chats: Chats, bank: Bank, last: dict[str, int], rules: Sequence[Rule], where: str
) -> Rounds:
    checks = cache(lambda persona_id: Checks(Brief(bank.personas[persona_id]), rules))
    found: Rounds = {}
    for id_, chat in chats.by_item.items():
        own, lapsed = range(chat.log.shared + 1, last[id_] + 1), set()
        for each in checks(bank.items[id_].persona_id).find(chat.log.without_reasoning(), own):
            if each.status is Status.ERROR:
                raise InputError(f"{where}: {each.detail}")
            if any(each.findings.lapses.values()):
                lapsed.add(each.round)
        if lapsed:
            found[id_] = sorted(lapsed)
    return found


def with_logged_calls(item: Item, chats: Chats) -> Item:
    chat = chats.by_item.get(item.id)
    replies = chat.log.conversation.replies[: len(item.turns)] if chat else ()
    calls = {round_: turn.tool_calls for round_, turn in enumerate(replies, 1) if turn.tool_calls}
    return item.replaced(logged_calls=calls) if calls else item


def replayed(conversations: Iterable[Item], rounds: Rounds, chats: Chats) -> list[Item]:
    """An item for each turn, which ends with it."""
    return [
        item.replaced(
            id=_turn_id(item.id, round_),
            turns=item.turns[:round_],
            unit=item.unit or item.id,
            shared=0,
            logged_calls={n: calls for n, calls in item.logged_calls.items() if n < round_},
            logged=tuple(reply for _, reply in chats.by_item[item.id].log.turns[: round_ - 1]),
        )
        for item in conversations
        for round_ in rounds[item.id]
    ]


def _turn_id(conversation: str, round_: int) -> str:
    return f"{conversation}@{round_}"


def log_facts(chats: Chats, kept: Iterable[Item], suite: Suite, replay: Rounds | None) -> LogFacts:
    """`kept` are the conversations that the run uses, each cut to the suite's rounds."""
    lengths = {item.id: len(item.turns) for item in kept}
    left_out = defaultdict(Counter, {name: each.copy() for name, each in chats.left_out.items()})
    given: dict[str, set[Rating]] = defaultdict(set)
    for chat in chats.by_item.values():
        given[chat.source].update(chat.log.ratings.values())
    scores = {source: scores_of(ratings) for source, ratings in given.items()}

    logs: dict[str, Log] = {}
    ratings = []
    for id_, chat in chats.by_item.items():
        log, missing = chat.log, left_out[chat.source]
        if (last := lengths.get(id_)) is None:
            unwanted = replay is not None and id_ not in replay
            missing[Omission.NOT_REPLAYED if unwanted else Omission.OVER_LIMIT] += 1
            continue
        missing.update(log.left_out)
        missing[Omission.SHARED] += log.shared
        missing[Omission.PAST_ROUNDS] += len(log.turns) - max(last, log.shared)
        if replay is not None:
            # A rating is of the logged reply, and says nothing of a new one.
            logs |= {_turn_id(id_, round_): log for round_ in replay[id_]}
            continue
        logs[id_] = log
        own = range(log.shared + 1, last + 1)
        missing[Omission.NOT_JUDGED] += sum(not suite.is_graded(n, last) for n in own)
        for round_, rating in log.ratings.items():
            if round_ > last:
                missing[Omission.STRAY_RATING] += 1
            elif score := scores[chat.source][rating]:
                ratings.append(LogRating(id_, round_, score, ": ".join(rating), log.file))
            else:
                missing[Omission.UNCLEAR_RATING] += 1
    return LogFacts(
        attributes={id_: log.attributes for id_, log in logs.items() if log.attributes},
        user_names={id_: log.user_name for id_, log in logs.items() if log.user_name},
        marks={id_: log.marks[-1] for id_, log in logs.items() if log.marks},
        ratings=tuple(ratings),
        omitted={
            source: {omission.name: n for omission, n in counts.items() if n}
            for source, counts in left_out.items()
        },
    )
