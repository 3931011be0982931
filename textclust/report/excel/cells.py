"""Every cell of a workbook is written here, so that users' text stays text."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from textclust.report import style

LONGEST_TEXT = 32767
LINE_POINTS = 13.5
HIGHEST_ROW = 409
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def legible(text: str) -> str:
    """Text that XML can hold."""
    return _NOT_XML.sub(" ", text)


def cell_value(value: Any) -> str | float | None:
    if value is None or isinstance(value, (int, float)):
        return ("yes" if value else "no") if isinstance(value, bool) else value
    # Excel would read _x0041_ as the letter A.
    text = _ESCAPE.sub("_x005F_", legible(str(value)))
    if len(text) > LONGEST_TEXT:
        return f"{text[: LONGEST_TEXT - 50]} [cut: result.json has the whole text]"
    return text or None


def lines_needed(text: str, letters: float) -> float:
    """A Chinese character takes more than two Latin letters, and its line is higher than theirs."""
    room, lines = max(letters - 2.5, 3), 0.0
    for line in text.split("\n"):
        wide = style.width(line) - len(line)
        width = len(line) + 1.5 * wide
        # Wrapping between words leaves the end of each line unused.
        lines += (1 if width <= room else math.ceil(width / (room * 0.95 - 1))) * (
            1.15 if wide else 1
        )
    return lines


class Page:
    """A sheet that is written from top to bottom."""

    def __init__(self, book: Workbook, title: str, widths: Sequence[float]) -> None:
        self.sheet = book.create_sheet(_sheet_name(title, book.sheetnames))
        self.sheet.sheet_view.showGridLines = False
        self.sheet.sheet_properties.pageSetUpPr.fitToPage = True
        self.sheet.page_setup.fitToHeight = 0
        self.sheet.page_setup.paperSize = 9  # A4
        self.sheet.page_margins.left = self.sheet.page_margins.right = 0.5
        self.sheet.page_margins.top = 0.6
        self.sheet.page_margins.bottom = 0.7
        self.sheet.oddFooter.center.text = "&A, page &P of &N"
        self.sheet.page_margins.footer = 0.3
        self.widths = widths
        for column, width in enumerate(widths, 1):
            self.sheet.column_dimensions[get_column_letter(column)].width = width
        self.rows = 0
        self.points = 0.0

    def cell(self, value: Any, look: str) -> Cell:
        is_rich = isinstance(value, CellRichText)
        cell = WriteOnlyCell(self.sheet, value if is_rich else cell_value(value))
        cell.style = look
        if isinstance(cell.value, str):
            cell.data_type = "s"  # Otherwise "=) good" is a formula, and "#N/A" an error.
        return cell

    def look_id(self, look: str) -> int:
        number: int = self.cell(None, look).style_id
        return number

    def add(self, cells: Iterable[Any] = (), points: float | None = None) -> None:
        self.rows += 1
        if points:
            self.sheet.row_dimensions[self.rows].height = min(points, HIGHEST_ROW)
            self.points += points
        self.sheet.append(list(cells))

    def spread(self, spans: Sequence[tuple[Any, str, int]], least: float = 0) -> None:
        """A row of (value, look, columns), each merged over its columns, as high as it needs."""
        cells: list[Cell] = []
        lines = 1.0
        for value, look, columns in spans:
            first, last = len(cells) + 1, len(cells) + columns
            if columns > 1:
                ends = (f"{get_column_letter(end)}{self.rows + 1}" for end in (first, last))
                self.sheet.merged_cells.ranges.add(CellRange(":".join(ends)))
            if isinstance(value, str) and look not in ("title", "heading"):
                scale = {"verdict": 1.05, "remark": 1.32}.get(look, 1.2)
                lines = max(lines, lines_needed(value, scale * sum(self.widths[first - 1 : last])))
            cells += [self.cell(value, look), *(self.cell(None, look) for _ in range(columns - 1))]
        line = 15.5 if spans[0][1] == "verdict" else LINE_POINTS
        self.add(cells, max(least, lines * line + (12 if spans[0][1] == "verdict" else 3)))

    def paragraph(self, text: str, look: str, columns: int | None = None) -> None:
        least = {"title": 30, "heading": 27}.get(look, 0)
        self.spread([(text, look, columns or len(self.widths))], least)


def reference_to(sheet: str) -> str:
    return "'" + sheet.replace("'", "''") + "'"


def _sheet_name(title: str, taken: list[str]) -> str:
    """Excel allows 31 characters, none of []:*?/\\, no name twice, and not 'History'."""
    stem = re.sub(r"[\[\]:*?/\\]", "-", " ".join(legible(title).split())).strip("'") or "Sheet"
    used = {"history", *(name.casefold() for name in taken)}
    name, copy = stem[:31].rstrip("' "), 1
    while name.casefold() in used:
        copy += 1
        name = f"{stem[:26]} ({copy})"
    return name
