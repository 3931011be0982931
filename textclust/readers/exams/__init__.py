"""Exam results: a row per attempt, counts per grade, or ready averages.

All become rows of `COLUMNS`. Each stands for `count` attempts, of which the share `passed` passed,
with the `points` and the `delay` of the passes. `career` is the student's semester at the exam,
and `top` the highest grade that the scale has, if that is known.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.errors import InputError
from textclust.readers.evaluations.answers import in_order
from textclust.readers.exams import grades
from textclust.readers.exams.attempts import attempts, mark_of
from textclust.readers.exams.counts import (
    COUNT,
    ask_if_counted,
    grade_columns,
    has_marks,
    students_per_grade,
)
from textclust.readers.exams.grades import Grading, Mark
from textclust.readers.numbers import MISSING
from textclust.readers.offerings import UNDATED
from textclust.readers.offerings.columns import (
    ACADEMIC_YEAR,
    COURSE,
    PROGRAMME,
    STUDENT,
    TERM,
    YEAR,
    column_for,
    headers,
    refuse,
    whole_numbers,
)
from textclust.readers.offerings.overlaps import refuse_overlaps
from textclust.readers.offerings.people import candidates
from textclust.readers.offerings.placing import Placing
from textclust.readers.offerings.totals import leave_out_totals, without_subtotals
from textclust.readers.offerings.years import has_years, years_in
from textclust.readers.sheet import Sheet

GRADE = headers(
    "grade, final grade, mark, final mark, voto, karakter, 成绩, 成績, 总评成绩, score, result,"
    " note, esito"
)
AVERAGE = headers("avg grade, average grade, mean grade, avg grade received, voto medio, 平均成绩")
AVERAGE_DELAY = headers("avg delay, average delay, mean delay, ritardo medio")
_DELAY = headers("delay, ritardo")
_DATE = headers(
    "date, exam date, date of exam, data, data esame, data appello, datum, 考试日期, 日期"
)
_COHORT = headers(
    "cohort, entry year, year of entry, enrolment year, enrollment year, start year, coorte,"
    " anno immatricolazione, anno di immatricolazione, 入学年份, 入学年度"
)
EXPECTED = (*COURSE, *STUDENT, *YEAR, *GRADE, *_DATE, *_COHORT)
_EMPTY = {"student": "", "programme": "", "count": 1.0, "averaged": False} | dict.fromkeys(
    ["passed", "points", "delay", "career", "top"], np.nan
)
COLUMNS = ["course", "year", *_EMPTY]


@dataclass(frozen=True)
class ExamGuide:
    """The user's word on the exams. `columns` are those chosen through options, by option."""

    placing: Placing
    columns: Mapping[str, str | None]
    own_grades: Mapping[str, Mark | float]
    pass_mark: float | None = None
    low_is_best: bool = False


def read_exams(sheets: Sequence[Sheet], guide: ExamGuide) -> list[pd.DataFrame]:
    """The rows of each sheet. All sheets together settle the grade scale."""
    graded: list[tuple[Sheet, pd.DataFrame, str | dict[str, str]]] = []
    frames, seen = [], Counter[str]()
    placed = [_placed(sheet, guide) for sheet in sheets]
    refuse_overlaps(sheets, placed)
    for sheet, rows in zip(sheets, placed, strict=True):
        if column := column_for(sheet, GRADE, guide.columns["grade"], "grade"):
            leave_out_totals(sheet, column)
            rows = rows.loc[sheet.cells.index]
            count = None if rows["student"].any() else column_for(sheet, COUNT, role="count")
            if not count and not rows["student"].any():
                rows["student"] = candidates(sheet, rows)
                if not rows["student"].any():
                    ask_if_counted(sheet, column, rows)
            sheet.recognised("a count per grade" if count else "a row per attempt")
            rows["count"] = whole_numbers(sheet, count).fillna(0) if count else 1.0
            seen.update(rows["count"].groupby(sheet.text(column)).sum().to_dict())
            graded.append((sheet, rows, column))
            continue
        columns = grade_columns(sheet, guide.own_grades)
        if is_averaged := has_averages(sheet) and not has_marks(sheet):
            frames.append(averages(sheet, rows))
        if columns:
            sheet.recognised("counts per grade")
            seen.update({grade: sheet.numbers(c).sum() for c, grade in columns.items()})
            graded.append((sheet, rows, columns))
        elif not is_averaged:
            sheet.find(GRADE, option="grade", required=True)
    sheets[0].log.raise_faults()
    for sheet, rows, where in graded:
        grading = _grading(seen, guide, sheet)
        rows["top"] = grading.limits[1]
        if isinstance(where, str):
            frames.append(attempts(sheet, rows, where, grading))
        else:
            frames.append(_counted(sheet, rows, where, grading))
    sheets[0].log.raise_faults()
    if all(frame.empty for frame in frames):
        raise InputError(
            f"{sheets[0].title} has no row with a course, a year and a grade.", option="exams"
        )
    return [frame[COLUMNS] for frame in frames]


