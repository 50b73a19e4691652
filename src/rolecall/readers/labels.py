"""Ratings from the file that `labels export` wrote, and marks on lapses that a report saved.

Any table with their ids will do.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rolecall.base.text import fold, quoted
from rolecall.errors import InputError
from rolecall.readers.formats.encoding import decoding
from rolecall.readers.formats.spellings import number_readings
from rolecall.readers.formats.table import Column, Row, read_table
from rolecall.spec.files import check_encoding
from rolecall.spec.labels import MARKS, Label, is_lapse
from rolecall.spec.suites import LEVELS

SCORE = Column(
    "score", ("score", "mark", "rating", "分数", "评分", "得分", "打分", "标记"), required=True
)
COLUMNS = (
    Column("id", ("id", "编号"), required=True),
    SCORE,
    Column("rater", ("rater", "annotator", "评分人", "评分者", "标注人", "标注员", "评审")),
    Column("note", ("note", "notes", "comment", "备注")),
)
MARK_WORDS = MARKS | {"正确": MARKS["right"], "误判": MARKS["wrong"]}


def read_labels(
    paths: Sequence[Path], rater: str | None, encoding: str | None = None
) -> tuple[list[Label], int]:
    """One label for each id and rater, and how many rows have no score."""
    if rater is not None and not rater.strip():
        raise InputError("--rater: the name is empty. Give one, or leave --rater out.")
    try:
        check_encoding(encoding)
    except ValueError as error:
        raise InputError(f"--encoding: {error}.") from None
    labels: dict[tuple[str, str], Label] = {}
    unrated = 0
    for path in paths:
        with decoding(encoding, setting="--encoding"):
            rows = read_table(path, COLUMNS)
        found = list(_labels(path, rows, rater))
        if not found:
            column = "mark" if is_lapse(rows[0].text("id")) else "score"
            raise InputError(
                f'{path}: no row has a {column}. Fill in the column "{column}" and save the file.'
            )
        unrated += len(rows) - len(found)
        for label in found:
            key = (label.id, fold(label.rater))
            labels[key] = _joined(labels[key], label) if key in labels else label
    return list(labels.values()), unrated


def _labels(path: Path, rows: Sequence[Row], given: str | None) -> Iterator[Label]:
    named = {fold(name): name for row in reversed(rows) if (name := row.text("rater"))}
    # A browser numbers a file that it saves again, and the reader is still the same.
    stem = re.sub(r"(?<=^marks-\w{6}) ?\(\d+\)$", "", path.stem)
    # People sign once. Under the file's name, the rest of their rows would be a second rater's.
    usual = given.strip() if given else next(iter(named.values()), stem)
    for row in rows:
        # Raters' copies often have one name, in a folder each.
        row = replace(row, place=str(path) + row.place.removeprefix(path.name))
        _refuse_other_scores(row)
        if not row.text("score"):
            continue
        if len(named) > 1 and not given and not row.text("rater"):
            raise InputError(
                f"{row.place}: no rater is named, and the file has several. "
                'Fill in the column "rater", or name the rater of such rows with --rater.'
            )
        yield Label(
            place=row.place,
            file=path.name,
            id=row.require("id"),
            rater=row.text("rater") or usual,
            score=_mark(row) if is_lapse(row.text("id")) else _score(row),
            note=row.text("note") or None,
        )


def _mark(row: Row) -> int:
    if (mark := MARK_WORDS.get(fold(row.text("score")))) is None:
        raise InputError(
            f'{row.place}: the mark {quoted(row.text("score"))} is neither "right" nor "wrong". '
            "Correct it, or empty the cell."
        )
    return mark


def _score(row: Row) -> int:
    if fold(row.text("score")) in MARK_WORDS:
        raise InputError(
            f"{row.place}: this is a mark, but {quoted(row.text('id'))} is not a lapse's id. "
            "Restore the id from the saved file, or give a reply a score from 1 to 5."
        )
    readings = set(number_readings(row.text("score").removesuffix("分")).values())
    if len(readings) != 1 or not readings <= set(LEVELS):
        raise InputError(
            f"{row.place}: the score {quoted(row.text('score'))} is not a whole number "
            "from 1 to 5. Correct it, or empty the cell."
        )
    return int(readings.pop())


def _refuse_other_scores(row: Row) -> None:
    """A second rater's column would be passed over without a word."""
    for header, value in row.extra.items():
        if any(name in header for name in SCORE.headers) and number_readings(value):
            raise InputError(
                f"{row.place}: the column {quoted(header)} seems to hold scores too. Give each "
                'rater rows of their own, named under "rater", or rename or delete that column.'
            )


def _joined(first: Label, second: Label) -> Label:
    if first.score != second.score:
        words = {score: f'"{word}"' for word, score in MARKS.items() if is_lapse(first.id)}
        here, there = (words.get(each.score, each.score) for each in (second, first))
        raise InputError(
            f"{second.place}: {quoted(second.rater)} gives {here} here and {there} "
            f"for the same id at {first.place}. Delete one of the rows or, if two people rated, "
            'name each in the column "rater".'
        )
    notes = dict.fromkeys(note for note in (first.note, second.note) if note)
    return replace(first, note="\n".join(notes) or None)
