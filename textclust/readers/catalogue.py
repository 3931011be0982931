"""The catalogue: each course's name, programmes, and semester in the study plan."""

import re
from dataclasses import dataclass

import pandas as pd

from textclust.errors import Fault
from textclust.options import Source
from textclust.readers.numbers import MISSING
from textclust.readers.offerings.columns import (
    COURSE,
    COURSE_CODE,
    COURSE_NAME,
    ENROLLED,
    PROGRAMME,
    TEACHER,
    TERM,
    YEAR,
    column_for,
    headers,
    refuse,
    whole_numbers,
)
from textclust.readers.offerings.courses import courses_in
from textclust.readers.offerings.years import has_years, years_in
from textclust.readers.scales import spelling
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader
from textclust.readers.terms import Calendar

_STUDY_YEAR = headers("year of study, study year, anno di corso, 年级, year, anno")
_SEMESTER = ("semester of the study plan", "plan semester", *TERM)
_NAME = (*COURSE_NAME, *headers("name, title, nome, 名称"))
_ALL_YEAR = headers("annuale, annual, full year, year long, year-long, all year, 全年, 学年")
COLUMNS = ["course", "year", "name", "programme", "teacher", "enrolled", "semester"]
LONGEST_PLAN = 40


@dataclass(frozen=True)
class Catalogue:
    rows: pd.DataFrame
    """Has `COLUMNS`. `year` is NaN in a row that holds for every year."""
    doubts: tuple[Fault, ...] = ()
    """Why its semesters cannot be used, which matters only where delays need them."""


def read_catalogue(
    source: Source | None, reader: TableReader, calendar: Calendar, one_year_plan: bool
) -> Catalogue | None:
    if source is None:
        return None
    expect = (*COURSE, *PROGRAMME, *_SEMESTER)
    frames, doubts = [], []
    sheets = reader.sheets(source, "catalogue", expect)
    for sheet in sheets:
        rows = _rows(sheet, calendar)
        rows["semester"], in_year = _semesters(sheet, calendar)
        if set(sheet.account.roles.values()) <= {"course", "year"}:
            reader.log.fault(
                f"{sheet.title} has no column of a catalogue, such as name, programme or semester."
                " If it holds exam results, give it as --exams.",
                "catalogue",
            )
        if in_year and not one_year_plan:
            message = (
                f"{sheet.title} has no semester past the first year's and no year of study, so the"
                " delays cannot be known. Count semesters from the start of the degree, add a"
                " column 'year of study', or give --one-year-plan if that is the whole plan."
            )
            doubts.append(Fault(message, "one_year_plan"))
        frames.append(_row_per_programme(rows))
    reader.log.raise_faults()
    return Catalogue(pd.concat(frames, ignore_index=True)[COLUMNS], tuple(doubts))


def _rows(sheet: Sheet, calendar: Calendar) -> pd.DataFrame:
    course = sheet.require((*COURSE_CODE, "code", *COURSE), role="course")
    sheet.leave_out(sheet.text(course) == "", "no course")
    rows = courses_in(sheet, course).to_frame("course")
    texts = {"name": _NAME, "programme": PROGRAMME, "teacher": TEACHER}
    for role, aliases in texts.items():
        column = column_for(sheet, aliases, role=role)
        rows[role] = sheet.text(column) if column else ""
    enrolled = column_for(sheet, ENROLLED, role="enrolled")
    rows["enrolled"] = whole_numbers(sheet, enrolled) if enrolled else float("nan")
    year = sheet.match(YEAR)
    if year and has_years(sheet, year):
        sheet.use(year, "year")
        return rows.assign(year=years_in(sheet, year, calendar))
    return rows.assign(year=float("nan"))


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
    semester = column_for(sheet, _SEMESTER, role="semester")
    if semester is None:
        return float("nan"), False
    study_year = column_for(sheet, _STUDY_YEAR, role="year of study")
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
    refuse(sheet, semester, ((places - 1) // terms + 1 - years).abs() > 0, cause, "term_starts")
    return places, False
