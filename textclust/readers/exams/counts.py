"""Exam results that are already counted: how many students got each grade."""

import re
from collections.abc import Container

import pandas as pd

from textclust.errors import InputError
from textclust.readers.evaluations.summaries import NOT_A_COUNT
from textclust.readers.exams import grades
from textclust.readers.offerings import KEY
from textclust.readers.offerings.columns import ENROLLED, column_for, headers, refuse, whole_numbers
from textclust.readers.scales import spelling
from textclust.readers.sheet import Sheet

COUNT = headers(
    "count, n, students, number of students, total students, headcount, candidates, frequency,"
    " studenti, 人数"
)
_SIZE = (*COUNT, "total", *ENROLLED)
MOST_ROWS = 0.5
"""If this share of the rows add up to 100, the others are slips among percentages."""


def ask_if_counted(sheet: Sheet, grade: str, rows: pd.DataFrame) -> None:
    """Where no grade repeats and nobody is named, the rows may be counts under another header."""
    if not rows[KEY].assign(grade=sheet.text(grade)).duplicated().any() and len(rows) > 3:
        for column in _unexplained(sheet):
            if sheet.numbers(column).max() < 1000:
                sheet.log.fault(
                    f"{sheet.title}: if column '{column}' counts the students with each grade, call"
                    " it 'count'. If it names them, give it as --student.",
                    "student",
                )


def has_marks(sheet: Sheet) -> bool:
    """Whether columns count marks, which say more than an average beside them."""
    named = map(_grade_of, sheet.columns)
    return sum(grades.is_grade(grade) and grade not in grades.OUTCOMES for grade in named) > 1


def _grade_of(column: str) -> str:
    grade = re.sub(r"^(?:grades?|voto|count|n)(?: |(?=\d))", "", spelling(column))
    return re.sub(r" ?plus ?", "+", re.sub(r" ?minus ?", "-", grade))


def grade_columns(sheet: Sheet, own_grades: Container[str]) -> dict[str, str]:
    """The grade that each column counts, as in `A-`, `grade_02`, `grade_minus_3` or `absent`."""
    columns = {}
    for column in sheet.columns:
        grade = _grade_of(column)
        known = grades.is_grade(grade) or grade in own_grades or grade == "e"
        if known and column not in sheet.account.roles:
            columns[column] = grade
    if len(columns) < 2:
        return {}
    # Another column of numbers among or beside them would change every figure.
    places = [sheet.positions[column] for column in columns]
    for column in _unexplained(sheet):
        if min(places) - 1 <= sheet.positions[column] <= max(places) + 1:
            columns.setdefault(column, spelling(column))
    return columns


def students_per_grade(sheet: Sheet, columns: list[str]) -> pd.DataFrame:
    """Percentages would pass for a hundred students, and a small class would be shown."""
    values = pd.DataFrame({column: sheet.numbers(column) for column in columns}).fillna(0)
    totals = values.sum(axis=1)
    count = column_for(sheet, _SIZE, role="students")
    students = whole_numbers(sheet, count) if count else None
    whole = ((totals - 100).abs() <= 3) | ((totals - 1).abs() < 0.03) & (values % 1 > 0).any(axis=1)
    signed = any(text.endswith("%") for column in columns for text in sheet.distinct(column))
    # A class of about a hundred adds up to that too.
    unlike = (
        whole.sum() > 1
        if students is None
        else (whole & ~totals.between(0.8 * students, students)).any()
    )
    if not signed and not (unlike and whole[totals > 0].mean() >= MOST_ROWS):
        return pd.DataFrame({column: whole_numbers(sheet, column) for column in columns}).fillna(0)
    if students is None:
        raise InputError(
            f"{sheet.title} seems to have percentages per grade, so small classes cannot be hidden."
            " Add a column 'students' with the number in each row.",
            option="exams",
        )
    refuse(sheet, columns[0], ~whole & (totals > 0), "starts a row that does not add up to 100%")
    sheet.recognised("percentages")
    return values.mul(students / totals, axis=0).round().fillna(0)


def _unexplained(sheet: Sheet) -> list[str]:
    """The columns of numbers that are not read, and are no size or statistic by their name."""
    sizes = {sheet.match([name]) for name in _SIZE}
    return [
        column
        for column in sheet.columns
        if column not in (*sheet.account.roles, *sizes)
        and not NOT_A_COUNT.search(column)
        and sheet.is_numeric(column)
        and not (sheet.numbers(column) % 1 > 0).any()
    ]
