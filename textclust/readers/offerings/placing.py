"""Placing each row in a course and a year: by its cells, an option, or its file's name."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from textclust.codes import folded
from textclust.errors import InputError
from textclust.readers.offerings import UNDATED, totals
from textclust.readers.offerings.columns import (
    ACADEMIC_YEAR,
    COURSE,
    TERM,
    YEAR,
    column_for,
    headers,
    refuse,
)
from textclust.readers.offerings.courses import ask_if_pooled, courses_in, may_be_courses
from textclust.readers.offerings.names import Name, course_named, names_of
from textclust.readers.offerings.years import has_years, may_be_years, terms_in, years_in
from textclust.readers.sheet import Sheet
from textclust.readers.terms import Calendar, year_label
from textclust.wording import flag

MOST_BLANK = 0.3
_WHICH_YEAR = (
    "could be the calendar year or the start of the academic year: give --years calendar or"
    " --years academic"
)
_SUBMITTED = headers(
    "recorded date, end date, date submitted, submitdate, submitted, submitted on, completion time,"
    " timestamp, start date, date, data, zeitstempel, informazioni cronologiche, marca temporal,"
    " ora di completamento, 提交答卷时间, 完成时间, 提交时间, 日期"
)


@dataclass(frozen=True)
class Placing:
    """The user's word on courses and years. `prefix` makes `course` the option `exam_course`."""

    calendar: Calendar
    course: str | None = None
    year: str | None = None
    for_course: str | None = None
    for_year: str | None = None
    years: str | None = None
    prefix: str = ""

    def offerings(self, sheet: Sheet, years: pd.Series | None = None) -> pd.DataFrame:
        """The course, year and term of each row. Rows that lack a course or a year are left out."""
        term = column_for(sheet, TERM, role="term")
        course = column_for(sheet, COURSE, self.course, f"{self.prefix}course", "course")
        faults = len(sheet.log.faults)
        for column in (course, sheet.match([self.year] if self.year else YEAR)):
            totals.leave_out_totals(sheet, column)
        rows = pd.DataFrame(index=sheet.cells.index)
        year = rows.assign(year=self._years(sheet, term) if years is None else years)["year"]
        rows = rows.assign(
            course=courses_in(sheet, course) if course else self._course_by_name(sheet, year),
            year=year,
            term=sheet.text(term) if term else "",
        )
        for what, blank in (("course", rows["course"] == ""), ("year", rows["year"].isna())):
            if blank.mean() > MOST_BLANK and years is None and len(sheet.log.faults) == faults:
                sheet.log.fault(
                    f"{sheet.title}: row {blank.idxmax()} and {blank.sum() - 1:,} more have no"
                    f" {what}. Fill it in on every row, or name its column with"
                    f" {flag(self.prefix + what)}.",
                    self.prefix + what,
                )
            sheet.leave_out(blank, f"no {what}")
        rows = rows.loc[sheet.cells.index].astype({"year": int, "course": "str", "term": "str"})
        if course and not self.course and len(rows):
            ask_if_pooled(sheet, course, rows, f"{self.prefix}course")
        return rows

    def _course_by_name(self, sheet: Sheet, years: pd.Series) -> str:
        if not self.for_course:
            self._ask_about(sheet, "course", may_be_courses)
        course = self.for_course or course_named(sheet, self.calendar, years) or "Course"
        sheet.log.note(sheet.title, f"No column names the course, so all rows are '{course}'.")
        return course

    def _years(self, sheet: Sheet, term: str | None) -> pd.Series | float:
        option = f"{self.prefix}year"
        column = sheet.match([self.year] if self.year else YEAR)
        if self.year or (column and has_years(sheet, column)):
            column = sheet.find(YEAR, chosen=self.year, option=option, role="year")
            return self._from_column(sheet, column, term) if column else UNDATED
        if term and has_years(sheet, term):
            return years_in(sheet, term, self.calendar)
        if self.for_year:
            return self._given_year()
        self._ask_about(sheet, "year", may_be_years)
        names = names_of(sheet, self.calendar)
        own_names = {folded(column): column for column in sheet.cells}
        dates = (own_names[key] for key in map(folded, _SUBMITTED) if key in own_names)
        dated = next((column for column in dates if sheet.distinct(column)), None)
        if dated and not any(name.term.certain for name in names):
            sheet.use(dated, "date, for the year")
            return self.calendar.dated(sheet.dates(dated))[0]
        return self._year_by_name(sheet, names)

    def _year_by_name(self, sheet: Sheet, names: list[Name]) -> int:
        named = [name for name in names if name.term.year]
        named.sort(key=lambda name: (not name.term.certain, name.is_open))
        if not named:
            if coded := [name.text for name in names[2:] if name.text.isdecimal()]:
                sheet.log.fault(
                    f"{sheet.title}: if the folder '{coded[0]}' stands for a year or a term, name"
                    " it like 2023-24 or Fall 2023. If not, give --for-year.",
                    "for_year",
                )
            return UNDATED
        year = named[0].term.year or UNDATED
        seasons = [self.calendar.seasons.get(name.text.casefold()) for name in names]
        shifted = self.calendar.year_of_season(year, next(filter(None, seasons), None))
        if shifted != year and not named[0].term.certain and self.years != "academic":
            if not self.years:
                sheet.log.fault(f"{sheet.title}: {year} beside its term {_WHICH_YEAR}.", "years")
            year = shifted
        if named[0].is_open and not (self.for_course or "course" in sheet.account.roles.values()):
            sheet.log.fault(
                f"{sheet.title}: '{named[0].text}' may be a course's code, or a course and a year."
                " If it is the code, give --for-year or add the year to the name. If not, write"
                f" the year there as {year}-{(year + 1) % 100:02}.",
                "for_year",
            )
        sheet.log.note(sheet.title, f"By its name, the year is {year_label(year)}.")
        return year

    def _ask_about(
        self, sheet: Sheet, what: str, suspect: Callable[[str, list[str]], bool]
    ) -> None:
        """Overlooking a column with an unusual name would pool what should stay apart."""
        for column in sheet.columns:
            header = sheet.worded(column)
            if column not in sheet.account.roles and suspect(header, sheet.distinct(column)):
                sheet.log.fault(
                    f"{sheet.title}: if column '{column}' holds the {what}, name it with"
                    f" {flag(self.prefix + what)}. If not, give {flag('for_' + what)}.",
                    self.prefix + what,
                )
                return

    def _given_year(self) -> int:
        try:
            year = self.calendar.term(self.for_year or "").year
        except ValueError:
            year = None
        if year is None:
            message = f"--for-year '{self.for_year}' is not a year such as 2023/24 or Fall 2023."
            raise InputError(message, option="for_year")
        return year

    def _from_column(self, sheet: Sheet, column: str, term: str | None) -> pd.Series:
        years = years_in(sheet, column, self.calendar)
        academic = folded(column) in map(folded, ACADEMIC_YEAR) or self.years == "academic"
        if academic or term in (None, column):
            return years
        bare = sheet.text(column).str.fullmatch(r"\d{4}")
        terms = terms_in(sheet, term, self.calendar, strict=False)
        shift = {s: self.calendar.year_of_season(0, s) for s in terms["season"].dropna().unique()}
        shifted = years + terms["season"].map(shift).astype(float).fillna(0)
        open_rows = bare & ~terms["certain"] & (shifted != years)
        if not self.years:
            refuse(sheet, column, open_rows, f"beside the term in '{term}' {_WHICH_YEAR}", "years")
        return years.mask(open_rows, shifted).mask(bare & terms["certain"], terms["year"])
