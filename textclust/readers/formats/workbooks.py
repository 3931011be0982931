"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import python_calamine as calamine

from textclust.errors import InputError
from textclust.readers.files import check_size, damaged, ending
from textclust.readers.grid import Grid, cells_of, check_width, text_column

MOST_CELLS = 100_000_000
Span = tuple[tuple[int, int], tuple[int, int]]
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read(path: Path, rows: int | None) -> list[Grid]:
    check_size(path)
    open_document = ending(path) == ".ods"
    grids = []
    with damaged(path, calamine.CalamineError), _open(path) as workbook:
        spans = _open_document_spans(path) if open_document else {}
        may_merge = not open_document and _may_merge(path)
        for about in workbook.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            if about.visible != calamine.SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=may_merge)
            merged = sheet.merged_cell_ranges if may_merge else spans.get(about.name, [])
            if sheet.end is not None:
                values = _values(sheet, sheet.end, merged, path.name, rows)
                columns = [_column(column) for column in values.T]
                grids.append(Grid(path.name, cells_of(columns), about.name, path))
    return grids


def _column(cells: np.ndarray) -> pd.Categorical:
    try:
        return text_column(cells)
    except TypeError:  # It holds a formula error, which cannot be hashed.
        spelled = [c.value if isinstance(c, calamine.CellError) else c for c in cells]
        return text_column(np.array(spelled, dtype=object))


def _open(path: Path) -> calamine.CalamineWorkbook:
    try:
        # From the content, not the name: survey tools call xlsx files .xls and the reverse.
        with path.open("rb") as file:
            return calamine.CalamineWorkbook.from_filelike(file)
    except calamine.PasswordError as error:
        raise InputError(f"{path.name} has a password. Save a copy without one.") from error


def _may_merge(path: Path) -> bool:
    """Loading merged cells parses a sheet again, which takes longer than looking for any."""
    if not zipfile.is_zipfile(path):
        return True
    with damaged(path, zipfile.BadZipFile, zlib.error), zipfile.ZipFile(path) as archive:
        return any(b"mergeCell" in archive.read(name) for name in archive.namelist())


def _values(
    sheet: calamine.CalamineSheet,
    end: tuple[int, int],
    merged: list[Span],
    file: str,
    rows: int | None,
) -> np.ndarray:
    check_width(end[1] + 1, file)
    if (end[0] + 1) * (end[1] + 1) > MOST_CELLS:
        raise InputError(f"{file} spans more than the limit of {MOST_CELLS:,} cells.")
    values = np.array(sheet.to_python(False, rows, preserve_errors=True), dtype=object)
    # A cell merged down its rows holds for each. One merged across is a title or a band.
    for (top, left), (bottom, _) in merged:
        if top < len(values) and left < values.shape[1]:
            values[top : bottom + 1, left] = values[top, left]
    return values


def _open_document_spans(path: Path) -> dict[str, list[Span]]:
    """The merged cells of each sheet, which calamine reports for Excel files only."""
    from lxml import etree

    spans: dict[str, list[Span]] = defaultdict(list)
    with damaged(path, zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml")
    if b"number-rows-spanned" not in content:
        return spans
    for table in etree.fromstring(content).iter(f"{_TABLE}table"):
        top = 0
        for row in table.iter(f"{_TABLE}table-row"):
            left = 0
            for cell in row:
                if height := cell.get(f"{_TABLE}number-rows-spanned"):
                    span = ((top, left), (top + int(height) - 1, left))
                    spans[table.get(f"{_TABLE}name")].append(span)
                left += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            top += int(row.get(f"{_TABLE}number-rows-repeated", 1))
    return spans
