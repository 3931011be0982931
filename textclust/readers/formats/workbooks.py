"""Excel and OpenDocument workbooks."""

from pathlib import Path

import numpy as np
import pandas as pd
import python_calamine as calamine

from textclust.errors import InputError
from textclust.readers.files import check_size, damaged
from textclust.readers.formats.workbook_xml import Outline, Span, outlines
from textclust.readers.grid import Grid, cells_of, check_width, text_column


def read(path: Path, rows: int | None) -> list[Grid]:
    """Return a grid for each visible sheet that holds anything."""
    check_size(path)
    grids = []
    with damaged(path, calamine.CalamineError), _open(path) as workbook:
        known = outlines(path)
        for about in workbook.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            if about.visible != calamine.SheetVisibleEnum.Visible:
                continue
            outline = known.get(about.name, Outline())
            if outline.fault:
                raise InputError(f"{path.name}, sheet '{about.name}' {outline.fault}")
            may_merge = outline.merged is None
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=may_merge)
            if sheet.end is not None:
                check_width(sheet.end[1] + 1, path.name)
                merged = sheet.merged_cell_ranges if may_merge else outline.merged
                columns = [_column(column) for column in _values(sheet, merged or [], rows).T]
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


def _values(sheet: calamine.CalamineSheet, merged: list[Span], rows: int | None) -> np.ndarray:
    values = np.array(sheet.to_python(False, rows, preserve_errors=True), dtype=object)
    # A cell merged down its rows holds for each. One merged across is a title or a band.
    for (top, left), (bottom, _) in merged:
        if top < len(values) and left < values.shape[1]:
            values[top : bottom + 1, left] = values[top, left]
    return values
