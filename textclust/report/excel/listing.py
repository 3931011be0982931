"""The sheet that lists the others, with a link to each."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from textclust.report.excel.book import Book
from textclust.report.excel.cells import LINE_POINTS, Page, lines_needed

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
        """List the sheets that are added within, each with the first sentence of the note."""
        page, before = self.page, len(self.book.sheet_names)
        yield
        sentence = re.split(r"(?<=\.) (?=[A-Z])", note)[0]
        for name in self.book.sheet_names[before:]:
            row, place = page.rows, "'" + name.replace("'", "''") + "'!A1"
            page.sheet.write_url(row, 0, f"internal:{place}", string=name)
            points = lines_needed(sentence, 1.17 * WIDTHS[-1]) * LINE_POINTS + 3
            page.add([(name, "link"), (size, "cell text"), (sentence, "cell text")], points)
