"""Replies made elsewhere: PersonaGym's reply files, and chat logs."""

from operator import attrgetter
from pathlib import Path

from rolecall.base.text import storable
from rolecall.errors import InputError
from rolecall.readers.bank import Bank
from rolecall.readers.folders import files_at, located, visible
from rolecall.readers.items import personagym_file
from rolecall.readers.logs import LOG_SUFFIXES, Log, read_logs
from rolecall.spec.items import Recording, Turn, item_id
from rolecall.spec.personas import Persona, free_id, slug

Replies = dict[str, tuple[str, ...]]

# What PersonaGym's code writes in place of an answer when its call fails.
_FAILED_CALL = "Error"


def sources(recorded: str | dict[str, str], folder: Path) -> dict[str, Path]:
    """Each recording's path by its model's name. A folder of folders holds one model in each."""
    if isinstance(recorded, dict):
        return {name: located(folder, path) for name, path in recorded.items()}
    path = located(folder, recorded)
    entries = visible(path) if path.is_dir() else []
    if entries and all(entry.is_dir() for entry in entries):
        return {storable(entry.name): entry for entry in entries}
    return {storable(path.resolve().name if path.is_dir() else path.stem): path}


def read_recordings(paths: dict[str, Path], bank: Bank) -> list[Recording]:
    """Add the recordings' questions to the bank, and return their replies."""
    answers: dict[str, Replies] = {name: {} for name in paths}
    chats: dict[str, Replies] = {name: {} for name in paths}
    users: dict[str, dict[str, str]] = {name: {} for name in paths}
    for name, path in paths.items():
        for file in files_at(path, LOG_SUFFIXES):
            if (by_task := personagym_file(file, bank)) is not None:
                _add_answers(file, by_task, bank, answers[name])
                continue
            for log in filter(attrgetter("turns"), read_logs(file)):
                id_ = _add_log(name, log, bank)
                chats[name][id_] = tuple(reply for _, reply in log.turns)
                users[name][id_] = log.user_name
    # A question that one recording answers and another lacks is a gap in the other's coverage.
    blanks: Replies = {id_: ("",) for replies in answers.values() for id_ in replies}
    return [
        Recording(name=name, replies=blanks | answers[name] | chats[name], user_names=users[name])
        for name in paths
    ]


def _add_answers(
    file: Path, by_task: dict[str, list[object]], bank: Bank, replies: Replies
) -> None:
    persona = bank.persona(file.name, text=storable(file.stem).removesuffix("_qa").strip())
    for task, entries in by_task.items():
        for number, entry in enumerate(entries, 1):
            place = f"{file.name}, {task}, entry {number}"
            match entry:
                case [str(question), str() | None as answer] if question.strip():
                    question = question.strip()
                case _:
                    raise InputError(f"{place}: should be [question, answer]. Mend or delete it.")
            # Recordings that answer the same question share its item, and so can be paired.
            id_ = free_id(item_id(persona.id, task, question), replies)
            if id_ not in bank.items:
                bank.add(place, persona, task, [Turn(question=question)], id_)
            replies[id_] = ("" if answer in (None, _FAILED_CALL) else str(answer),)


def _add_log(name: str, log: Log, bank: Bank) -> str:
    if len(bank.suite.tasks) > 1:
        raise InputError(
            f"{log.place}: this is a chat log, which has none of the tasks of {bank.suite.name}. "
            "Put `recorded` under the suite `chat_logs`."
        )
    turns = [Turn(question=question) for question, _ in log.turns]
    task = next(iter(bank.suite.tasks))
    return bank.add(
        log.place, _persona(log, bank), task, turns, f"{name}/{log.id}", scene=log.opening
    ).id


def _persona(log: Log, bank: Bank) -> Persona:
    """The config's persona of the log's name, or its only one; else the log's system message."""
    listed = list(bank.listed.values())
    named = [p for p in listed if log.name and slug(log.name) in (slug(p.name), p.id)]
    if found := named or (listed if len(listed) == 1 else []):
        return bank.persona(log.place, id_=found[0].id)
    if not log.persona:
        whose = f'"{log.name}"' if log.name else "the character"
        raise InputError(
            f"{log.place}: this conversation has no system message to take the persona from. "
            f"Give {whose} under the suite's `personas`, as a card or a description."
        )
    return bank.persona(log.place, text=log.persona, name=log.name)
