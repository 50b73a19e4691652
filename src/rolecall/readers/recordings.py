"""Replies made elsewhere: PersonaGym's reply files, and chat logs."""

from pathlib import Path

from rolecall.base.text import storable
from rolecall.errors import InputError
from rolecall.readers.bank import Bank
from rolecall.readers.folders import files_at, located, visible
from rolecall.readers.items import personagym_file
from rolecall.readers.logs import LOG_SUFFIXES, Log, read_logs
from rolecall.readers.logs.matching import Chats
from rolecall.spec.items import Line, Recording, item_id
from rolecall.spec.logs import Omission
from rolecall.spec.personas import free_id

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


def read_recordings(paths: dict[str, Path], bank: Bank, chats: Chats) -> list[Recording]:
    """Add the recordings' questions to the bank and their logs to `chats`. Returns the replies."""
    answers: dict[str, Replies] = {name: {} for name in paths}
    logs: dict[str, list[Log]] = {}
    for name, path in paths.items():
        files, log_files = files_at(path, LOG_SUFFIXES), []
        if path.is_dir():
            chats.left_out[name][Omission.FILE] += len(visible(path)) - len(files)
        for file in files:
            if (by_task := personagym_file(file, bank)) is not None:
                _add_answers(file, by_task, bank, answers[name])
            else:
                log_files.append(file)
        logs[name] = read_logs(log_files, chats.left_out[name])
    chats.add(logs)
    logged: dict[str, Replies] = {name: {} for name in paths}
    for id_, chat in chats.by_item.items():
        logged[chat.source][id_] = tuple(reply for _, reply in chat.log.turns)
    for name, path in paths.items():
        if not (answers[name] or logged[name]):
            raise InputError(
                f"{path}: no conversation here has both a persona and a complete turn, a user's "
                "message with a reply to it. Export one that has, or leave these logs out."
            )
    # A question that one recording answers and another lacks is a gap in the other's coverage.
    blanks: Replies = {id_: ("",) for replies in answers.values() for id_ in replies}
    return [Recording(name=name, replies=blanks | answers[name] | logged[name]) for name in paths]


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
                bank.add(place, persona, task, [Line(question=question)], id_)
            replies[id_] = ("" if answer in (None, _FAILED_CALL) else str(answer),)
