"""The cells under the codes, from 0 to 100: ticks per interval, or percentages per session."""

import numpy as np
import pandas as pd

from textclust.readers import observations
from textclust.readers.copus.codes import PROTOCOL
from textclust.readers.sheet import Sheet
from textclust.wording import counted


def ticks(sheet: Sheet) -> pd.DataFrame:
    if time := sheet.column("time"):
        _leave_out_totals(sheet, time)
    columns = sheet.plan.having("code")
    cells = sheet.cells[columns].to_numpy(object)
    codes, texts = pd.factorize(cells.ravel())
    try:
        marks = np.array([observations.marks(text) for text in texts])[codes].reshape(cells.shape)
    except ValueError:  # Column by column is slower, but names each cell that is at fault.
        marks = np.column_stack([sheet.convert(column, observations.marks) for column in columns])
    table = pd.DataFrame(marks, sheet.cells.index, columns, dtype=float)
    slips = ~table.isin([0, 1]) & table.notna()
    _note_cells(sheet, slips, "held another number than 0 or 1, and counted as a tick")
    return 100.0 * (table > 0).rename(columns=sheet.plan.detail)


def _leave_out_totals(sheet: Sheet, time: str) -> None:
    untimed = ~sheet.convert(time, observations.is_timed).astype(bool)
    # On a transposed sheet, what follows the last interval is its own arithmetic.
    last = untimed[::-1].idxmin() if "codes run" in sheet.plan.settings else None
    for row, cells in sheet.cells[untimed].loc[:last].iterrows():
        filled = set(cells[sheet.plan.having("code")]) - {"", "0"}
        is_total = observations.TOTAL.search(cells[time])
        if filled and all(map(observations.is_tick, filled)) and not is_total:
            sheet.log.fault(f"{sheet.place(row, time)}: this interval has no time.", "time")
    sheet.leave_out(untimed, "not an interval")


def events(sheet: Sheet) -> pd.DataFrame:
    """A row of ticks for each event. A code that never comes up was not seen."""
    named = sheet.joined("event").map(sheet.plan.questions).astype("str").str.removeprefix("code:")
    sheet.leave_out(named.isna(), "a note, not a code")
    names = dict.fromkeys([*(code.name for code in PROTOCOL), *named.dropna().unique()])
    return 100.0 * pd.DataFrame({name: named.dropna() == name for name in names})


def percentages(sheet: Sheet) -> pd.DataFrame:
    """The sheet may also hold shares of one, or counts of intervals."""
    table = pd.DataFrame({column: sheet.numbers(column) for column in sheet.plan.having("code")})
    sheet.leave_out(table.isna().all(axis=1), "no code filled in")
    table = table.loc[sheet.cells.index]
    blank = sheet.cells[table.columns] == ""
    if blank.any(axis=None) and not (table == 0).any(axis=None):
        sheet.log.note(sheet.title, "No code is ever 0, so empty cells were read as 0.")
        table = table.mask(blank, 0)
    table = _in_percent(sheet, table)
    for column, wrong in ((table < 0) | (table > 150)).items():
        sheet.refuse(column, wrong, "is not a percentage of the session")
    _note_cells(sheet, table > 100, "held more than 100%, and counted as 100%")
    return table.clip(upper=100).rename(columns=sheet.plan.detail)


def _in_percent(sheet: Sheet, table: pd.DataFrame) -> pd.DataFrame:
    most = table.max(axis=1)
    if column := sheet.column("intervals"):
        intervals = sheet.numbers(column).where(lambda number: (number > 0) & (number >= most))
        sheet.refuse(column, intervals.isna(), "is too few intervals for that row's counts")
        return 100 * table.div(intervals, axis=0)
    if any(text.endswith("%") for column in table for text in sheet.distinct(column)[:9]):
        return table
    # A session in which none of many codes reaches 1% cannot be, so that row holds shares of one.
    is_small = (most <= 1) & (table % 1 > 0).any(axis=1) & (table.shape[1] >= 8)
    in_shares = is_small | (most.max() <= 1.5)
    if in_shares.any():
        rows = counted(int(in_shares.sum()), "row")
        sheet.log.note(sheet.title, f"Shares of one in {rows} were read as percentages.")
    return table.mask(in_shares, (100 * table).round(9), axis=0)


def _note_cells(sheet: Sheet, mask: pd.DataFrame, what: str) -> None:
    rows, columns = np.nonzero(mask.to_numpy())
    if len(rows):
        first = sheet.place(mask.index[rows[0]], mask.columns[columns[0]])
        text = f"{counted(len(rows), 'cell')} {what} (first at {first.rsplit(', ', 1)[1]})."
        sheet.log.note(sheet.title, text)
