"""When events happened. The engine sets minutes and seconds aside, and only distinct hours come
here, so a log of any length has a few thousand texts to read."""

import re
from collections.abc import Sequence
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
_NO_DATES = (
    "0001-01-01",
    "1899-12-30",
    "1899-12-31",
    "1900-01-01",
    "1969-12-31",
    "1970-01-01",
    "9999-12-31",
)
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
    days = pd.Series(np.nan, hours.index)
    overall = dates.order_shown(day_texts.unique())
    is_numbered, start = False, None
    for source, its in day_texts.groupby(hours["source"]):
        numbered = its.str.fullmatch(_DAY_NUMBER) & (its == texts[its.index])
        if 2 * numbered.sum() > len(its):
            sheets[source].log.note(sheets[source].title, "The times are day numbers.")
            days.update(its[numbered].astype(float))
            is_numbered = True
        else:
            days.update(its.map(_days(sorted(set(its)), overall, sheets[source])))
    yearless = (
        day_texts.map({text: _lacks_year(text) for text in day_texts.unique()}) & days.notna()
    )
    if yearless.any():
        found = {day: _EPOCH + timedelta(day) for day in days[yearless].unique()}
        start = _start_of_year(sorted(found.values()))
        days[yearless] = days[yearless].map(found).map(Calendar(start=start).number)
        for source in sorted(set(hours["source"][yearless])):
            note = "The dates have no year, so the log is taken to start after its longest pause."
            sheets[source].log.note(sheets[source].title, note)
    shown = (DAY * days + clock.where(clock <= DAY)).round()
    shown.update(3600 * texts[texts.str.fullmatch(r"@\d{1,9}")].str[1:].astype(float))
    hours = hours.assign(start=(shown - offset).astype("Int64"), day=(shown // DAY).astype("Int64"))
    order = sheets[0].date_order or overall or sheets[0].plan.settings.get("dates")
    return hours, Calendar(is_numbered, start, order)


def _days(texts: list[str], overall: str | None, sheet: Sheet) -> pd.Series:
    title, shown = sheet.title, dates.order_shown(texts)
    order = sheet.date_order or shown or overall or sheet.plan.settings.get("dates")
    if shown and not sheet.date_order:
        sheet.log.note(title, f"The dates are {shown.replace('-', ' ')}.")
        sheet.plan.settings["dates"] = shown
    if real := dates.unswapped(texts):
        sheet.log.note(title, dates.SWAPPED)
    days = {}
    for text in texts:
        try:
            days[text] = (dates.day_of(real.get(text, text), order, yearless=True) - _EPOCH).days
        except dates.OpenOrderError as error:
            raise InputError(f"{title}: the date '{text}' {error}.", option="dates") from error
        except ValueError:
            continue  # Its rows are counted among those left out.
    if shown and shown != order:
        message = f"{title} has dates that can only be {shown}, but --dates says {order}."
        raise InputError(message, option="dates")
    return _without_stand_ins(pd.Series(days, dtype=float))


def _without_stand_ins(days: pd.Series) -> pd.Series:
    """They are real if the log goes on from there, as when its times were shifted to start at 0."""
    stand_in = days.isin([(date.fromisoformat(text) - _EPOCH).days for text in _NO_DATES])
    return days[~stand_in | days.between(days[~stand_in].min() - 365, days[~stand_in].max())]


def _lacks_year(text: str) -> bool:
    try:
        dates.day_of(text, "day-first")
    except ValueError as error:
        return "no year" in str(error)
    return False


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