def _placed(sheet: Sheet, guide: ExamGuide) -> pd.DataFrame:
    """Each row's course, year and student, and what it tells of the delay."""
    placing, calendar = guide.placing, guide.placing.calendar
    student = column_for(sheet, STUDENT, guide.columns["student"], "student")
    cohort = column_for(sheet, _COHORT, guide.columns["cohort"], "cohort")
    date = column_for(sheet, _DATE, guide.columns["date"], "date")
    year, term = calendar.dated(sheet.dates(date)) if date else (None, None)
    by_date = None if placing.year or _is_labelled(sheet, year, placing) else year
    rows = placing.offerings(sheet, by_date).assign(**_EMPTY)
    rows = rows if student else without_subtotals(sheet, rows)
    for role, column in (
        ("student", student),
        ("programme", column_for(sheet, PROGRAMME, role="programme")),
    ):
        rows[role] = sheet.text(column) if column else ""
    if delay := column_for(sheet, _DELAY, role="delay"):
        rows["delay"] = sheet.numbers(delay).clip(lower=0)
    elif cohort:
        if year is None:
            year, term = rows["year"].replace(UNDATED, np.nan), _terms(sheet, guide)
        since = year - years_in(sheet, cohort, calendar)
        rows["career"] = since * len(calendar.starts) + term
    return rows


def _is_labelled(sheet: Sheet, by_date: pd.Series | None, placing: Placing) -> bool:
    """Whether a column has each sitting's academic year, which a late resit's date overruns."""
    column = sheet.match(ACADEMIC_YEAR)
    if by_date is None or column is None or not has_years(sheet, column):
        return False
    return bool((by_date - years_in(sheet, column, placing.calendar)).dropna().between(0, 1).all())


def _terms(sheet: Sheet, guide: ExamGuide) -> pd.Series | float:
    """Without dates, the term of the year may still be named."""
    column, calendar = sheet.match(TERM), guide.placing.calendar

    def place(label: str) -> int | None:
        try:
            return calendar.place_of(calendar.term(label))
        except ValueError:
            return None

    return sheet.convert(column, place).astype(float) if column else np.nan


def _grading(seen: Mapping[str, float], guide: ExamGuide, sheet: Sheet) -> Grading:
    grading = grades.grading_of(seen, guide.own_grades, guide.pass_mark, guide.low_is_best)
    if grading is None:
        numbers = sorted({n for grade in seen if (n := grades.number_in(grade)) is not None})
        shown = in_order(f"{n:g}" for n in numbers)
        shown = shown if len(numbers) <= 12 else f"from {numbers[0]:g} to {numbers[-1]:g}"
        raise InputError(
            f"{sheet.title}: the marks ({shown}) do not show which of them pass. Give the worst"
            " passing mark, as in --pass-mark 60.",
            option="pass_mark",
        )
    sheet.log.note(sheet.title, f"Grade scale: {grading.name}.")
    return grading


def _counted(
    sheet: Sheet, rows: pd.DataFrame, columns: Mapping[str, str], grading: Grading
) -> pd.DataFrame:
    counts, marks = students_per_grade(sheet, list(columns)), {}
    for column, grade in columns.items():
        sheet.use(column, "counts per grade")
        try:
            marks[column] = mark_of(grading, grade)
        except ValueError as error:
            sheet.log.fault(
                f"{sheet.place(sheet.header_row, column)}: '{column}' {error}.", "grades"
            )
    frames = []
    for column, mark in marks.items():
        graded = [c for c, m in marks.items() if m.passed == mark.passed and m.points == m.points]
        repeats = (
            graded
            and column not in graded
            and counts[column].equals(sum(counts[c] for c in graded))
        )
        if repeats and counts[column].any() and columns[column].startswith(("pass", "fail")):
            sheet.use(column, "total of other columns")
        elif mark.passed is not None:
            points = mark.points if mark.passed else np.nan
            frames.append(
                rows.assign(count=counts[column], passed=float(mark.passed), points=points)
            )
    return pd.concat(frames or [rows[:0]])


def averages(sheet: Sheet, rows: pd.DataFrame, people: pd.Series | None = None) -> pd.DataFrame:
    """Ready averages of each class. Where nothing says how many they rest on, `count` is NaN."""
    sheet.recognised("average grades")
    rows = rows.assign(**(_EMPTY | {"averaged": True}))
    count = column_for(sheet, ("passed", "passes", *COUNT, "exams"), role="students")
    rows["count"] = whole_numbers(sheet, count) if count else np.nan if people is None else people
    if grade := column_for(sheet, AVERAGE, role="average grade"):
        lettered = any(text.endswith(")") for text in sheet.distinct(grade))
        points = sheet.convert(grade, grades.number_in) if lettered else sheet.numbers(grade)
        rows["points"] = points.astype(float)
        unread = rows["points"].isna() & ~sheet.text(grade).str.casefold().isin(MISSING)
        refuse(sheet, grade, unread & lettered, "is not an average such as B (3.00)")
    if delay := column_for(sheet, AVERAGE_DELAY, role="average delay"):
        rows["delay"] = sheet.numbers(delay)
    return rows[COLUMNS]


def has_averages(sheet: Sheet) -> bool:
    return bool(sheet.match((*AVERAGE, *AVERAGE_DELAY)))


def no_exams() -> pd.DataFrame:
    return pd.DataFrame([{"course": "", "year": 0, **_EMPTY}])[:0]
