"""`report.xlsx`: a summary page, a list of contents, native charts, and a sheet for each table."""

from textclust.report import contents
from textclust.report.excel import pages
from textclust.report.excel.book import Book
from textclust.report.excel.charts import ChartData
from textclust.report.excel.listing import Contents
from textclust.report.excel.tables import add_table
from textclust.result import Reader, Result, Table
from textclust.wording import counted, listed

PARTS: dict[Reader, tuple[str, str]] = {
    "acts": ("The findings", "Charts"),
    "checks": ("For checking the method", "Charts of the method"),
}
"""For each reader, the heading in the contents and the title of the sheet of charts."""


def workbook_of(result: Result) -> bytes:
    """Return a result's workbook."""
    book, data = Book(), ChartData()
    pages.add_summary(book, result, data)
    if result.brief:
        for table in contents.other_tables(result):
            add_table(book, table)
    else:
        _add_the_rest(book, result, data)
    data.add_sheet(book)
    return book.content()


def _add_the_rest(book: Book, result: Result, data: ChartData) -> None:
    listing, tables = Contents(book), contents.other_tables(result)
    for reader, (heading, charts_title) in PARTS.items():
        listing.heading(heading)
        for table in (table for table in tables if table.reader == reader):
            with listing.entry(counted(len(table.value), "row"), table.note):
                add_table(book, table)
        charts = [c for c in contents.shown_charts(result) if c.reader == reader and not c.front]
        if charts:
            with listing.entry(counted(len(charts), "chart"), listed((c.title for c in charts), 3)):
                pages.add_charts(book, charts_title, charts, data)
    if sections := contents.about(result):
        with listing.entry("", listed(sections)):
            pages.add_about(book, sections)


def workbook_with(table: Table) -> bytes:
    """Return a workbook of one table."""
    book = Book()
    add_table(book, table)
    return book.content()
