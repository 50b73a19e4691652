"""The file that people rate in: its columns, and what each cell says."""

import io
import re
from pathlib import Path
from typing import Any

from rolecall.base.output import printable, write_csv
from rolecall.errors import InputError
from rolecall.labels.workbook import WIDTHS, workbook
from rolecall.spec.labels import row_id
from rolecall.tables.reading import Rows

# Excel holds 32,767 UTF-16 units in a cell, and breaks a CSV row that has more.
MOST_UNITS = 32_000
GAP = "\n[… too long for a cell: the middle is left out …]\n"
SPEAKERS = {"en": ("User: ", "Persona: "), "zh": ("用户：", "角色：")}

_NOT_XML = re.compile("[\ufffe\uffff]")


def check_target(path: Path) -> None:
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"--out: {path} is neither .xlsx nor .csv. End its name with one of them.")
    if path.exists():
        raise InputError(
            f"{path} exists and may hold ratings, so it is left as it is. "
            "Name another file with --out."
        )


def write_form(path: Path, rows: Rows) -> None:
    cells = [[_fitted(texts.get(name)) for name in WIDTHS] for texts in map(_texts, rows)]
    if path.suffix.lower() == ".xlsx":
        content = workbook(cells, sorted({row["language"] for row in rows}))
    else:
        text = io.StringIO()
        write_csv(text, list(WIDTHS), cells)
        # Without the byte order mark, Excel takes UTF-8 for the local code page.
        content = text.getvalue().encode("utf-8-sig")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("xb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name another file with --out.") from None
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()
        raise


def is_shortened(row: dict[str, Any]) -> bool:
    return any(_fitted(text) != text for text in _texts(row).values())


def _texts(row: dict[str, Any]) -> dict[str, str]:
    user, persona = SPEAKERS[row["language"]]
    turns = (f"{user}{asked}\n\n{persona}{replied}" for asked, replied in row["history"] or ())
    texts = {name: row[name] for name in ("persona", "scene", "question", "reference", "reply")} | {
        "id": row_id(row["reply_id"], row["criterion"]),
        "conversation": "\n\n".join(turns),
        "criterion": f"{row['title']}\n\n{row['description']}",
        "levels": "\n".join(f"{score}: {level}" for score, level in enumerate(row["levels"], 1)),
    }
    return {name: _NOT_XML.sub("\ufffd", printable(text)) for name, text in texts.items() if text}


def _fitted(text: str | None) -> str | None:
    if text is None or len(units := text.encode("utf-16-le")) <= 2 * MOST_UNITS:
        return text
    ends = (units[:MOST_UNITS], units[-MOST_UNITS:])
    return GAP.join(end.decode("utf-16-le", "ignore") for end in ends)
