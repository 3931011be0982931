"""Every cell of a report's workbooks is written here, so that users' text stays text."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from xlsxwriter.format import Format

from textclust.report import style
from textclust.report.excel.book import Book

LONGEST_TEXT, LONGEST_SHEET_NAME = 32767, 31
"""In UTF-16 units, as Excel counts: an emoji is two."""
LINE_POINTS = 13.5
HIGHEST_ROW = 409
LETTER_PIXELS = 7
A4 = 9
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# XlsxWriter takes <r>...</r> for its own markup, and Excel reads _x0041_ as the letter A. Neither
# happens to a text that is written as several runs, parted at these places.
_INSIDE_MARKUP = re.compile(r"(?<=^<)(?=r>)|(?<=_)(?=x[0-9A-Fa-f]{4}_)")


@dataclass(frozen=True)
class RichText:
    """Runs of text for one cell, each with its own font."""

    runs: Sequence[tuple[Format, str]]


def legible(text: str) -> str:
    """Replace the characters that XML cannot hold with spaces."""
    return _NOT_XML.sub(" ", text)


def cell_text(value: Any) -> str:
    """Return a value as text that a cell can hold."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = legible(str(value)).replace("\r\n", "\n").replace("\r", "\n")
    if 2 * len(text) > LONGEST_TEXT and _cut(text, LONGEST_TEXT) != text:
        return f"{_cut(text, LONGEST_TEXT - 50)} [cut: result.json has the whole text]"
    return text


def _cut(text: str, units: int) -> str:
    return text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")


def lines_needed(text: str, letters: float) -> float:
    """Estimate the lines that a text takes in a cell that is so many letters wide.

    A Chinese character takes more than two Latin letters, and its line is higher than theirs.
    """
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
    """A sheet that is written from top to bottom. `rows` and `points` say how far it has got."""

    def __init__(self, book: Book, title: str, widths: Sequence[float]) -> None:
        self.book, self.widths = book, widths
        self.sheet = book.workbook.add_worksheet(_sheet_name(title, book.sheet_names))
        self.sheet.hide_gridlines(2)
        self.sheet.set_paper(A4)
        self.sheet.fit_to_pages(1, 0)
        self.sheet.set_margins(left=0.5, right=0.5, top=0.6, bottom=0.7)
        self.sheet.set_footer("&C&9&A, page &P of &N", {"margin": 0.3})
        for column, width in enumerate(widths):
            self.sheet.set_column_pixels(column, column, round(width * LETTER_PIXELS))
        self.rows = 0
        self.points = 0.0
        self.breaks: list[int] = []

    def write(self, row: int, column: int, value: Any, look: str) -> None:
        """Write one cell. Rows and columns count from 0."""
        form = self.book.looks[look]
        if type(value) is not bool and isinstance(value, int | float):
            self.sheet.write_number(row, column, value, form)
        elif isinstance(value, RichText):
            parts = (part for run in value.runs for part in run)
            self.sheet.write_rich_string(row, column, *parts, form)
        elif value is None or not (text := cell_text(value)):
            self.sheet.write_blank(row, column, None, form)
        elif ("_x" in text or text[0] == "<") and len(runs := _INSIDE_MARKUP.split(text)) > 1:
            self.write(row, column, RichText([(form, run) for run in runs]), look)
        else:
            self.sheet.write_string(row, column, text, form)

    def add(self, cells: Iterable[tuple[Any, str]] = (), points: float | None = None) -> None:
        """Add a row of (value, look)."""
        for column, (value, look) in enumerate(cells):
            self.write(self.rows, column, value, look)
        if points:
            self.sheet.set_row(self.rows, min(points, HIGHEST_ROW))
            self.points += points
        self.rows += 1

    def spread(self, spans: Sequence[tuple[Any, str, int]], least: float = 0) -> None:
        """Add a row of (value, look, columns), each merged over its columns, as high as needed."""
        first, lines = 0, 1.0
        for value, look, columns in spans:
            end = first + columns
            if columns > 1:
                form = self.book.looks[look]
                self.sheet.merge_range(self.rows, first, self.rows, end - 1, None, form)
            self.write(self.rows, first, value, look)
            if isinstance(value, str) and look not in ("title", "heading"):
                scale = {"verdict": 1.05, "remark": 1.32}.get(look, 1.2)
                lines = max(lines, lines_needed(value, scale * sum(self.widths[first:end])))
            first = end
        line, padding = (15.5, 12) if spans[0][1] == "verdict" else (LINE_POINTS, 3)
        self.add(points=max(least, lines * line + padding))

    def paragraph(self, text: str, look: str, columns: int | None = None) -> None:
        least = {"title": 30, "heading": 27}.get(look, 0)
        self.spread([(text, look, columns or len(self.widths))], least)

    def break_page(self) -> None:
        """Start a new printed page."""
        self.breaks.append(self.rows)
        self.sheet.set_h_pagebreaks(self.breaks)
        self.points = 0


def _sheet_name(title: str, taken: list[str]) -> str:
    """Return a name that Excel allows: short, without []:*?/\\, not taken, and not 'History'."""
    stem = re.sub(r"[\[\]:*?/\\]", "-", " ".join(legible(title).split())).strip("' ") or "Sheet"
    used = {"history", *(name.casefold() for name in taken)}
    name, copy = _cut(stem, LONGEST_SHEET_NAME).rstrip("' "), 1
    while name.casefold() in used:
        copy += 1
        name = f"{_cut(stem, LONGEST_SHEET_NAME - 5)} ({copy})"
    return name
