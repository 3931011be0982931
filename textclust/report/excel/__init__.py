"""`report.xlsx`: a summary page, native charts, and a sheet for each table."""

from itertools import zip_longest

from openpyxl import Workbook

from textclust.report import contents
from textclust.report.excel import pages
from textclust.report.excel.cells import Page, fill, new_workbook, saved
from textclust.report.excel.charts import DATA_SHEET, ChartData
from textclust.report.excel.tables import add_table
from textclust.result import Result, Table


def workbook_of(result: Result) -> bytes:
    book, data = new_workbook(), ChartData()
    pages.add_summary(book, result, data)
    if charts := [chart for chart in result.charts if not chart.front and not chart.data.empty]:
        pages.add_charts(book, charts, data)
    for table in contents.other_tables(result):
        add_table(book, table)
    if sections := contents.about(result):
        pages.add_about(book, sections)
    if data.columns:
        _add_chart_data(book, data)
    return saved(book)


def workbook_with(table: Table) -> bytes:
    book = new_workbook()
    add_table(book, table)
    return saved(book)


def _add_chart_data(book: Workbook, data: ChartData) -> None:
    titles, names, columns = zip(*data.columns, strict=True)
    page = Page(book, DATA_SHEET, [16] * len(columns))
    page.sheet.sheet_state = "hidden"  # It repeats the tables, in the shape that charts need.
    page.add([page.cell("The figures that the charts are drawn from", "heading")])
    page.add(page.cell(title, "remark") for title in titles)
    page.add(page.cell(name, "header") for name in names)
    cells = [page.cell(None, "sentence") for _ in columns]
    for row in zip_longest(*columns):
        page.add(None if v is None else fill(cell, v) for cell, v in zip(cells, row, strict=True))
