"""When events happened. The engine sets minutes and seconds aside, and only distinct hours come
here, so a log of any length has a few thousand texts to read."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from textclust.errors import InputError
from textclust.readers import dates
from textclust.readers.sheet import Sheet

DAY = 86_400
_DAY_NUMBER = r"-?\d{1,4}(\.\d+)?"
_EPOCH = date(1970, 1, 1)
_NO_DATES = "0001-01-01 1899-12-30 1899-12-31 1900-01-01 1969-12-31 1970-01-01 9999-12-31"
"""What databases and spreadsheets write for a missing time."""


@dataclass(frozen=True)
class Calendar:
    """What the numbers of a log's days stand for: days since 1970, or the log's own numbers."""

    is_numbered: bool = False
    start: date | None = None
    """Where dates have no year: the first day of the twelve months that they are put in."""
    order: str | None = None

    def label(self, day: float) -> str:
        if self.is_numbered:
            return f"day {int(day)}"
        found = _EPOCH + timedelta(int(day))
        return f"{found.day} {found:%b}" + ("" if self.start else f" {found.year}")

    def day_of(self, text: str) -> int:
        """Return the number of the day that `--until` names."""
        try:
            if not self.is_numbered:
                return self.number(dates.day_of(text, self.order, yearless=bool(self.start)))
            if number := re.fullmatch(r"(?:day )?(-?\d{1,4})", text.strip()):
                return int(number[1])
            raise ValueError("is not a day number, as the log's times are")
        except ValueError as error:
            example = "14" if self.is_numbered else "2025-02-16"
            message = f"--until '{text}' {error}. Give a day such as {example}."
            raise InputError(message, option="until") from error

    def number(self, day: date) -> int:
        if self.start:
            year = self.start.year + ((day.month, day.day) < (self.start.month, self.start.day))
            day = date(year, day.month, 1) + timedelta(day.day - 1)
        return (day - _EPOCH).days


def read_hours(hours: pd.DataFrame, sheets: Sequence[Sheet]) -> tuple[pd.DataFrame, Calendar]:
    """For each `source` and `hour` text: its `start` in seconds and the number of its `day`.

    Both are missing for a text that is no time.
    """
    texts = hours["hour"].str.strip()
    day_texts, clock = dates.split_times(texts)
    offset = clock - dates.split_times(texts, utc=True)[1]
    order = dates.order_shown(day_texts.unique())
    by_source = day_texts.groupby(hours["source"])
    is_number = texts.str.fullmatch(_DAY_NUMBER)
    is_numbered = is_number.groupby(hours["source"]).transform("mean") > 0.5
    days = texts.where(is_number & is_numbered).astype(float)
    yearless = pd.Series(False, hours.index)
    for source, written in by_source:
        sheet = sheets[source]
        if is_numbered[written.index].any():
            sheet.log.note(sheet.title, "The times are day numbers.")
            continue
        numbers, without_year = _days(sorted(set(written)), order, sheet)
        days.update(written.map(numbers))
        yearless.update(written.isin(without_year))
    start = None
    if yearless.any():
        found = {day: _EPOCH + timedelta(day) for day in days[yearless].unique()}
        start = _start_of_year(sorted(found.values()))
        days[yearless] = days[yearless].map(found).map(Calendar(start=start).number)
    shown = (DAY * days + clock.where(clock <= DAY)).round()
    shown.update(3600 * texts[texts.str.fullmatch(r"@\d{1,9}")].str[1:].astype(float))
    hours = hours.assign(start=(shown - offset).astype("Int64"), day=(shown // DAY).astype("Int64"))
    order = sheets[0].date_order or order or sheets[0].plan.settings.get("dates")
    return hours, Calendar(bool(is_numbered.any()), start, order)


def _days(texts: list[str], order: str | None, sheet: Sheet) -> tuple[pd.Series, set[str]]:
    """Return the number of each day that can be read, and the texts that have no year."""
    if sheet.date_order and (shown := dates.order_shown(texts)) not in (None, sheet.date_order):
        message = f"has dates that can only be {shown}, but --dates says {sheet.date_order}."
        raise InputError(f"{sheet.title} {message}", option="dates")
    day_of = sheet.day_parser(sheet.column("day") or sheet.column("time") or "", texts, order)
    found, dated = {}, set()
    for text in texts:
        with suppress(ValueError):  # Its rows are counted among those left out.
            try:
                found[text] = (day_of(text, True) - _EPOCH).days
            except dates.OpenOrderError as error:
                sheet.log.fault(f"{sheet.title}: the date '{text}' {error}.", "dates")
                break
            day_of(text, False)
            dated.add(text)
    sheet.log.raise_faults()
    if yearless := found.keys() - dated:
        note = "The dates have no year, so the log is taken to start after its longest pause."
        sheet.log.note(sheet.title, note)
    days = pd.Series(found, dtype=float)
    # Stand-ins are real if the log goes on from there, as when it was shifted to start at 0.
    stand_in = days.isin(np.array(_NO_DATES.split(), "datetime64[D]").astype(int))
    is_real = days.between(days[~stand_in].min() - 365, days[~stand_in].max())
    return days[~stand_in | is_real], yearless


def _start_of_year(days: list[date]) -> date:
    """Find the middle of the longest pause, since a course may run from autumn into spring.

    The twelve months from there have a 29 February only if the log has.
    """
    numbers = [day.toordinal() for day in days]
    pauses = np.diff(numbers, prepend=numbers[-1] - 366)
    middle = days[pauses.argmax()] - timedelta(int(pauses.max()) // 2)
    is_leap = date(dates.YEARLESS, 2, 29) in days
    year = dates.YEARLESS - (middle.month > 2) if is_leap else dates.YEARLESS + 1
    return date(year, middle.month, 1) + timedelta(middle.day - 1)
