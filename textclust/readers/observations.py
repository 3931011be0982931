"""What observers' sheets have in common: headers under a band, ticks, and times of intervals."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from textclust.options import Sources, each
from textclust.readers import numbers
from textclust.readers.grid import Grid, cells_of
from textclust.readers.log import ImportLog
from textclust.readers.sheet import Sheet

ROWS_SEARCHED = 60
TIME = (
    "interval",
    "time",
    "min",
    "minute",
    "minutes",
    "times",
    "time (min)",
    "time interval",
    "interval number",
    "segment",
    "time end",
    "end time",
    "end",
    "start",
    "start time",
    "timestamp",
    "seconds",
    "时间",
)
INTERVALS = ("intervals", "n intervals", "number of intervals", "total intervals")
OBSERVER = (
    *(
        who + what
        for what in ("", " name", " id", " initials")
        for who in ("observer", "coder", "rater")
    ),
    *("observed by", "coded by", "rated by", "观察者", "编码者"),
)

_TICKS = {*"xy×✓✔☑☒✅√•●*/\\|+v", "yes", "true", "checked", "是"}
_NO_TICKS = {*"n☐□", "no", "false", "否", *numbers.MISSING}
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}")
_RANGE = re.compile(r"\d{1,3} ?[-–] ?\d{1,3}")
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(\d{1,4}(?::\d\d){1,2})(?:\.\d+)? ?([ap]m)?", re.I)


def top_rows(grid: Grid) -> dict[int, list[str]]:
    """The first rows that are not empty, by number."""
    top = grid.cells.head(4 * ROWS_SEARCHED)
    top = top[(top != "").any(axis=1)].head(ROWS_SEARCHED)
    return dict(zip(top.index, top.to_numpy().tolist(), strict=True))


def spread_right(band: Sequence[str]) -> list[str]:
    """A band's cells, each repeated over the blanks that follow it."""
    return pd.Series(band, dtype="str").replace("", None).ffill().fillna("").tolist()


def with_header(grid: Grid, rows: Sequence[int], names: Sequence[str]) -> Grid:
    """The grid under `names`, which stand for the header `rows` there and wherever they repeat."""
    columns = [cells.array for _, cells in grid.cells.items()]
    codes = np.column_stack([column.codes for column in columns]).astype(np.int32)
    body = codes[rows[-1] - 1 :]
    is_header = np.zeros(len(body), dtype=bool)
    for row in rows:
        filled = (grid.cells.loc[row] != "").to_numpy()
        is_header |= (body == codes[row - 1])[:, filled].sum(axis=1) > max(1, 0.7 * filled.sum())
    is_header[0] = True
    for at, (column, name) in enumerate(zip(columns, names, strict=True)):
        kind = column.dtype if name in column.categories else column.add_categories(name).dtype
        named = np.where(is_header, kind.categories.get_loc(name), body[:, at])
        columns[at] = pd.Categorical.from_codes(named, dtype=kind, validate=False)
    dialect = grid.dialect and replace(grid.dialect, fields=grid.dialect.fields[rows[-1] - 1 :][:1])
    cells = cells_of(columns).set_axis(np.r_[1, grid.cells.index[rows[-1] :]])
    return replace(grid, cells=cells, dialect=dialect, headed=True)


def unread(
    files: Sources, grids: Sequence[Grid], read: Sequence[Grid], log: ImportLog
) -> list[Grid]:
    """Logs the sheets that held no observations, and returns those whose file had to have some.

    A folder may hold other files, but a file that the user named is meant to be read.
    """
    titles, with_data = {grid.title for grid in read}, {(grid.file, grid.path) for grid in read}
    named = [source for source in each(files) if isinstance(source, PurePath)]
    others = [grid for grid in grids if grid.title not in titles]
    for grid in others:
        log.note(grid.title, "Not read: it holds no observations.")
    return [
        grid
        for grid in others
        if (grid.file, grid.path) not in with_data and (not read or grid.path in (None, *named))
    ]


def sheet_name(grid: Grid, grids: Sequence[Grid]) -> str:
    """What to call the session or teacher that a whole sheet is about, among these sheets."""

    def parts(one: Grid) -> tuple[str, str, str]:
        folder = one.path.resolve().parent.name if one.path else ""
        return folder, PurePath(one.file).stem, one.name or ""

    folder, file, tab = parts(grid)
    every = [parts(other) for other in grids]
    tabs = sum(other[:2] == (folder, file) for other in every) > 1
    namesakes = any(other[1] == file and other[0] != folder for other in every)
    only_file = all(other[:2] == (folder, file) for other in every)
    return " / ".join([folder] * namesakes + [file] * (not (tabs and only_file)) + [tab] * tabs)


def is_tick(text: str) -> bool:
    return text == "1" or _plain(text) in _TICKS


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip("\ufe0f")


def marks(text: str) -> float:
    """The number in a cell, where a tick is 1 and a blank 0."""
    word = _plain(text)
    if word in _TICKS or word in _NO_TICKS:
        return float(word in _TICKS)
    if word.endswith("%") or not numbers.is_number(word) or numbers.number_of(word) < 0:
        raise ValueError("is neither a tick nor a count: correct it or leave the cell empty")
    return numbers.number_of(word)


def has_dates(sheet: Sheet, column: str) -> bool:
    texts = sheet.distinct(column)
    return bool(texts) and all(map(_DATE.match, texts))


def moments(sheet: Sheet, column: str) -> pd.Series:
    """Numbers that put the rows in order of time. NaN where a cell shows none."""
    if has_dates(sheet, column):
        return (sheet.dates(column) - pd.Timestamp(0)).dt.total_seconds()
    found = sheet.convert(column, moment_of).astype(float)
    is_range = sheet.text(column).str.fullmatch(_RANGE)
    if is_range.any():
        # Excel turns the minutes 2-4 into a date, so such cells follow on from the row above.
        steps = is_range.groupby(is_range.cumsum()).cumcount()
        found = (found.where(is_range).ffill().fillna(-1) + steps / 1000).where(found.notna())
    return found


def moment_of(text: str) -> float:
    """Where `3`, `0-2`, `Interval 3` or `1:30` starts. Only the order has meaning."""
    if clock := _CLOCK.search(text):
        parts = [int(part) for part in clock[2].split(":")]
        if clock[3]:
            parts[0] = parts[0] % 12 + 12 * (clock[3].lower() == "pm")
        return 86400 * int(clock[1] or 0) + float(np.polyval(parts, 60))
    number = re.search(r"\d{1,15}(?:[.,]\d+)?", text)
    return float(number[0].replace(",", ".")) if number else math.nan
