"""`report.xlsx`: a summary page, a list of contents, native charts, and a sheet for each table."""

from textclust.report import contents
from textclust.report.excel import pages
from textclust.report.excel.book import Book
from textclust.report.excel.cells import Page
from textclust.report.excel.charts import DATA_SHEET, ChartData
from textclust.report.excel.listing import Contents
from textclust.report.excel.rows import rows_xml
from textclust.report.excel.tables import add_table
from textclust.result import Reader, Result, Table
from textclust.wording import counted, listed


def workbook_of(result: Result) -> bytes:
    book, data = Book(), ChartData()
    pages.add_summary(book, result, data)
    if result.brief:
        for table in contents.other_tables(result):
            add_table(book, table)
    else:
        _add_the_rest(book, result, data)
    if data.columns:
        _add_chart_data(book, data)
    return book.content()


def _add_the_rest(book: Book, result: Result, data: ChartData) -> None:
    listing, tables = Contents(book), [*contents.other_tables(result)]

    def add_tables(reader: Reader) -> None:
        for table in (table for table in tables if table.reader == reader):
            with listing.entry(counted(len(table.value), "row"), table.note):
                add_table(book, table)

    listing.heading("The findings")
    add_tables("acts")
    if charts := [chart for chart in result.charts if not chart.front and not chart.data.empty]:
        with listing.entry(counted(len(charts), "chart"), listed((c.title for c in charts), 3)):
            pages.add_charts(book, charts, data)
    listing.heading("For checking the method")
    add_tables("checks")
    if sections := contents.about(result):
        with listing.entry("", listed(sections)):
            pages.add_about(book, sections)


def workbook_with(table: Table) -> bytes:
    book = Book()
    add_table(book, table)
    return book.content()


def _add_chart_data(book: Book, data: ChartData) -> None:
    titles, names, columns = zip(*data.columns, strict=True)
    page = Page(book, DATA_SHEET, [16] * len(columns))
    page.sheet.sheet_state = "hidden"  # It repeats the tables, in the shape that charts need.
    page.add([page.cell("The figures that the charts are drawn from", "heading")])
    page.add(page.cell(title, "remark") for title in titles)
    page.add(page.cell(name, "header") for name in names)
    count, look = max(map(len, columns)), page.look_id("sentence")
    padded = [(values + [None] * (count - len(values)), lambda _: look) for values in columns]
    book.ready_rows[page.sheet.title] = rows_xml(page.rows + 1, padded, [None] * count)
