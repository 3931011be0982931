"""Academic years from a column of years, terms or dates."""

import re

import pandas as pd

from textclust.readers.sheet import Sheet
from textclust.readers.terms import Calendar, Term, UnknownTermError


def terms_in(sheet: Sheet, column: str, calendar: Calendar, strict: bool = True) -> pd.DataFrame:
    """The fields of `Term` for each row. Unless `strict`, a label that is no term says nothing."""

    def read(label: str) -> Term:
        try:
            return calendar.term(label)
        except ValueError as error:
            if not strict:
                return Term()
            if isinstance(error, UnknownTermError):
                raise ValueError(
                    f"has a term code that offices use differently: say what it means,"
                    f" as in --terms {error}=spring or {error}=autumn"
                ) from None
            raise ValueError("is not a year or a term, such as 2023/24 or Fall 2023") from None

    codes, terms = pd.factorize(sheet.convert(column, read, "terms").to_numpy())
    table = pd.DataFrame([*terms, Term()], columns=Term._fields).astype({"year": float})
    return table.take(codes).set_axis(sheet.cells.index)


def has_years(sheet: Sheet, column: str) -> bool:
    """`Year` may be the year of study, and `Term` only a season."""
    return any(re.search(r"\d{4}|\d\d[-/]\d\d|[A-Za-z] ?'?\d\d", v) for v in sheet.distinct(column))


def years_in(sheet: Sheet, column: str, calendar: Calendar) -> pd.Series:
    """Academic years from a column of years, dated terms or dates."""
    values = sheet.distinct(column)
    day = r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b.*|\d{4}年\d+月\d+日.*"
    if values and all(re.fullmatch(day, value) for value in values):
        return calendar.dated(sheet.dates(column))[0]
    return terms_in(sheet, column, calendar)["year"]


def may_be_years(header: str, values: list[str]) -> bool:
    """For a column with an unusual name."""
    dated = all(re.fullmatch(r"\D{0,12}20\d\d([-/–](20)?\d\d)?\D{0,12}", value) for value in values)
    personal = re.search(r"(?i)birth|born|cohort|entry|enrol|nascita|出生|入学|年级", header)
    return dated and len(values) > 1 and not personal
