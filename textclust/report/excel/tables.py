"""A table on a sheet of its own."""

import heapq

import pandas as pd
from openpyxl.formatting.rule import ColorScaleRule
from openpyxl.utils import get_column_letter

from textclust.report import contents, style
from textclust.report.excel.book import Book
from textclust.report.excel.cells import HIGHEST_ROW, LINE_POINTS, Page, lines_needed
from textclust.report.excel.rows import Look, rows_xml
from textclust.report.json import values_of
from textclust.result import Table

HEADER_ROW = 3
MOST_ROWS = 1_048_576 - HEADER_ROW
WIDEST = 70
WRITING_ROOM = 26


def add_table(book: Book, table: Table) -> None:
    """Rows beyond what a sheet holds go on in further sheets."""
    for start in range(0, max(len(table.value), 1), MOST_ROWS):
        rows = table.value.iloc[start : start + MOST_ROWS]
        more = f"Rows {start + 1:,} to {start + len(rows):,} of {len(table.value):,}. "
        _add_sheet(book, table, rows, (more if len(rows) < len(table.value) else "") + table.note)


def wanted_width(table: Table, column: str, filters: bool = True) -> float:
    values, form = set(values_of(table.value[column])) - {None}, contents.format_of(table, column)
    if table.value[column].dtype.kind in "fiu":
        values = {min(values, default=0), max(values, default=0)}
    longest = heapq.nlargest(50, (contents.shown(value, form) for value in values), key=len)
    content = max(map(style.width, longest), default=0) or WRITING_ROOM
    header = contents.header_of(table, column)
    word = min(max(map(style.width, header.split()), default=0), 24)
    # A header may take three lines, and leaves room for the filter's button.
    return min(WIDEST, max(content + 3, word + 3 + filters, min(style.width(header) / 2.5, 30) + 3))


def look_of(table: Table, column: str, value: object = None) -> str:
    form = contents.format_of(table, column)
    return "cell figure" if form == "text" and isinstance(value, float) else f"cell {form}"


def header_look(table: Table, column: str) -> str:
    return "header" if contents.format_of(table, column) == "text" else "number header"


def shade(page: Page, cells: str, low: float, high: float) -> None:
    stops = zip(
        ("start", "mid", "end"), (low, (low + high) / 2, high), style.shades(low), strict=True
    )
    scale = {
        f"{stop}_{part}": setting
        for stop, value, colour in stops
        for part, setting in (("type", "num"), ("value", float(value)), ("color", colour))
    }
    page.sheet.conditional_formatting.add(cells, ColorScaleRule(**scale))


def _add_sheet(book: Book, table: Table, rows: pd.DataFrame, note: str) -> None:
    widths = [wanted_width(table, column) for column in rows]
    # A narrow table gets an empty column beside it, for its title and note to run over.
    page = Page(book, table.title, [*widths, 80 - sum(widths)] if sum(widths) < 75 else widths)
    sheet, last_row = page.sheet, HEADER_ROW + len(rows)
    sheet.freeze_panes = f"{'B' if sum(widths) > 150 and widths[0] < 45 else 'A'}{HEADER_ROW + 1}"
    sheet.print_title_rows = f"{HEADER_ROW}:{HEADER_ROW}"
    sheet.page_setup.orientation = "landscape" if sum(widths) > 110 else "portrait"
    sheet.page_setup.fitToWidth = int(sum(widths) // 260) + 1
    on_screen = max(1, sum(sum(page.widths[: n + 1]) <= 150 for n in range(len(page.widths))))
    page.add([page.cell(table.title, "heading")], 24)
    page.paragraph(note or ("None." if rows.empty else ""), "remark", on_screen)
    if not widths:
        return
    page.spread([(contents.header_of(table, c), header_look(table, c), 1) for c in rows], 30)
    sheet.auto_filter.ref = f"A{HEADER_ROW}:{get_column_letter(len(widths))}{last_row}"
    for position, column in enumerate(rows, 1):
        if (ends := table.column(column).shading) and len(rows):
            letter = get_column_letter(position)
            shade(page, f"{letter}{HEADER_ROW + 1}:{letter}{last_row}", *ends)
    book.ready_rows[sheet.title] = _rows(page, table, rows)


def _rows(page: Page, table: Table, rows: pd.DataFrame) -> str:
    def styled(column: str) -> Look:
        usual, figure = (page.look_id(look_of(table, column, value)) for value in (None, 0.5))
        return lambda value: figure if isinstance(value, float) else usual

    columns = [(values_of(values), styled(column)) for column, values in rows.items()]
    lines = [1.0] * len(rows)
    for (values, _), width in zip(columns, page.widths, strict=False):
        if width == WIDEST:
            needed = {value: lines_needed(str(value), 1.17 * WIDEST) for value in set(values)}
            lines = list(map(max, lines, map(needed.__getitem__, values)))
    heights = [min(count * LINE_POINTS + 2, HIGHEST_ROW) if count > 1 else None for count in lines]
    return rows_xml(page.rows + 1, columns, heights)
