"""What must be known of a sheet before calamine loads it, or what calamine does not report.

calamine sets aside memory for the whole rectangle around a sheet's values, so one stray cell far
from the table takes gigabytes. The places of the values are therefore looked up in the XML first.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from textclust.readers.files import damaged
from textclust.readers.grid import letters

MOST_CELLS = 100_000_000
FEW_CELLS = 2_000_000
"""A rectangle of this size is read however empty it is."""
SPARSEST = 4
"""A larger one may be this many times the size of its rows and columns that hold any value."""
Span = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of two corners, counted from 0."""
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')


@dataclass(frozen=True)
class Outline:
    """What a sheet's XML shows."""

    merged: list[Span] | None = None
    """None where calamine must look for merged cells, which parses the sheet again."""
    fault: str = ""
    """Why the sheet cannot be loaded."""


def outlines(path: Path) -> dict[str, Outline]:
    """Return the outline of each sheet by name, or of none if the workbook is not XML."""
    if not zipfile.is_zipfile(path):
        return {}
    errors = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, etree.XMLSyntaxError)
    with damaged(path, *errors), zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return dict(_open_document_outlines(archive.read("content.xml")))
        if "xl/workbook.xml" in archive.namelist():
            return {name: _excel_outline(xml) for name, xml in _excel_sheets(archive)}
    return {}


def _fault(last_in_row: dict[int, int], rows: int, columns: int) -> str:
    """Judge a sheet by the last value in its rows, and by how many rows and columns hold any."""
    if not last_in_row:
        return ""
    bottom, right = max(last_in_row), max(last_in_row.values())
    cells = (bottom + 1) * (right + 1)
    if cells <= max(FEW_CELLS, SPARSEST * rows * columns):
        return f"spans more than the limit of {MOST_CELLS:,} cells." * (cells > MOST_CELLS)
    row = (
        bottom if bottom / rows > right / columns else max(last_in_row, key=last_in_row.__getitem__)
    )
    return (
        f"has a value in cell {letters(last_in_row[row])}{row + 1}, far from the rest. Delete it,"
        " and any others outside the table."
    )


def _excel_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    links = etree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    members = {name.casefold(): name for name in archive.namelist()}
    for sheet in etree.fromstring(archive.read("xl/workbook.xml")).iter("{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        part = "xl/" + targets.get(link, "").lstrip("/").removeprefix("xl/")
        if member := members.get(part.casefold()):
            yield sheet.get("name"), archive.read(member)


def _excel_outline(xml: bytes) -> Outline:
    # Merged cells are listed after the rows.
    merged: list[Span] | None = None if b"mergeCell" in xml[xml.rfind(b"sheetData") :] else []
    stated, last = _DIMENSION.search(xml, 0, 4096), _FILLED.findall(xml[-65536:])
    if stated and last and int(last[-1][1]) <= int(stated[2]):
        cells = int(stated[2]) * (_column_number(stated[1]) + 1)
        if cells <= min(max(FEW_CELLS, SPARSEST * xml.count(b"</c>")), MOST_CELLS):
            return Outline(merged)
    # The stated size is missing, or counts cells that are only formatted.
    last_in_row, columns = {}, set()
    for cell in _FILLED.finditer(xml):
        last_in_row[cell[2]] = cell[1]
        columns.add(cell[1])
    numbers = {column: _column_number(column) for column in columns}
    places = {int(row) - 1: numbers[column] for row, column in last_in_row.items()}
    return Outline(merged, _fault(places, len(places), len(columns)))


def _column_number(name: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) - 1


def _open_document_outlines(content: bytes) -> Iterator[tuple[str, Outline]]:
    """Yield each sheet's name and outline. calamine reports no merged cells for this format."""
    for table in etree.fromstring(content).iter(f"{_TABLE}table"):
        merged, last_in_row, rows, top = [], {}, 0, 0
        columns: set[int] = set()
        for row in table.iter(f"{_TABLE}table-row"):
            height, left = int(row.get(f"{_TABLE}number-rows-repeated", 1)), 0
            for cell in row:
                width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if spanned := cell.get(f"{_TABLE}number-rows-spanned"):
                    merged.append(((top, left), (top + int(spanned) - 1, left)))
                if len(cell):
                    last_in_row[top + height - 1] = left + width - 1
                    columns.update(range(left, left + width))
                left += width
            top += height
            rows += height * (top - 1 in last_in_row)
        yield table.get(f"{_TABLE}name"), Outline(merged, _fault(last_in_row, rows, len(columns)))
