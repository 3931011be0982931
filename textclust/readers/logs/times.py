"""When events happened. The engine sets minutes and seconds aside, and only distinct hours come
here, so a log of any length has a few thousand texts to read."""

from collections.abc import Sequence
from datetime import date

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
_LEAP_DAY = (date(dates.YEARLESS, 2, 29) - _EPOCH).days


def read_hours(hours: pd.DataFrame, sheets: Sequence[Sheet]) -> pd.DataFrame:
    """For each `source` and `hour` text: its `start` in seconds and the number of its `day`.

    Both are missing for a text that is no time.
    """
    texts = hours["hour"].str.strip()
    day_texts, clock = dates.split_times(texts)
    offset = clock - dates.split_times(texts, utc=True)[1]
    days = pd.Series(np.nan, hours.index)
    overall = dates.order_shown(day_texts.unique())
    for source, its in day_texts.groupby(hours["source"]):
        numbered = its.str.fullmatch(_DAY_NUMBER) & (its == texts[its.index])
        if 2 * numbered.sum() > len(its):
            sheets[source].log.note(sheets[source].title, "The times are day numbers.")
            days.update(its[numbered].astype(float))
        else:
            days.update(its.map(_days(sorted(set(its)), overall, sheets[source])))
    yearless = (
        day_texts.map({text: _lacks_year(text) for text in day_texts.unique()}) & days.notna()
    )
    if yearless.any():
        days[yearless] = _in_sequence(days[yearless])
        for source in sorted(set(hours["source"][yearless])):
            note = "The dates have no year, so the log is taken to start after its longest pause."
            sheets[source].log.note(sheets[source].title, note)
    shown = (DAY * days + clock.where(clock <= DAY)).round()
    shown.update(3600 * texts[texts.str.fullmatch(r"@\d{1,9}")].str[1:].astype(float))
    return hours.assign(start=(shown - offset).astype("Int64"), day=(shown // DAY).astype("Int64"))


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


def _in_sequence(days: pd.Series) -> pd.Series:
    """Days of the calendar in the order of a course, which may run from autumn into spring."""
    leap = bool((days == _LEAP_DAY).any())
    days = days - ((days > _LEAP_DAY) & (not leap))
    seen = np.unique(days)
    first = seen[np.diff(seen, prepend=seen[-1] - 365 - leap).argmax()]
    return days + (days < first) * (365 + leap)
