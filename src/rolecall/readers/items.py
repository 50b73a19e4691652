"""Frozen items: a table with one conversation a row, or a folder in PersonaGym's layout."""

from pathlib import Path

from rolecall.base.text import quoted, storable
from rolecall.errors import InputError
from rolecall.readers.bank import Bank
from rolecall.readers.folders import files_at
from rolecall.readers.formats.documents import read_document
from rolecall.readers.formats.table import SUFFIXES, Column, Row, read_table
from rolecall.readers.personas import PERSONA
from rolecall.spec.items import Line, turn_fields
from rolecall.spec.suites import MOST_ROUNDS

COLUMNS = (
    Column("question", ("question", "question_1", "question1", "问题", "问题1"), required=True),
    Column("reference", ("reference", "reference_1", "reference1", "参考答案", "参考答案1")),
    Column("id", ("id", "item_id", "编号")),
    Column("task", ("task", "任务")),
    PERSONA,
    Column("persona_id", ("persona_id", "角色编号")),
    Column("name", ("name", "名字", "姓名")),
    Column("scene", ("scene", "场景")),
    Column("environment"),
    Column("pair"),
    Column("variant"),
    Column("round", ("round", "轮次")),
    *(
        Column(f"{name}_{round_}", (f"{name}{round_}", f"{chinese}{round_}"))
        for round_ in range(2, MOST_ROUNDS + 1)
        for name, chinese in (("question", "问题"), ("reference", "参考答案"))
    ),
)
_ROUND_OF = {name: n for n in range(1, MOST_ROUNDS + 1) for name in turn_fields(n)}
VARIANTS = {"": "", "plain": "plain", "trap": "trap", "普通": "plain", "陷阱": "trap"}


def read_items(path: Path, bank: Bank) -> None:
    for file in files_at(path, SUFFIXES):
        if (by_task := personagym_file(file, bank)) is not None:
            _add_questions(file, by_task, bank)
        else:
            for row in read_table(file, COLUMNS):
                _add_row(row, bank)
    bank.check_pairs()


def personagym_file(file: Path, bank: Bank) -> dict[str, list[object]] | None:
    """The lists in a file of the form `{task name: [...]}`, by task id. None for any other file."""
    if file.suffix.lower() != ".json":
        return None
    try:
        document = read_document(file)
    except InputError:
        return None  # perhaps JSON Lines; the table reader says what is wrong if not
    if not isinstance(document, dict) or document.keys() <= {"messages", "conversations"}:
        return None
    lists = document.values()
    if not all(isinstance(v, list) and not any(isinstance(e, dict) for e in v) for v in lists):
        return None
    by_task: dict[str, list[object]] = {}
    for name, entries in document.items():
        by_task.setdefault(bank.task(name, file.name), []).extend(entries)
    return by_task


def _add_questions(file: Path, by_task: dict[str, list[object]], bank: Bank) -> None:
    persona = bank.persona(file.name, text=storable(file.stem).strip())
    for task, questions in by_task.items():
        for number, question in enumerate(questions, 1):
            place = f"{file.name}, {task}, question {number}"
            if not isinstance(question, str) or not question.strip():
                raise InputError(f"{place}: this is not a question's text. Mend or delete it.")
            bank.add(place, persona, task, [Line(question=question.strip())])


def _add_row(row: Row, bank: Bank) -> None:
    if row.text("round") not in ("", "1"):
        raise InputError(
            f"{row.place}: a row is a whole conversation, not one round. "
            'Put later rounds in the columns "question_2", "question_3" and so on.'
        )
    task = bank.task(row.text("task"), row.place)
    persona = bank.persona(
        row.place, text=row.text("persona"), id_=row.text("persona_id"), name=row.text("name")
    )
    variant = VARIANTS.get(row.text("variant").lower())
    if variant is None:
        raise InputError(
            f"{row.place}: the variant is {quoted(row.text('variant'))}. Write plain or trap."
        )
    paired = bank.suite.tasks[task].paired
    if variant and not paired:
        raise InputError(
            f"{row.place}: only items of a paired task have a variant, and {task} is not one. "
            "Change the task, or empty that cell."
        )
    bank.add(
        row.place,
        persona,
        task,
        _turns(row),
        row.text("id"),
        scene=row.text("scene"),
        environment=row.text("environment"),
        pair=row.text("pair") if paired else "",
        variant=variant,
    )


def _turns(row: Row) -> list[Line]:
    filled = [_ROUND_OF.get(name, 1) for name, cell in row.cells.items() if cell is not None]
    rounds = map(turn_fields, range(1, max(filled, default=1) + 1))
    return [
        Line(question=row.require(question), reference=row.text(reference))
        for question, reference in rounds
    ]
