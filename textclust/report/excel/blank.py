"""Blank workbooks to fill in, from the declarations in `surveys/templates`."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from textclust.report import style
from textclust.report.excel.book import Book
from textclust.report.excel.cells import Page
from textclust.wording import INSTRUCTIONS

ROWS = 100_000


def blank_workbook(template: Mapping[str, Any]) -> bytes:
    book, columns = Book(), template["columns"]
    widths = [max(map(style.width, [c["name"], *c.get("choices", [])])) + 6 for c in columns]
    data = Page(book, "Data", [min(max(width, 12), 40) for width in widths])
    data.sheet.sheet_view.showGridLines = True
    data.sheet.freeze_panes = "A2"
    data.sheet.page_setup.orientation = "landscape"
    for position, column in enumerate(columns, 1):
        letter = get_column_letter(position)
        rule = DataValidation(sqref=f"{letter}2:{letter}{ROWS}", allow_blank=True)
        rule.prompt, rule.showInputMessage = column["help"][:255], True
        if choices := column.get("choices"):
            # On a sheet, because a list typed into the rule ends at 255 characters and at commas.
            rule.type, rule.formula1 = "list", f"Choices!${letter}$1:${letter}${len(choices)}"
            rule.showErrorMessage, rule.errorStyle = True, "warning"
        data.sheet.data_validations.append(rule)
        # As text, so that Excel keeps the zeros of 01001 and does not make a date of 2011/12.
        data.sheet.column_dimensions[letter].number_format = "@"
    data.spread([(column["name"], "header", 1) for column in columns], 20)

    advice = Page(book, INSTRUCTIONS, [26, 90])
    advice.paragraph(template["title"], "title")
    advice.paragraph(template["about"].strip(), "sentence")
    for column in columns:
        advice.spread([(column["name"], "cell text", 1), (column["help"], "cell text", 1)])

    lists = Page(book, "Choices", widths)
    lists.sheet.sheet_state = "hidden"
    for row in zip_longest(*(column.get("choices", []) for column in columns)):
        lists.add(lists.cell(choice, "sentence") for choice in row)
    return book.content()
