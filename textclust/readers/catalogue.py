"""The catalogue: each course's name, programmes, and semester in the study plan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from textclust.errors import Fault
from textclust.readers.layout import Layout
from textclust.readers.numbers import MISSING
from textclust.readers.offerings.placing import courses_in, years_in
from textclust.readers.scales import spelling
from textclust.readers.sheet import Sheet
from textclust.readers.terms import Calendar

CATALOGUE = Layout(
    "catalogue",
    one=("course", "subject", "name", "programme", "year", "enrolled", "semester", "year of study"),
    many=("teacher", "former code", "same as"),
    required=("course",),
)
_ALL_YEAR = ("annuale", "annual", "full year", "year long", "year-long", "all year", "全年", "学年")
OTHER_CODES = ["former code", "same as"]
COLUMNS = ["course", "year", "name", "programme", "teacher", "enrolled", "semester", *OTHER_CODES]
LONGEST_PLAN = 40


@dataclass(frozen=True)
class Catalogue:
    rows: pd.DataFrame
    """Has `COLUMNS`. `year` is NaN in a row that holds for every year. `OTHER_CODES` hold lists."""
    doubts: tuple[Fault, ...] = ()
    """Why its semesters cannot be used, which matters only where delays need them."""


def read_catalogue(sheets: Sequence[Sheet], calendar: Calendar, one_year_plan: bool) -> Catalogue:
    frames, doubts = [], []
    for sheet in sheets:
        sheet.recognised("a catalogue")
        rows = _rows(sheet, calendar)
        rows["semester"], in_year = _semesters(sheet, calendar)
        if in_year and not one_year_plan:
            message = (
                f"{sheet.title} has no semester past the first year's and no year of study, so the"
                " delays cannot be known. Count semesters from the start of the degree, add a"
                " column 'year of study', or give --one-year-plan if that is the whole plan."
            )
            doubts.append(Fault(message, "one_year_plan"))
        frames.append(_row_per_programme(rows))
    sheets[0].log.raise_faults()
    return Catalogue(pd.concat(frames, ignore_index=True)[COLUMNS], tuple(doubts))


def _rows(sheet: Sheet, calendar: Calendar) -> pd.DataFrame:
    sheet.leave_out(courses_in(sheet) == "", "no course")
    rows = pd.DataFrame({role: sheet.joined(role) for role in ("name", "programme", "teacher")})
    for role in OTHER_CODES:
        cells = zip(rows.index, *map(sheet.text, sheet.plan.having(role)), strict=True)
        rows[role] = [_codes_in(";".join(texts)) for _, *texts in cells]
    return rows.assign(
        course=courses_in(sheet),
        enrolled=sheet.counts(sheet.column("enrolled")),
        year=years_in(sheet, year, calendar) if (year := sheet.column("year")) else float("nan"),
    )


def _codes_in(text: str) -> list[str]:
    codes = map(str.strip, re.split(r"[;；,，、|]", text))
    return [code for code in codes if code and code.casefold() not in MISSING]


def _row_per_programme(rows: pd.DataFrame) -> pd.DataFrame:
    """A cell may list several. A comma may be part of a name, unless each part is a programme."""
    whole = set(rows["programme"])

    def listed(text: str) -> list[str]:
        parts = re.split(r" ?[,，、] ?", text)
        if len(parts) > 1 and whole.issuperset(parts):
            return parts
        return re.split(r" ?[;；|] ?", text.strip(";；| "))

    rows = rows.assign(programme=[*map(listed, rows["programme"])]).explode("programme")
    rows["enrolled"] = rows["enrolled"].mask(rows.index.duplicated())
    return rows.astype({"programme": "str"})


def _semesters(sheet: Sheet, calendar: Calendar) -> tuple[pd.Series | float, bool]:
    """Each course's semester from the start of the degree, and whether it may be of any year."""
    semester = sheet.column("semester")
    if semester is None:
        return float("nan"), False
    study_year = sheet.column("year of study")
    terms = len(calendar.starts)

    def place(text: str) -> float:
        if (number := spelling(text)).isdecimal() and 0 < int(number) <= LONGEST_PLAN:
            return int(number)
        if number in _ALL_YEAR:  # It can be passed when its year ends.
            return terms if study_year else float("nan")
        try:
            found = calendar.place_of(calendar.term(text))
        except ValueError:
            found = None
        if not found and text.casefold() not in MISSING:
            raise ValueError("is not a number such as 3, or a season: correct it or leave it empty")
        return found or float("nan")

    places = sheet.convert(semester, place).astype(float)
    if study_year is None:
        return places, bool(places.max() <= terms)
    years = sheet.convert(study_year, place).astype(float)
    if places.max() <= terms:
        return (years - 1) * terms + places, False
    cause = "does not fit the year of study beside it: give the terms' dates with --term-starts"
    sheet.refuse(semester, ((places - 1) // terms + 1 - years).abs() > 0, cause, "term_starts")
    return places, False
