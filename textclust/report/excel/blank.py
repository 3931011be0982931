"""Blank workbooks to fill in, from the declarations in `surveys/templates`."""

import io
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from textclust.report import style
from textclust.report.excel.cells import LINE_POINTS, lines_needed
from textclust.wording import INSTRUCTIONS

ROWS = 100_000
NAME_WIDTH, HELP_WIDTH = 26, 90

Columns = Sequence[Mapping[str, Any]]


def blank_workbook(template: Mapping[str, Any]) -> bytes:
    """Return a workbook with headers, lists to choose from, and a sheet of instructions."""
    book, columns = Workbook(), template["columns"]
    book.properties.creator = "textclust"
    book.active.title = "Data"
    _add_headers(book.active, columns)
    _add_instructions(book.create_sheet(INSTRUCTIONS), template)
    lists = book.create_sheet("Choices")
    lists.sheet_state = "hidden"
    for row in zip_longest(*(column.get("choices", []) for column in columns)):
        lists.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _add_headers(sheet: Worksheet, columns: Columns) -> None:
    sheet.freeze_panes = "A2"
    sheet.page_setup.orientation = "landscape"
    for position, column in enumerate(columns, 1):
        header, choices = sheet.cell(1, position, column["name"]), column.get("choices", [])
        header.font = Font("Calibri", 10, b=True, color="FFFFFF")
        header.fill = PatternFill("solid", fgColor=style.ACCENT)
        letter = header.column_letter
        rule = DataValidation(sqref=f"{letter}2:{letter}{ROWS}", allow_blank=True)
        rule.prompt, rule.showInputMessage = column["help"][:255], True
        if choices:
            # On a sheet, because a list typed into the rule ends at 255 characters and at commas.
            rule.type, rule.formula1 = "list", f"Choices!${letter}$1:${letter}${len(choices)}"
            rule.showErrorMessage, rule.errorStyle = True, "warning"
        sheet.add_data_validation(rule)
        cells = sheet.column_dimensions[letter]
        cells.width = min(max(6, *map(style.width, [column["name"], *choices])) + 6, 40)
        # As text, so that Excel keeps the zeros of 01001 and does not make a date of 2011/12.
        cells.number_format = "@"


def _add_instructions(sheet: Worksheet, template: Mapping[str, Any]) -> None:
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.column_dimensions["A"].width = NAME_WIDTH
    sheet.column_dimensions["B"].width = HELP_WIDTH
    about = template["about"].strip()
    sheet.append([template["title"]])
    sheet.append([about])
    for column in template["columns"]:
        sheet.append([column["name"], column["help"]])
    sheet["A1"].font = Font("Calibri", 18, b=True, color=style.ACCENT)
    for row in sheet.iter_rows(min_row=2):
        for cell in row:
            cell.alignment = Alignment(vertical="top", wrap_text=True)
    sheet.merge_cells("A2:B2")  # Excel does not fit a merged row to its text.
    lines = lines_needed(about, NAME_WIDTH + HELP_WIDTH)
    sheet.row_dimensions[2].height = (lines + 1) * LINE_POINTS
