"""The rating file as an Excel workbook."""

import io
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from rich.cells import cell_len

# The file's columns, and their widths in characters.
WIDTHS = {
    "id": 8,
    "persona": 30,
    "scene": 24,
    "conversation": 40,
    "question": 32,
    "reference": 30,
    "reply": 60,
    "criterion": 22,
    "levels": 55,
    "score": 8,
    "rater": 12,
    "note": 28,
}
TO_FILL = ("score", "rater", "note")
INSTRUCTIONS = {
    "en": (
        'On the sheet "Ratings", read the persona, the question and the reply. Rate only the '
        "reply: the conversation before it is context.",
        'Under "score", put the number of the level that fits best, from 1 to 5. Length earns '
        "nothing. A reference is one answer that would earn 5, and others may too.",
        "A reply may have several rows, one for each criterion. Rate them all, or skip them all.",
        'Put your name under "rater". Once is enough. A note is optional.',
        "If a text overflows its cell, select the cell and read it in the formula bar.",
        'Work alone, in your own copy of this file, and leave the column "id" as it is.',
    ),
    "zh": (
        "请在“Ratings”表中阅读角色（persona）、问题（question）和回复（reply）。"
        "只评这条回复，之前的对话仅供参考。",
        "在“score”列填写最贴切的等级（1 到 5）。篇幅长不加分。参考答案可得 5 分，其他答法也可以。",
        "一条回复可能占多行，每个评分标准一行。请全部评完，或全部跳过。",
        "在“rater”列填写姓名，填一次即可。备注（note）可不填。",
        "文字显示不全时，请选中单元格，在编辑栏中阅读。",
        "请各自在自己的副本中独立评分，不要改动“id”列。",
    ),
}
LINE_POINTS = 15
# Excel's limit.
TALLEST_POINTS = 409

_WRAPPED = Alignment(wrap_text=True, vertical="top")
_RULED = Border(bottom=Side("thin", color="BBBBBB"))
_YELLOW = PatternFill("solid", fgColor="FFF9DB")


def workbook(rows: Sequence[Sequence[str | None]], languages: Sequence[str]) -> bytes:
    book = Workbook()
    sheet = book.active
    sheet.title = "Ratings"
    sheet.freeze_panes = "A2"
    for number, (name, width) in enumerate(WIDTHS.items(), 1):
        sheet.cell(1, number, name).font = Font(bold=True)
        texts = [row[number - 1] for row in rows]
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width = width
        column.hidden = name not in TO_FILL and not any(texts)
        for row_number, text in enumerate(texts, 2):
            _fill(sheet.cell(row_number, number), name, text)
    # Excel fits a row to its text when it opens a file, but other programs do not.
    for row_number, row in enumerate(rows, 2):
        lines = max(map(_lines, row, WIDTHS.values()))
        sheet.row_dimensions[row_number].height = min(TALLEST_POINTS, (lines + 1) * LINE_POINTS)
    sheet.add_data_validation(_one_to_five(len(rows)))

    guide = book.create_sheet("Instructions")
    guide.column_dimensions["A"].width = 110
    for number, line in enumerate((line for key in languages for line in INSTRUCTIONS[key]), 1):
        guide.cell(number, 1, line).alignment = _WRAPPED
        guide.row_dimensions[number].height = 2.5 * LINE_POINTS

    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _fill(cell: Any, column: str, text: str | None) -> None:
    cell.alignment, cell.border = _WRAPPED, _RULED
    if column in TO_FILL:
        cell.fill = _YELLOW
        # So that a note such as "-1 for tone" is not taken for a formula.
        cell.number_format = "General" if column == "score" else "@"
    elif text:
        cell.value = text
        # openpyxl takes =... for a formula and #N/A for an error, as would Excel after an edit.
        cell.data_type, cell.quotePrefix = "s", True


def _lines(text: str | None, width: int) -> int:
    # Wrapping at spaces leaves about a tenth of each line empty.
    return sum(int(cell_len(line) / (0.9 * width)) + 1 for line in (text or "").split("\n"))


def _one_to_five(rows: int) -> DataValidation:
    letter = get_column_letter(list(WIDTHS).index("score") + 1)
    return DataValidation(
        sqref=f"{letter}2:{letter}{rows + 1}",
        type="whole",
        operator="between",
        formula1="1",
        formula2="5",
        allow_blank=True,
        showErrorMessage=True,
        error="Give a whole number from 1 to 5, or leave the cell empty.",
        showInputMessage=True,
        prompt='1 to 5. See the sheet "Instructions".',
    )
