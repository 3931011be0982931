"""Dates and times as people write them. Day or month first is decided once for a whole column."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

import pandas as pd

from textclust.codes import folded

TIME = (
    r"(?i)(?:T|[\s,]*)(?P<before>上午|下午|午前|午後|오전|오후)?\s*"
    r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?"
    "[\\s\u202f\xa0]*(?:(?P<after>[ap])\\.?[ \xa0]?m\\b|(?P<late>下午|午後|오후))?[^\\d+-]*"
    r"(?:(?P<sign>[-+])(?P<zone_hours>\d{1,2}):?(?P<zone_minutes>\d\d)?)?\D*$"
)
"""The time of day at the end of a text, with its zone by any name. What is left is the day."""
_DOTTED_TIME = r"(\d[T ,]+)(\d\d?)[.h](\d\d)(\.\d\d)?$"
_WORDED = r"^\D*(\d+[-/.]\d+[-/.]\d+)\D*$"
"""A day in digits between a weekday and a word such as `at`."""
SWAPPED = "A spreadsheet had swapped day and month in some dates. They were swapped back."
YEARLESS = 2000
"""The year given to dates that have none: a leap year, so that 29 February exists."""

_MONTHS = (
    "january gennaio enero januar janvier janeiro januari",
    "february febbraio febrero februar fevrier fevereiro februari",
    "march marzo marz mars marco maart mrt",
    "april aprile abril avril",
    "may maggio mayo mai maio mei",
    "june giugno junio juni juin junho",
    "july luglio julio juli juillet julho",
    "august agosto aout augustus",
    "september settembre septiembre septembre setembro",
    "october ottobre octubre oktober octobre outubro",
    "november novembre noviembre novembro",
    "december dicembre diciembre dezember decembre dezembro",
)
MONTH_OF = {
    spelling: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for spelling in (name, name[:3], name[:4])
    if spelling != "jui"
}
_EITHER_WAY = re.compile(r"(\d{1,2})([-/])(\d{1,2})(?:\2(\d{4}|\d\d))?")
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_EXCEL_DAY_ZERO = date(1899, 12, 30)


def order_shown(days: Iterable[str]) -> str | None:
    """`day-first` or `month-first`, if the days that can be read only one way agree."""
    pairs = [(int(m[1]), int(m[3])) for day in days if (m := _EITHER_WAY.fullmatch(day))]
    day_first = any(first > 12 >= second for first, second in pairs)
    month_first = any(second > 12 >= first for first, second in pairs)
    return None if day_first == month_first else "day-first" if day_first else "month-first"


def unswapped(days: Iterable[str]) -> dict[str, str]:
    """The real day for those that a spreadsheet of another country read the wrong way round.

    It makes dates of the texts that can be swapped, such as 04/06, and leaves 25/06 as text.
    """
    texts = [day for day in days if day]
    converted = [found for day in texts if (found := _ISO.fullmatch(day))]
    left = [(int(m[1]), int(m[3])) for day in texts if (m := _EITHER_WAY.fullmatch(day))]
    if not left or any(max(pair) <= 12 for pair in left):
        return {}
    if not converted or any(int(found[3]) > 12 for found in converted):
        return {}
    months = set(map(min, left))
    as_read, swapped = (months | {int(found[part]) for found in converted} for part in (2, 3))
    if len(swapped) + 1 >= len(as_read):  # A log covers a run of months, not a day of each.
        return {}
    return {found[0]: f"{found[1]}-{found[3]}-{found[2]}" for found in converted}


class OpenOrderError(ValueError):
    """A date that could be read either way round."""


def day_of(text: str, order: str | None, yearless: bool = False) -> date:
    """The day in a text that has no time of day."""
    text = unicodedata.normalize("NFKC", text).strip()
    if re.fullmatch(r"[1-6]\d{4}", text):
        return _EXCEL_DAY_ZERO + timedelta(days=int(text))
    year, month, day = _parts(text, order)
    if year is None and not yearless:
        raise ValueError("has no year")
    if year is not None and year < 100:
        year += 2000 if year < 69 else 1900
    try:
        found = date(YEARLESS if year is None else year, month, day)
    except (ValueError, OverflowError):
        raise ValueError("is not a day of the calendar") from None
    if not 1700 < found.year < 2200:
        raise ValueError("is not a plausible date")
    return found


@lru_cache(4096)
def likely_day(text: str) -> date | None:
    """The day in a text that has a year or a time too, day first if it can be. Not of a number."""
    if not 5 < len(text) < 90 or re.fullmatch(r"[\d.,]{,7}|\d+([.,]\d+)?|\D*", text):
        return None
    day = re.sub(TIME, "", re.sub(_DOTTED_TIME, r"\1\2:\3\4", text))
    day = day if day == text else re.sub(_WORDED, r"\1", day)
    for order in ("day-first", "month-first") if len(day.split()) < 8 else ():
        with suppress(ValueError):
            return day_of(day, order, yearless=day != text)
    return None


def _parts(text: str, order: str | None) -> tuple[int | None, int, int]:
    if either := _EITHER_WAY.fullmatch(text):
        first, second = int(either[1]), int(either[3])
        if order is None and first != second:
            raise OpenOrderError(
                "could be day first or month first, and the column does not settle it:"
                " give --dates day-first or --dates month-first"
            )
        day, month = (second, first) if order == "month-first" else (first, second)
        return int(either[4]) if either[4] else None, month, day
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return int(compact[1]), int(compact[2]), int(compact[3])
    digits = re.findall(r"\d+", text)
    numbers = [int(number) for number in digits]
    words = [folded(word) for word in re.findall(r"[^\W\d_]+", text)]
    # The last, because a weekday may come first, and the Spanish "mar" is Tuesday.
    months = [MONTH_OF[word] for word in words if word in MONTH_OF][-1:]
    if months and len(numbers) == 2:
        year, day = numbers if len(digits[0]) == 4 else numbers[::-1]
        return year, months[0], day
    if months and len(numbers) == 1:
        return None, months[0], numbers[0]
    if len(numbers) == 3 and (len(digits[0]) == 4 or "年" in text):
        return numbers[0], numbers[1], numbers[2]
    if len(numbers) == 2 and "月" in text and "年" not in text:
        return None, numbers[0], numbers[1]
    if re.fullmatch(r"\d{1,2}\. ?\d{1,2}\. ?(\d{4}|\d\d)", text):
        # Those who write dots put the day first.
        day, month = numbers[1::-1] if order == "month-first" else numbers[:2]
        return numbers[2], month, day
    raise ValueError("is not a date")


def split_times(texts: pd.Series, utc: bool = False) -> tuple[pd.Series, pd.Series]:
    """The day of each text, still as text, and the seconds since its midnight."""
    import pyarrow as pa
    import pyarrow.compute as pc

    array = pa.array(texts, pa.string())
    array = pc.replace_substring_regex(array, _DOTTED_TIME, r"\1\2:\3\4")
    found = pc.extract_regex(array, TIME)
    part = {field.name: pc.struct_field(found, field.name).to_pandas() for field in found.type}

    def number(name: str) -> pd.Series:
        return pd.to_numeric(part[name].str.replace(",", "."), errors="coerce").fillna(0)

    half = (part["before"] + part["after"].str.lower() + part["late"]).fillna("")
    is_late = half.isin(["下午", "午後", "오후", "p"])
    hours = number("hour").where(half == "", number("hour") % 12 + 12 * is_late)
    seconds = 3600 * hours + 60 * number("minute") + number("second")
    if utc:
        offset = 3600 * number("zone_hours") + 60 * number("zone_minutes")
        seconds -= offset.where(part["sign"] != "-", -offset)
    days = pc.replace_substring_regex(array, TIME, "")
    days = pc.replace_substring_regex(days, _WORDED, r"\1").to_pandas()
    # Excel's serial numbers carry the time as a fraction of the day.
    serial = days.str.fullmatch(r"[1-6]\d{4}[.,]\d+")
    seconds[serial] = (86400 * ("0." + days[serial].str[6:]).astype(float)).round()
    days = days.where(~serial, days.str[:5])
    return days.set_axis(texts.index), seconds.set_axis(texts.index)
