"""The cells under the codes: ticks per interval, or percentages per session."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from textclust.codes import folded
from textclust.readers import observations
from textclust.readers.copus.codes import PROTOCOL, meanings
from textclust.readers.copus.layouts import CodeSheet
from textclust.readers.numbers import is_number, number_of
from textclust.readers.sheet import Sheet
from textclust.wording import counted

TOTAL = re.compile(r"total|sum|percent|%|average|mean|count", re.I)
_NOT_A_CODE = re.compile(r"note|comment|engag|$", re.I)


def timed_rows(sheet: Sheet, time: str) -> pd.Series:
    """The rows that have a time, unlike the totals around them."""
    return sheet.convert(time, lambda t: bool(re.search(r"\d", t)) and not TOTAL.search(t))


def holds_ticks(found: CodeSheet, time: str | None) -> bool:
    """Whether nearly all that is filled in is a tick. The rest are then slips of the finger."""
    cells = found.sheet.cells[list(found.codes.values())]
    if time and (timed := timed_rows(found.sheet, time)).any():
        cells = cells[timed]
    ticks = others = 0
    for text, count in Counter(cells.to_numpy(object).ravel().tolist()).items():
        number = number_of(text) if is_number(text) else observations.is_tick(text)
        ticks, others = ticks + count * (number == 1), others + count * (number not in (0, 1))
    return others <= (0.2 if time else 0.02) * ticks and bool(ticks or time)


def ticks(found: CodeSheet) -> pd.DataFrame:
    sheet = found.sheet
    cells = sheet.cells[list(found.codes.values())].to_numpy(object)
    codes, texts = pd.factorize(cells.ravel())
    try:
        marks = np.array([observations.marks(text) for text in texts])[codes].reshape(cells.shape)
    except ValueError:  # Column by column is slower, but names each cell that is at fault.
        marks = np.column_stack(
            [sheet.convert(c, observations.marks) for c in found.codes.values()]
        )
    table = pd.DataFrame(marks, sheet.cells.index, list(found.codes), dtype=float)
    slips = ~table.isin([0, 1]) & table.notna()
    _note_cells(found, slips, "held another number than 0 or 1, and counted as a tick")
    return (table > 0).astype(float)


def events(sheet: Sheet, column: str, own: Mapping[str, str]) -> pd.DataFrame:
    """A row of ticks for each event. A code that never comes up was not seen."""

    def code_of(text: str) -> str:
        codes = meanings(own.get(folded(text), text))
        if len(codes) != 1 and not _NOT_A_CODE.match(text):
            raise ValueError("is not one COPUS code: say which it is with --codes")
        return codes[0] if codes else ""

    sheet.leave_out(sheet.convert(column, code_of, "codes") == "", "a note, not a code")
    named = sheet.convert(column, code_of, "codes")
    names = dict.fromkeys([*(code.name for code in PROTOCOL), *named.dropna().unique()])
    return pd.DataFrame({name: named == name for name in names}, dtype=float)


def percentages(found: CodeSheet) -> pd.DataFrame:
    """From 0 to 100, although the sheet may hold shares of one, or counts of intervals."""
    sheet = found.sheet
    table = pd.DataFrame({code: sheet.numbers(c) for code, c in found.codes.items()})
    sheet.leave_out(table.isna().all(axis=1), "no code filled in")
    table = table.loc[sheet.cells.index]
    blank = (sheet.cells[list(found.codes.values())] == "").to_numpy()
    if blank.any() and not (table == 0).any(axis=None):
        sheet.log.note(sheet.title, "No code is ever 0, so empty cells were read as 0.")
        table = table.mask(blank, 0)
    table = _in_percent(sheet, table)
    for code, wrong in ((table < 0) | (table > 150)).items():
        if wrong.any():
            cell = sheet.cells.at[wrong.idxmax(), found.codes[code]]
            place = sheet.place(wrong.idxmax(), found.codes[code])
            sheet.log.fault(f"{place}: '{cell}' is not a percentage of the session.", "files")
    _note_cells(found, table > 100, "held more than 100%, and counted as 100%")
    return table.clip(upper=100)


def _in_percent(sheet: Sheet, table: pd.DataFrame) -> pd.DataFrame:
    highest, whole = table.max(axis=None), (table.fillna(0) % 1 == 0).all(axis=None)
    signed = any(
        text.endswith("%") for column in sheet.cells for text in sheet.distinct(column)[:9]
    )
    if highest <= 1.5 and not signed:
        sheet.log.note(sheet.title, "The codes are shares of one, and were read as percentages.")
        return (100 * table).round(9)
    if whole and (column := sheet.match(observations.INTERVALS)):
        intervals = sheet.numbers(column)
        fits = table.max(axis=1).le(intervals) & intervals.gt(0)
        if 2 * fits.sum() > intervals.notna().sum():
            sheet.use(column, "number of intervals")
            if not fits.all():
                sheet.log.fault(
                    f"{sheet.place(fits.idxmin(), column)}: the number of intervals is missing, or"
                    " less than a code's count in that row.",
                    "files",
                )
            return 100 * table.div(intervals.where(fits), axis=0)
    # A session in which no code reaches 1% cannot be, so that row holds shares of one.
    in_shares = table.max(axis=1).between(0, 1, inclusive="right") & (table % 1 > 0).any(axis=1)
    if in_shares.any() and table.shape[1] >= 8 and not signed:
        rows = counted(int(in_shares.sum()), "row")
        sheet.log.note(sheet.title, f"Shares of one in {rows} were read as percentages.")
        return table.mask(in_shares, (100 * table).round(9), axis=0)
    # With this many codes, some code fills half of some session.
    if whole and highest < 50 and table.shape[1] >= 8 and not signed:
        sheet.log.fault(
            f"{sheet.title}: no code is above {highest:.0f}, so these look like counts and not "
            "percentages. Add a column 'Intervals' with the length of each session.",
            "files",
        )
    return table


def _note_cells(found: CodeSheet, mask: pd.DataFrame, what: str) -> None:
    rows, columns = np.nonzero(mask.to_numpy())
    if len(rows):
        first = found.sheet.place(mask.index[rows[0]], found.codes[mask.columns[columns[0]]])
        text = f"{counted(len(rows), 'cell')} {what} (first at {first.rsplit(', ', 1)[1]})."
        found.sheet.log.note(found.sheet.title, text)
