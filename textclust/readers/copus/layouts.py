"""Finding the codes on a sheet, whether they run across, run down, or fill a column of events."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from textclust.codes import folded
from textclust.errors import InputError
from textclust.readers import observations
from textclust.readers.copus.codes import meanings, resolved, side_in
from textclust.readers.grid import MOST_COLUMNS, Grid, cells_of, text_column
from textclust.readers.numbers import is_number
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader

FEWEST_CODES = 3
EVENT = ("event", "code", "copus code")
_DETAIL = re.compile(r"(date|class|course|instructor|observer(?: name)?) ?[:：] ?(.*)", re.I)


class _Turned(Grid):
    """A sheet with rows and columns swapped, whose cells keep their addresses."""

    def place(self, row: int, column: int) -> str:
        return super().place(column + 1, row - 1)


@dataclass(frozen=True)
class CodeSheet:
    sheet: Sheet
    codes: dict[str, str] = field(default_factory=dict)
    """The column of each code."""
    event: str | None = None
    """In a GORP export, the column that names a code in each row."""
    details: dict[str, str] = field(default_factory=dict)
    """What is written above the table, such as `Instructor: ...`."""

    @property
    def turned(self) -> bool:
        return isinstance(self.sheet.grid, _Turned)


def code_sheet(grid: Grid, reader: TableReader, own: Mapping[str, str]) -> CodeSheet | None:
    """None if the sheet has no codes, or nothing below them. `own` is by folded header."""
    rows = observations.top_rows(grid)
    for number, cells in rows.items():
        events = (at for at, cell in enumerate(cells) if folded(cell) in map(folded, EVENT))
        if (at := next(events, None)) is not None and _is_event_column(grid, number, at):
            sheet = reader.sheet_of(observations.with_header(grid, [number], cells), "files")
            return CodeSheet(sheet, event=sheet.find(EVENT, role="code")) if sheet else None
    across = max((_count(cells, own) for cells in rows.values()), default=0)
    left = grid.cells.iloc[:, :6].items() if len(grid.cells) <= MOST_COLUMNS else ()
    down = max((_count(cells, own) for _, cells in left), default=0)
    if max(across, down) < FEWEST_CODES:
        return None
    details = _details(rows)
    if down > across:
        columns = [text_column(row) for row in grid.cells.to_numpy(dtype=object)]
        grid = _Turned(grid.file, cells_of(columns), grid.name, grid.path)
        rows = observations.top_rows(grid)
    return _across(grid, max(rows, key=lambda row: _count(rows[row], own)), reader, own, details)


def _count(cells: Iterable[str], own: Mapping[str, str]) -> int:
    return len({meanings(own.get(folded(cell), cell)) for cell in set(cells)} - {()})


def _is_event_column(grid: Grid, header: int, column: int) -> bool:
    """Codes come again and again in it, or beside a time, unlike those of a transposed sheet."""
    timed = {*map(folded, grid.cells.loc[header])} & {*map(folded, observations.TIME)}
    return bool(timed) and any(map(meanings, grid.cells.loc[header + 1 :, column].unique()[:200]))


def _across(
    grid: Grid, header: int, reader: TableReader, own: Mapping[str, str], details: dict[str, str]
) -> CodeSheet | None:
    cells = grid.cells.loc[header].tolist()
    above = grid.cells.loc[header - 1].tolist() if header > 1 else [""] * len(cells)
    banded = len({side_in(cell) for cell in above} - {None}) > 1
    bands = observations.spread_right(above) if banded else [""] * len(cells)
    found = resolved(cells, bands, own)
    below = grid.cells.loc[header + 1 :, [bool(codes) for codes in found]].head(MOST_COLUMNS)
    if not any(is_number(t) or observations.is_tick(t) for t in set(below.to_numpy(object).flat)):
        return None  # A key to the codes, or a form that was not filled in.
    names = [cell or (top if banded else "") for cell, top in zip(cells, above, strict=True)]
    rows = [header - 1, header] if banded else [header]
    sheet = reader.sheet_of(observations.with_header(grid, rows, names), "files")
    if sheet is None:
        return None
    codes: dict[str, str] = {}
    for column, at in sheet.positions.items():
        place = f"{grid.place(header, at)}: '{cells[at]}'"
        if len(found[at]) > 1 or (found[at] and found[at][0] in codes):
            sheet.recognised("COPUS codes")
            cause = f"could be {' or '.join(found[at])}" if found[at][1:] else "repeats a code"
            raise InputError(
                f"{place} {cause}. Rename it, or say which it is with --codes.", option="codes"
            )
        if found[at]:
            codes[found[at][0]] = column
            sheet.use(column, "code")
    return CodeSheet(sheet, codes, details=details)


def _details(rows: Mapping[int, list[str]]) -> dict[str, str]:
    found = {}
    for cells in list(rows.values())[:8]:
        filled = [cell for cell in cells if cell]
        for cell, following in zip(filled, [*filled[1:], ""], strict=True):
            if detail := _DETAIL.fullmatch(cell):
                value = detail[2].strip("_ ") or ("" if ":" in following else following)
                found[detail[1].split()[0].capitalize()] = value
    return {label: value for label, value in found.items() if value}
