"""The sheet that lists the others, with a link to each."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from openpyxl.worksheet.hyperlink import Hyperlink

from textclust.report.excel.book import Book
from textclust.report.excel.cells import LINE_POINTS, Page, lines_needed, reference_to

WIDTHS = (34, 14, 72)


class Contents:
    """It takes its place in the workbook first, and is filled in as the sheets are added."""

    def __init__(self, book: Book) -> None:
        self.book, self.page = book, Page(book, "Contents", WIDTHS)
        self.page.paragraph("Contents", "title")

    def heading(self, text: str) -> None:
        self.page.paragraph(text, "heading")

    @contextmanager
    def entry(self, size: str, note: str) -> Iterator[None]:
        """Lists the sheets that are added within, each with the first sentence of the note."""
        page, before = self.page, len(self.book.sheetnames)
        yield
        sentence = re.split(r"(?<=\.) (?=[A-Z])", note)[0]
        for name in self.book.sheetnames[before:]:
            link = page.cell(name, "link")
            link.hyperlink = Hyperlink("", location=f"{reference_to(name)}!A1")
            link.hyperlink.ref = f"A{page.rows + 1}"
            points = lines_needed(sentence, 1.17 * WIDTHS[-1]) * LINE_POINTS + 3
            page.add([link, page.cell(size, "cell text"), page.cell(sentence, "cell text")], points)
