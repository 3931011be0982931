"""A table on a sheet of its own."""

import pandas as pd
from openpyxl import Workbook
from openpyxl.formatting.rule import ColorScaleRule
from openpyxl.utils import get_column_letter

from textclust.report import contents, style
from textclust.report.excel.cells import LINE_POINTS, Page, fill, lines_needed
from textclust.report.json import values_of
from textclust.result import Table

HEADER_ROW = 3
MOST_ROWS = 1_048_576 - HEADER_ROW
WIDEST = 70
WRITING_ROOM = 26


def add_table(book: Workbook, table: Table) -> None:
    """Rows beyond what a sheet holds go on in further sheets."""
    for start in range(0, max(len(table.value), 1), MOST_ROWS):
        rows = table.value.iloc[start : start + MOST_ROWS]
        more = f"Rows {start + 1:,} to {start + len(rows):,} of {len(table.value):,}. "
        _add_sheet(book, table, rows, (more if len(rows) < len(table.value) else "") + table.note)


def wanted_width(table: Table, column: str, filters: bool = True) -> float:
    values, form = table.value[column].dropna(), contents.format_of(table, column)
    if pd.api.types.is_numeric_dtype(values):
        extremes = values_of(values.agg(["min", "max"])) if len(values) else []
        content = max((len(contents.shown(value, form)) for value in extremes), default=0)
    else:
        texts = values.astype("str").drop_duplicates()
        longest = texts.iloc[texts.str.len().argsort().to_numpy()[-50:]]
        content = max(map(style.width, longest), default=0) or WRITING_ROOM
        content = 14 if values.map(type).isin([float]).any() and values.dtype == object else content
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
    stops = zip(("start", "mid", "end"), (low, (low + high) / 2, high), style.SHADES, strict=True)
    scale = {
        f"{stop}_{part}": setting
        for stop, value, colour in stops
        for part, setting in (("type", "num"), ("value", float(value)), ("color", colour))
    }
    page.sheet.conditional_formatting.add(cells, ColorScaleRule(**scale))


def _add_sheet(book: Workbook, table: Table, rows: pd.DataFrame, note: str) -> None:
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
        if column in table.shaded and len(rows):
            letter = get_column_letter(position)
            shade(page, f"{letter}{HEADER_ROW + 1}:{letter}{last_row}", *table.shaded[column])
    _add_rows(page, table, rows)


def _add_rows(page: Page, table: Table, rows: pd.DataFrame) -> None:
    # A row is on disk as soon as it is added, so a column can use one styled cell throughout.
    cells = [page.cell(None, look_of(table, column)) for column in rows]
    mixed = [at for at, column in enumerate(rows) if rows[column].dtype == object]
    wrapped = [at for at, width in enumerate(page.widths[: len(cells)]) if width == WIDEST]
    for values in zip(*(values_of(column) for _, column in rows.items()), strict=True):
        for at in mixed:
            cells[at].style = look_of(table, rows.columns[at], values[at])
        lines = max((lines_needed(str(values[at]), 1.1 * WIDEST) for at in wrapped), default=1)
        page.add(map(fill, cells, values), lines * LINE_POINTS + 2 if lines > 1 else None)
